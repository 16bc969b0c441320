#pragma once

// Reads an instance's own elements before anything else, and writes them once at the end where it can.
// The first lets a Stream share memory with an Out. The second leaves whole, unconditional stores to widen.

#include <rill/passes/usage.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace rill::passes {

namespace detail {

/// Elements up to this size are written whole, even if the kernel changes a part, so that stores are wide.
constexpr std::int64_t whole_element_bytes(Plan plan) { return plan == Plan::Cpu ? 64 : 16; }

/// Covers the bytes between the leaves with integers.
inline void fill_gaps(std::map<std::int64_t, Type>& leaves, const ir::Memory& memory) {
  for (std::int64_t offset = 0; offset < memory.size; offset += core::size_of(leaves[offset])) {
    const std::map<std::int64_t, Type>::const_iterator next = leaves.lower_bound(offset);
    const std::int64_t gap = (next == leaves.end() ? memory.size : next->first) - offset;
    if (gap == 0) continue;
    std::int64_t size = std::min<std::int64_t>(memory.alignment, core::size_of(leaves.begin()->second));
    while (size > gap || offset % size != 0) size /= 2;
    const Type first = leaves.begin()->second;
    leaves[offset] = size == core::size_of(first) ? first : core::integer_type(static_cast<int>(size), false);
  }
}

/// The leaves of one memory to keep in variables.
inline std::map<std::int64_t, Type> leaves_to_hold(const ir::Memory& memory, const MemoryUsage& usage,
                                                   Plan plan) {
  std::map<std::int64_t, Type> leaves = usage.leaves;
  if (memory.access > ir::Access::InOut || (usage.is_written && (usage.has_members || plan == Plan::Plain)))
    return {};
  if (memory.access == ir::Access::Out)
    std::erase_if(leaves, [&](const auto& leaf) { return !usage.always_written.contains(leaf.first); });
  const bool may_write_all = usage.is_overwritten || (memory.access == ir::Access::InOut && usage.is_written);
  if (may_write_all && memory.size <= whole_element_bytes(plan))
    fill_gaps(leaves, memory);
  else if (usage.is_written)
    std::erase_if(leaves, [&](const auto& leaf) { return !usage.written.contains(leaf.first); });
  return leaves;
}

} // namespace detail

inline Kernel hold_own_elements(const Kernel& kernel, const Usage& usage, Plan plan) {
  Rewriter out(kernel, nullptr);
  std::vector<std::map<std::int64_t, Id>> held(kernel.memories.size());
  const auto own = [&](std::uint32_t slot) { return out.add({.op = Op::Own, .slot = slot}); };
  std::vector<bool> is_own(kernel.memories.size());
  for (const Node& node : kernel.nodes)
    if (node.op == Op::Own) is_own[node.slot] = true;

  for (std::uint32_t slot = 0; slot < held.size(); ++slot) {
    if (!is_own[slot]) continue;
    const bool starts_blank =
        kernel.memories[slot].access == ir::Access::Out || usage.memories[slot].is_overwritten;
    for (const auto& [offset, type] :
         detail::leaves_to_hold(kernel.memories[slot], usage.memories[slot], plan)) {
      const Id first = starts_blank
                           ? out.constant(type, 0)
                           : out.add({.op = Op::Load, .type = type, .in = {own(slot)}, .bits = offset});
      held[slot][offset] = usage.memories[slot].is_written ? out.variable(first) : first;
    }
  }
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    const Node& element = kernel[node.in[0]];
    const bool is_held = (node.op == Op::Load || node.op == Op::Store) && element.op == Op::Own &&
                         held[element.slot].contains(node.bits);
    if (!is_held) {
      out.copy(id);
      continue;
    }
    const Id holder = held[element.slot][node.bits];
    if (node.op == Op::Store)
      out.set(holder, out.map[node.in[1]]);
    else
      out.map[id] = out[holder].op == Op::Variable ? out.get(holder) : holder;
  }
  for (std::uint32_t slot = 0; slot < held.size(); ++slot) {
    if (!usage.memories[slot].is_written) continue;
    std::map<std::int64_t, Id> values;
    for (const auto& [offset, variable] : held[slot]) values[offset] = out.get(variable);
    for (const auto& [offset, value] : values)
      out.add({.op = Op::Store, .in = {own(slot), value}, .bits = offset});
  }
  return out.finish();
}

} // namespace rill::passes
