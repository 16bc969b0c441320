#pragma once

// Gives a loop its own copy of each variable that counts its passes. Instances that are still in the loop
// have made equally many, so the copy needs no mask, and what it indexes is shared or contiguous and not a
// gather. The variable itself is still set, for whatever reads it afterwards.

#include <rill/passes/dependence.hpp>
#include <rill/passes/fold.hpp>

#include <algorithm>
#include <map>
#include <vector>

namespace rill::passes {

namespace detail {

/// For each Loop that instances leave at different times, the variables that it changes only in its own
/// block, and there by something that all instances share.
inline std::map<Id, std::vector<Id>> find_counters(const Kernel& kernel, const Dependence& varies) {
  std::map<Id, std::vector<Id>> sets;
  for (Id id = 1; id < kernel.size(); ++id)
    if (kernel[id].op == Op::Set) sets[kernel[id].in[0]].push_back(id);

  std::map<Id, std::vector<Id>> counters;
  for (const auto& [variable, all] : sets) {
    if (!core::is_integer(kernel[variable].type) || ir::is_carried(kernel[variable])) continue;
    for (std::vector<Id>::const_iterator set = all.begin(); set != all.end(); ++set) {
      const Id loop = varies.blocks.parent[*set];
      const Node& value = kernel[kernel[*set].in[1]];
      const Node& old = kernel[value.in[0]];
      const bool is_alone = (set == all.begin() || set[-1] < loop) &&
                            (set + 1 == all.end() || set[1] > varies.blocks.end[loop]);
      if (kernel[loop].op == Op::Loop && loop > variable && varies.split(loop) != 0 && is_alone &&
          ir::is_arithmetic(value.op) && old.op == Op::Get && old.in[0] == variable && value.in[1] != none &&
          varies[value.in[1]] == 0)
        counters[loop].push_back(variable);
    }
  }
  return counters;
}

} // namespace detail

inline Kernel copy_counters(const Kernel& kernel) {
  const Dependence varies(kernel, all_dimensions);
  std::map<Id, std::vector<Id>> counters = detail::find_counters(kernel, varies);
  Rewriter out(kernel, fold);
  std::vector<Id> copies(kernel.size());
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    if (node.op == Op::Loop)
      for (const Id variable : counters[id])
        copies[variable] = out.apply(Op::Variable, out.get(out.map[variable]), none, none, flag::counter);
    if (node.op == Op::End)
      for (const Id variable : counters[varies.blocks.parent[id]]) copies[variable] = none;
    const Id copy = copies[node.in[0]];
    if (node.op == Op::Set && copy != none) out.set(copy, out.map[node.in[1]]);
    out.map[id] = node.op == Op::Get && copy != none ? out.get(copy) : out.copy(id);
  }
  return out.finish();
}

} // namespace rill::passes
