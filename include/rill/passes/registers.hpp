#pragma once

// Makes variables of the arrays whose subscripts are all constants, as they often are once loops are
// unrolled. Later passes then see through them, and do not take their accesses for gathers.

#include <rill/passes/fold.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace rill::passes {

inline Kernel hold_arrays_in_variables(const Kernel& kernel) {
  struct Cell {
    Type type;
    Id variable = none;
  };
  std::vector<std::map<std::int64_t, Cell>> cells(kernel.memories.size());
  std::vector<bool> stays(kernel.memories.size());
  for (const Node& node : kernel.nodes) {
    if (!ir::is_access(node.op)) continue;
    std::map<std::int64_t, Cell>& known = cells[node.slot];
    // Indices count scalars of the accessed type, so those of two sizes could overlap.
    const bool fits =
        kernel.memories[node.slot].access == ir::Access::Array && node.op != Op::Atomic &&
        kernel[node.in[0]].op == Op::Constant &&
        known.try_emplace(kernel[node.in[0]].bits, Cell{node.type}).first->second.type == node.type &&
        core::size_of(known.begin()->second.type) == core::size_of(node.type) &&
        core::size_of(known.rbegin()->second.type) == core::size_of(node.type);
    if (!fits) stays[node.slot] = true;
  }

  Rewriter out(kernel, fold);
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node node = out.translated(id);
    if ((!ir::is_access(node.op) && node.op != Op::Declare) || stays[node.slot] || cells[node.slot].empty()) {
      out.copy(id);
    } else if (node.op == Op::Declare) {
      for (auto& [index, cell] : cells[node.slot]) cell.variable = out.variable(out.constant(cell.type, 0));
    } else {
      const Id variable = cells[node.slot].at(kernel[kernel[id].in[0]].bits).variable;
      const auto guarded = [&](Id value, Id otherwise) {
        return node.in[1] == none ? value : out.select(node.in[1], value, otherwise);
      };
      if (node.op == Op::Read)
        out.map[id] = guarded(out.get(variable), out.constant(node.type, 0));
      else
        out.set(variable, guarded(node.in[2], out.get(variable)));
    }
  }
  return out.finish();
}

} // namespace rill::passes
