#pragma once

// Which dimensions of the position each value and each block depends on. Instances that differ only in
// other dimensions compute the same value there, and take the same way through the block.

#include <rill/ir/blocks.hpp>
#include <rill/passes/prune.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace rill::passes {

/// Bit d stands for dimension d.
using Dimensions = unsigned;
inline constexpr Dimensions all_dimensions = 15;
constexpr Dimensions only(std::size_t dimension) { return 1U << dimension; }

class Dependence {
public:
  /// Looks at the dimensions in `watched` only.
  Dependence(const Kernel& kernel, Dimensions watched)
      : blocks(kernel), kernel_(kernel), watched_(watched), values_(kernel.size()), splits_(kernel.size()),
        split_from_(kernel.size(), kernel.size()), arrays_(kernel.memories.size()),
        declared_at_(kernel.memories.size()) {
    // Variables and loops carry dependence backwards, so scan until nothing grows.
    while (std::exchange(grew_, false))
      for (Id id = 1; id < kernel.size(); ++id) visit(id);
  }

  Dimensions operator[](Id id) const { return values_[id]; }
  [[nodiscard]] Dimensions of_array(std::uint32_t memory) const { return arrays_[memory]; }
  [[nodiscard]] Id declaration(std::uint32_t memory) const { return declared_at_[memory]; }
  /// Along which instances part in a block: by its condition, its bounds or a Leave.
  [[nodiscard]] Dimensions split(Id block) const { return splits_[block]; }
  /// Along which the instances that passed the earlier node `since` differ in whether they reach `id`.
  [[nodiscard]] Dimensions control(Id id, Id since = none) const {
    Dimensions found = 0;
    for (Id block = blocks.parent[id]; block > since; block = blocks.parent[block])
      if (id > split_from_[block]) found |= splits_[block];
    return found;
  }
  /// Along which instances differ in whether a Set may change their variable.
  [[nodiscard]] Dimensions control_of_set(Id set) const {
    const Id variable = kernel_[set].in[0];
    return control(set, kernel_[variable].has(flag::counter) ? blocks.parent[set] : variable);
  }

  ir::Blocks blocks;

private:
  void grow(Dimensions& known, Dimensions more) {
    grew_ = grew_ || (more & ~known) != 0;
    known |= more;
  }

  void split_block(Id block, Id from, Dimensions along) {
    if (along == 0) return;
    grew_ = grew_ || from < split_from_[block];
    split_from_[block] = std::min(split_from_[block], from);
    grow(splits_[block], along);
  }

  void visit_leave(Id id, Id target) {
    // Code before the Leave is unaffected, unless a loop brings instances back to it.
    Id from = id;
    for (Id block = blocks.parent[id]; block >= target; block = blocks.parent[block])
      if (ir::is_loop(kernel_[block].op)) from = block;
    split_block(target, from, control(id, target));
  }

  void visit(Id id) {
    const Node& node = kernel_[id];
    Dimensions inputs = 0;
    for (const Id operand : node.in) inputs |= values_[operand];
    const std::optional<std::uint32_t> memory = memory_of(kernel_, node);
    if (memory && kernel_.memories[*memory].access == ir::Access::Array) {
      if (node.op == Op::Declare) declared_at_[*memory] = id;
      if (node.op == Op::Write || node.op == Op::Store)
        grow(arrays_[*memory], inputs | control(id, declared_at_[*memory]));
      inputs |= arrays_[*memory];
    }
    switch (node.op) {
    case Op::Position:
    case Op::LocalPosition: inputs = only(node.slot) & watched_; break;
    case Op::Own:
    case Op::Update:
    case Op::Atomic:
    case Op::WarpShuffle:
    case Op::WarpBallot: inputs = watched_; break;
    case Op::Variable: inputs |= ir::is_carried(node) ? watched_ : 0; break;
    case Op::Any: inputs = 0; break;
    case Op::Set: grow(values_[node.in[0]], inputs | control_of_set(id)); break;
    case Op::If:
    case Op::For:
      split_block(id, id, inputs);
      // Instances that start a loop together count together, wherever each one stops.
      inputs = node.op == Op::For ? values_[node.in[0]] : 0;
      break;
    case Op::Leave:
      visit_leave(id, node.in[0]);
      inputs = 0;
      break;
    default: break;
    }
    values_[id] |= inputs;
  }

  const Kernel& kernel_;
  Dimensions watched_;
  std::vector<Dimensions> values_;
  std::vector<Dimensions> splits_;
  std::vector<Id> split_from_;
  std::vector<Dimensions> arrays_;
  std::vector<Id> declared_at_;
  bool grew_ = true;
};

} // namespace rill::passes
