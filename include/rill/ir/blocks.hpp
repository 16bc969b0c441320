#pragma once

#include <rill/ir/kernel.hpp>

#include <vector>

namespace rill::ir {

/// The nesting of a kernel's blocks.
struct Blocks {
  /// The innermost block around each node. An Else or End belongs to the block that it splits or closes.
  std::vector<Id> parent;
  /// For a block, its End.
  std::vector<Id> end;
  /// For an If, its Else, if it has one.
  std::vector<Id> otherwise;

  explicit Blocks(const Kernel& kernel)
      : parent(kernel.size()), end(kernel.size()), otherwise(kernel.size()) {
    Id open = none;
    for (Id id = 1; id < kernel.size(); ++id) {
      const Op op = kernel[id].op;
      parent[id] = open;
      if (opens_block(op)) open = id;
      if (op == Op::Else) otherwise[open] = id;
      if (op == Op::End) {
        end[open] = id;
        open = parent[open];
      }
    }
  }

  /// The Else or End at which the straight run through `id`'s block stops, or `none` outside all blocks.
  [[nodiscard]] Id side_end(Id id) const {
    const Id block = parent[id];
    return otherwise[block] > id ? otherwise[block] : end[block];
  }
};

/// The Whole or Own node that a reference starts from.
inline const Node& root_of(const Kernel& kernel, Id reference) {
  while (kernel[reference].op != Op::Whole && kernel[reference].op != Op::Own)
    reference = kernel[reference].in[0];
  return kernel[reference];
}

} // namespace rill::ir
