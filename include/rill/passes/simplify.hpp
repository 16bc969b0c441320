#pragma once

// Folds a kernel, takes the branches that are decided, and replaces a variable by its value where that is
// known, so that later passes see through the variables and blocks that tracing leaves behind.

#include <rill/passes/fold.hpp>
#include <rill/passes/prune.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace rill::passes {

namespace detail {

class Simplifier {
public:
  explicit Simplifier(const Kernel& kernel)
      : out_(kernel, fold), blocks_(kernel), sets_(kernel.size()), held_(kernel.size()),
        is_left_(kernel.size()), is_dissolved_(kernel.size()), tables_(kernel.memories.size()) {
    for (Id id = 1; id < kernel.size(); ++id) {
      if (kernel[id].op == Op::Set) sets_[kernel[id].in[0]].push_back(id);
      if (kernel[id].op == Op::Leave && !falls_through(id)) is_left_[kernel[id].in[0]] = true;
    }
  }

  Kernel run() {
    for (Id id = 1; id < out_.source.size();) id = visit(id);
    return prune(out_.finish());
  }

private:
  /// A variable's value as of the input's node `since`, for as long as the output's node `witness` is
  /// visible.
  struct Held {
    Id value = none;
    Id since = none;
    Id witness = none;
  };

  [[nodiscard]] bool falls_through(Id leave) const {
    const Id block = out_.source[leave].in[0];
    return out_.source[block].op == Op::Scope && blocks_.parent[leave] == block &&
           blocks_.end[block] == leave + 1;
  }

  /// Gives the next node to visit.
  Id visit(Id id) {
    const Node node = out_.translated(id);
    const Id first = out_.source[id].in[0];
    switch (node.op) {
    case Op::If: return visit_if(id, node);
    case Op::Scope:
      is_dissolved_[id] = !is_left_[id];
      if (is_left_[id]) out_.copy(id);
      break;
    case Op::For:
      if (out_.constant_of(out_.apply(Op::Less, node.in[0], node.in[1])) == 0)
        return skip(id, blocks_.end[id] + 1);
      [[fallthrough]];
    case Op::Loop:
      loops_.push_back(id);
      out_.copy(id);
      break;
    case Op::Else:
    case Op::End: return visit_end(id);
    case Op::Leave:
      if (!falls_through(id)) out_.copy(id);
      return skip(id, blocks_.side_end(id));
    case Op::Variable: held_[id] = {ir::is_carried(node) ? none : node.in[0], id, out_.copy(id)}; break;
    case Op::Set:
      if (value_of(first) != node.in[1]) held_[first] = {node.in[1], id, out_.copy(id)};
      break;
    case Op::Get:
      out_.map[id] = value_of(first);
      if (out_.map[id] != none) break;
      out_.copy(id);
      held_[first] = {out_.map[id], id, out_.map[id]};
      break;
    case Op::Declare:
      tables_[node.slot] = static_cast<std::size_t>(node.bits);
      out_.copy(id);
      break;
    default: out_.map[id] = ir::is_access(node.op) ? visit_access(node) : out_.add(node);
    }
    return id + 1;
  }

  /// Constants are visible from everywhere, so those in skipped code are kept.
  Id skip(Id from, Id to) {
    for (Id id = from; id < to; ++id)
      if (ir::is_everywhere(out_.source[id].op)) out_.copy(id);
    return to;
  }

  Id visit_if(Id id, const Node& node) {
    const std::optional<std::int64_t> known = out_.constant_of(node.in[0]);
    is_dissolved_[id] = known.has_value();
    if (!known) out_.copy(id);
    if (known != 0) return id + 1;
    return skip(id, (blocks_.otherwise[id] != none ? blocks_.otherwise[id] : blocks_.end[id]) + 1);
  }

  Id visit_end(Id id) {
    const Id block = blocks_.parent[id];
    if (is_dissolved_[block]) return skip(id, blocks_.end[block] + 1);
    if (ir::is_loop(out_.source[block].op)) loops_.pop_back();
    out_.copy(id);
    return id + 1;
  }

  Id visit_access(Node node) {
    const std::optional<std::int64_t> guard = out_.constant_of(node.in[1]);
    if (guard == 0) return out_.constant(node.type, 0, node.lanes);
    if (guard == 1) node.in[1] = none;
    const std::optional<std::int64_t> index = out_.constant_of(node.in[0]);
    if (out_.source.memories[node.slot].access == ir::Access::Table && index && node.lanes == 1) {
      const std::vector<std::int64_t>& table = out_.source.tables[tables_[node.slot]];
      const std::size_t place = static_cast<std::size_t>(*index);
      const Id entry = out_.constant(node.type, place < table.size() ? table[place] : 0);
      return node.in[1] == none ? entry : out_.select(node.in[1], entry, out_.constant(node.type, 0));
    }
    return out_.add(node);
  }

  [[nodiscard]] Id value_of(Id variable) const {
    const Held& held = held_[variable];
    if (!out_.is_visible(held.witness)) return none;
    // A Set anywhere in a loop that began since then may have run in an earlier pass.
    const std::vector<Id>::const_iterator loop = std::ranges::upper_bound(loops_, held.since);
    if (loop == loops_.end()) return held.value;
    const std::vector<Id>::const_iterator set = std::ranges::upper_bound(sets_[variable], *loop);
    return set != sets_[variable].end() && *set < blocks_.end[*loop] ? none : held.value;
  }

  Rewriter out_;
  ir::Blocks blocks_;
  std::vector<std::vector<Id>> sets_;
  std::vector<Held> held_;
  std::vector<bool> is_left_;
  std::vector<bool> is_dissolved_;
  std::vector<std::size_t> tables_;
  std::vector<Id> loops_;
};

} // namespace detail

inline Kernel simplify(const Kernel& kernel) { return detail::Simplifier(kernel).run(); }

} // namespace rill::passes
