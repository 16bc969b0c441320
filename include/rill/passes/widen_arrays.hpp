#pragma once

// Widens the arrays whose contents differ between lanes: each scalar becomes a vector.

#include <rill/passes/lanes.hpp>

#include <cstdint>
#include <vector>

namespace rill::passes {

/// Up to this many scalars, comparing a lane's index with each is faster than a gather or scatter.
inline constexpr std::int64_t longest_searched_array = 16;

class WideArrays {
public:
  explicit WideArrays(Lanes& out) : out_(out), slots_(out.source.memories.size()) {}

  void declare(Id id) {
    Node node = out_.source[id];
    if (!out_.is_uniform(id)) {
      ir::Memory memory = out_.source.memories[node.slot];
      memory.extents[0] *= out_.width;
      if (slots_[node.slot] == 0) slots_[node.slot] = out_.add_memory(memory);
      node.slot = slots_[node.slot];
    }
    out_.add(node);
  }

  [[nodiscard]] bool holds(const Node& access) const { return slots_[access.slot] != 0; }

  Id access(const Node& node) {
    const Id guard = out_.guard(node.in[1]);
    if (out_.is_uniform(node.in[0])) {
      const Id index = out_.times(out_.map[node.in[0]], out_.width);
      if (node.op == Op::Read || out_.is_uniform(node.in[1])) return move(node, index, guard);
      // With no lane to write, the index may be out of range.
      return blend(node, index, guard, out_.any(guard));
    }
    const Id index = out_.vector(node.in[0]);
    const std::int64_t count = out_.source.memories[node.slot].bytes() / core::size_of(node.type);
    if (count > longest_searched_array)
      return move(node, out_.exact(Op::Add, out_.times(index, out_.width), out_.ramp(out_.type(index))),
                  guard);

    Id found = out_.constant(node.type, 0, out_.width);
    for (std::int64_t k = 0; k < count; ++k) {
      const Id place = out_.constant(out_.type(index), k * out_.width);
      const Id hits =
          out_.both(out_.vector(node.in[1]), out_.apply(Op::Equal, index, out_.bits_like(index, k)));
      found = node.op == Op::Read ? out_.select(hits, move(node, place, none), found)
                                  : blend(node, place, hits, none);
    }
    return found;
  }

private:
  Id move(Node node, Id index, Id guard, Id value = none) {
    node.slot = slots_[node.slot];
    node.in = {index, guard, value != none ? value : out_.vector(node.in[2])};
    node.lanes = out_.width;
    return out_.add(node);
  }

  /// Writes some lanes by storing all, since a load right after a masked store is slow.
  Id blend(const Node& write, Id index, Id mask, Id guard) {
    const Id old = move({.op = Op::Read, .type = write.type, .slot = write.slot}, index, guard);
    return move(write, index, guard, out_.select(mask, out_.vector(write.in[2]), old));
  }

  Lanes& out_;
  /// For each such array, the memory that replaces it.
  std::vector<std::uint32_t> slots_;
};

} // namespace rill::passes
