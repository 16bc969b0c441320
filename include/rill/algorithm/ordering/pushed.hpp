#pragma once

// Where a kernel leaves its pushes, and how they are packed. Push j of instance i is element `j * n + i`, for
// as many j as there are planes. A kernel that may push more has `own_pushes` planes, and after them a common
// room from which an instance takes blocks that double in size. Each block has a link to the one before.

#include <rill/algorithm/ordering/compact.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::ordering {

/// The buffers of a Push, in order. A kernel that stays in its planes needs only the first two.
enum PushBuffer : std::uint8_t { Values, SmallCounts, Counts, LastBlocks, Links, Taken, PushBuffers };

/// Places in the common room count blocks of the least size.
inline Type block_type(const core::Target& target) { return target.has_atomics64 ? Type::I64 : Type::I32; }

inline const types::Description& push_buffer_type(std::size_t buffer, const types::Description& element,
                                                  const core::Target& target) {
  return buffer == Values ? element
                          : description_of(buffer == SmallCounts ? Type::U8
                                           : buffer == Counts    ? Type::I32
                                                                 : block_type(target));
}

/// An instance's pushes beyond its own are counted from 0. This is the first one in the block that holds
/// `extra`.
inline Word block_start(Word extra) {
  const Word highest_bit = number(1) << (number(31) - extra.call(ir::Builtin::clz));
  return choose(extra < tuning::push_block, number(0), highest_bit);
}

/// The element at which a block of the common room starts.
inline Word block_place(Word instances, Word block) {
  return instances * tuning::own_pushes + block.fitted(instances.type()) * tuning::push_block;
}

/// For a kernel that pushes once at most.
class SinglePushes final : public Selection {
public:
  SinglePushes(const std::vector<Elements>& buffers, const types::Description& type)
      : buffers_(buffers), type_(type) {}

  void declare(Step& step) override {
    values_ = step.read(buffers_[Values], type_);
    counts_ = step.read(buffers_[SmallCounts], description_of(Type::U8));
  }
  [[nodiscard]] Item read(Word index) const override {
    return joined({(counts_[index] != 0).ref}, values_.load(index));
  }

private:
  const std::vector<Elements>& buffers_;
  const types::Description& type_;
  Memory values_;
  Memory counts_;
};

class ManyPushes final : public PackingJob {
public:
  ManyPushes(const std::vector<Elements>& buffers, const types::Description& type, std::int64_t planes,
             bool spills)
      : buffers_(buffers), type_(type), planes_(planes), spills_(spills) {
    item_types = operand_types = {launch::index_type(buffers[Values].count())};
    is_long = true;
  }

  void declare(Step& step) override {
    for (std::size_t buffer = 0; buffer < PushBuffers; ++buffer)
      if (buffers_[buffer].count() != 0)
        memories_[buffer] = step.read(buffers_[buffer], push_buffer_type(buffer, type_, builder().target()));
    instances_ = step.length.fitted(operand_types[0]);
    declare_results(step);
  }
  [[nodiscard]] Item read(Word index) const override {
    return {memories_[spills_ ? Counts : SmallCounts][index].as(operand_types[0]).ref};
  }
  [[nodiscard]] Item finish(const Item& item, const Item& before, const Item& /*through*/) const override {
    return {before[0], item[0]};
  }
  void write(Word index, const Item& result) const override {
    const Word first{result[0]};
    const Word count{result[1]};
    const auto copy = [&](Word from, Word to) {
      put(0, constant(Type::Bool, 1), to, memories_[Values].load(from));
    };
    for (std::int64_t plane = 0; plane < planes_; ++plane)
      when(count > plane, [&] { copy(past(instances_ * plane, index), first + plane); });
    note_count(index, first + count);
    if (!spills_) return;
    when(count > planes_, [&] {
      const Counter end((count - planes_).fitted(Type::I32));
      const Counter block(memories_[LastBlocks][index]);
      forever([&] {
        const Word start = block_start(*end - 1);
        const Word from = block_place(instances_, *block);
        const Word to = past(first + planes_, start);
        loop(number(0), *end - start, [&](Word k) { copy(past(from, k), past(to, k)); });
        leave_if(start == 0);
        end.set(start);
        block.set(memories_[Links][*block]);
      });
    });
  }

private:
  const std::vector<Elements>& buffers_;
  const types::Description& type_;
  std::int64_t planes_;
  bool spills_;
  std::array<Memory, PushBuffers> memories_{};
  Word instances_;
};

} // namespace rill::ordering
