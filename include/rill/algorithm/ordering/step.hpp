#pragma once

#include <rill/algorithm/ordering/tuning.hpp>
#include <rill/algorithm/untyped/memory.hpp>
#include <rill/algorithm/untyped/operator.hpp>
#include <rill/core/error.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/launch/draft.hpp>
#include <rill/launch/launcher.hpp>

#include <algorithm>
#include <cstdint>
#include <forward_list>
#include <initializer_list>
#include <source_location>
#include <string>

namespace rill::ordering {

using namespace untyped;
using launch::Source;

inline void require_one_shape(const char* algorithm, const core::Extents& keys, const core::Extents& values) {
  if (keys != values)
    throw ShapeError(std::string(algorithm) + " was given keys of shape " + core::to_string(keys) +
                     " and values of shape " + core::to_string(values) + "; give it one value for each key");
}

/// One call of an algorithm on `length` elements. Faults and timelines name the caller's line.
struct Task {
  Task(const Device& on, std::int64_t elements, const std::source_location& where)
      : device(on), target(&on.target()), length(elements), index(launch::index_type(elements)),
        anchor(scratch(on, 0, types::description<int>)) {
    static launch::Sites sites;
    state = &sites.at(where);
  }

  [[nodiscard]] Elements positions(std::int64_t count) const {
    return scratch(device, count, description_of(index));
  }

  Device device;
  const core::Target* target;
  std::int64_t length;
  /// The type of a position among the elements.
  Type index;
  /// Empty, and tells launches their device.
  Elements anchor;
  launch::KernelState* state;
  /// Otherwise a wait leaves them for a later call.
  bool reports_faults = true;
};

/// Equal runs of whole tiles, one for each group.
struct Chunks {
  /// As many as `most`, but of at least `shortest` elements each and short enough to count in 32 bits.
  Chunks(std::int64_t elements, std::int64_t tile, std::int64_t shortest, std::int64_t most) {
    const std::int64_t wanted =
        std::clamp(elements / shortest, std::int64_t{1}, std::max<std::int64_t>(most, 1));
    length = divide_up(std::min(divide_up(elements, wanted), std::int64_t{1} << 30), tile) * tile;
    count = divide_up(elements, length);
  }

  std::int64_t length;
  std::int64_t count;
};

/// A stream that a kernel reads in row-major order.
class Input {
public:
  Input() = default;
  explicit Input(const launch::Reader& reader) : reader_(&reader) {}

  Item operator[](Word index) const {
    Item item(reader_->source().type->leaves.size());
    reader_->read({&index.ref, 1}, item.data());
    return item;
  }

private:
  const launch::Reader* reader_ = nullptr;
};

/// One launch of a task, in groups of `size`. It is traced from its construction until `run`. Whatever
/// changes with the length is an argument, so all lengths share a program.
class Step {
public:
  Step(const Task& task, std::int64_t size) : task_(task), draft_(task.anchor.storage().get()), size_(size) {
    builder().set_group({1, {size}});
    group = {builder().group_position(0, task.index)};
    local = {builder().local_position(0)};
    length = position(task.length);
  }

  Word argument(Type type, std::int64_t bits) { return {draft_.argument(type, core::canonical(type, bits))}; }
  Word position(std::int64_t value) { return argument(task_.index, value); }
  Word flag(bool value) { return argument(Type::Bool, value ? 1 : 0); }

  Input read(const Source::Pointer& source) {
    draft_.add(readers_.emplace_front(Source::flattened(source), false));
    return Input(readers_.front());
  }
  Memory read(const Elements& elements, const types::Description& type) {
    return {draft_.add(elements, type, ir::Access::Gather), &type};
  }
  /// The kernel may also read these elements, and update them atomically.
  Memory write(const Elements& elements, const types::Description& type) {
    return {draft_.add(elements, type, ir::Access::Scatter), &type};
  }
  /// For a large result that is written in whole cache lines and not read again soon.
  Memory stream_to(const Elements& elements, const types::Description& type) {
    const Memory memory = write(elements, type);
    builder().memories()[memory.slot].is_filled = true;
    return memory;
  }

  /// The first element of the group's chunk, and how many it has.
  struct Share {
    Word first;
    Word count;
  };
  Share share(const Chunks& chunks) {
    const Word chunk = position(chunks.length);
    const Word first = group * chunk;
    return {first, least(chunk, length - first).fitted(Type::I32)};
  }

  /// With nothing more if the trace is complete, or else with the probe and the body of launch::Draft::run.
  template <class... Rest>
  void run(std::int64_t groups, const Rest&... rest) {
    for (ir::Memory& memory : builder().memories())
      if (memory.access == ir::Access::Gather) memory.lookahead = tuning::lookahead;
    // Instances write equal values to one place on purpose, and no caller's code can add a race.
    const RaceCheckScope unwatched(false);
    draft_.run(*task_.state, {1, {groups * size_}}, rest...);
  }
  void note(std::initializer_list<std::int64_t> numbers) { draft_.note(numbers); }
  void note(const Item& item) { draft_.note(item); }

  Word group;
  Word local;
  /// The task's.
  Word length;

private:
  const Task& task_;
  launch::Draft draft_;
  std::int64_t size_;
  std::forward_list<launch::Reader> readers_;
};

/// `first + offset`, where the offset may have a narrower type.
inline Word past(Word first, Word offset) { return first + offset.fitted(first.type()); }

} // namespace rill::ordering
