#pragma once

// Merges a work-item's neighbouring reads, and writes, into aligned accesses of up to 16 bytes, which a GPU
// needs to reach its bandwidth.

#include <rill/passes/alignment.hpp>
#include <rill/passes/runs.hpp>
#include <rill/passes/words.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace rill::passes {

inline constexpr int widest_access = 16;
/// Bytes to prefetch ahead in an unrolled loop, whose work-items are often too few to hide latency.
inline constexpr std::int64_t row_prefetch = 512;

namespace detail {

class Merger {
public:
  Merger(const Kernel& kernel, const Tile& tile, const Facts& facts, std::vector<Congruence>& congruences)
      : out_(kernel, fold), runs_(kernel), tile_(tile), facts_(facts), congruences_(congruences) {}

  Kernel run() {
    for (Id id = 1; id < out_.source.size(); ++id) {
      const Node& node = out_.source[id];
      const bool moves = (node.op == Op::Read || node.op == Op::Write) && runs_[id].at.size() > 1 &&
                         out_.source.memories[node.slot].access < ir::Access::Table &&
                         out_.source.memories[node.slot].access != ir::Access::Array;
      if (!moves)
        out_.copy(id);
      else if (runs_[id].happens_at(id, node.op))
        emit(runs_[id], out_.translated(id));
    }
    return out_.finish();
  }

private:
  void emit(const Run& run, const Node& model) {
    const int size = core::size_of(model.type);
    std::int64_t modulus =
        std::min<std::int64_t>(widest_access / size, static_cast<std::int64_t>(std::bit_ceil(run.at.size())));
    std::int64_t residue = 0;
    std::vector<Congruence> needed;
    for (; modulus > 1; modulus /= 2) {
      Alignment alignment(out_.source, tile_, facts_, modulus);
      const std::optional<std::int64_t> found = alignment.residue(run.base);
      if (!found) continue;
      residue = *found;
      needed = std::move(alignment.needed);
      break;
    }
    const Id base = run.base == none ? out_.constant(out_.type(model.in[0]), 0) : out_.map[run.base];
    std::map<std::int64_t, Id> values;
    for (std::map<std::int64_t, Id>::const_iterator next = run.at.begin(); next != run.at.end();) {
      const std::int64_t first = next->first;
      std::int64_t count = modulus;
      while (count > 1 && ((residue + first) % count != 0 || !is_worth_one_access(run, model, first, count)))
        count /= 2;
      if (count * size < 4) count = 1;
      if (count > 1) assume(needed);
      access(run, model, out_.plus(base, -residue), residue, first, count, values);
      next = run.at.lower_bound(first + count);
    }
    for (const Id member : run.members) out_.map[member] = values[offset_in(run, out_.source, member)];
  }

  /// A read may cover gaps, since what lies between two elements of a buffer is in the buffer too.
  static bool is_worth_one_access(const Run& run, const Node& model, std::int64_t first, std::int64_t count) {
    const std::int64_t used = std::distance(run.at.find(first), run.at.lower_bound(first + count));
    return model.op == Op::Write ? used == count : used > 1 && first + count - 1 <= run.at.rbegin()->first;
  }

  void assume(const std::vector<Congruence>& needed) {
    for (const Congruence& congruence : needed)
      if (std::ranges::find(congruences_, congruence) == congruences_.end())
        congruences_.push_back(congruence);
  }

  /// Small scalars move as 32-bit words, since drivers split vectors of them.
  void access(const Run& run, Node node, Id aligned_base, std::int64_t residue, std::int64_t first,
              std::int64_t count, std::map<std::int64_t, Id>& values) {
    const Type type = node.type;
    const int size = core::size_of(type);
    const int per_word = count > 1 && size < 4 ? 4 / size : 1;
    const Id shift = out_.bits_like(aligned_base, std::countr_zero(static_cast<unsigned>(per_word)));
    node.in[0] = out_.plus(out_.apply(Op::Shr, aligned_base, shift), (residue + first) / per_word);
    node.type = per_word > 1 ? Type::U32 : type;
    node.lanes = static_cast<std::uint8_t>(count / per_word);
    node.flags |= flag::aligned;
    if (node.op == Op::Read) {
      if (tile_.unroll > 1 && run.at.size() * static_cast<std::size_t>(size) >= 128 &&
          (first - run.at.begin()->first) * size % 128 == 0)
        node.bits = row_prefetch;
      const Id whole = out_.add(node);
      for (int k = 0; k < count; ++k) {
        const Id word = node.lanes == 1 ? whole : out_.shuffle(whole, none, {k / per_word});
        values[first + k] =
            per_word == 1 ? word : extract_from_word(out_, word, std::int64_t{k % per_word} * size, type);
      }
      return;
    }
    std::vector<Id> words(node.lanes, out_.constant(node.type, 0));
    for (int k = 0; k < count; ++k) {
      const Id value = out_.map[out_.source[run.at.at(first + k)].in[2]];
      Id& word = words[static_cast<std::size_t>(k / per_word)];
      word = per_word == 1 ? value : insert_into_word(out_, word, std::int64_t{k % per_word} * size, value);
    }
    node.in[2] = out_.join(words);
    out_.add(node);
  }

  Rewriter out_;
  Runs runs_;
  const Tile& tile_;
  const Facts& facts_;
  std::vector<Congruence>& congruences_;
};

} // namespace detail

inline Kernel merge_accesses(const Kernel& kernel, const Tile& tile, const Facts& facts,
                             std::vector<Congruence>& congruences) {
  return detail::Merger(kernel, tile, facts, congruences).run();
}

} // namespace rill::passes
