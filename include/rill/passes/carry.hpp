#pragma once

// Moves carried variables out of the instances that update them, so that a work-item folds all its instances
// in registers and writes one partial result for each lane. Work-groups take turns, so those are few.

#include <rill/passes/facts.hpp>
#include <rill/passes/privatise.hpp>
#include <rill/passes/usage.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace rill::passes {

/// Whether each work-item must run one stretch of the instances, one at a time.
inline bool runs_in_order(const Usage& usage, const Tile& tile) {
  return (usage.carries & flag::ordered) != 0 && tile.schedule != Schedule::Groups;
}

/// Shrinks a tile until the slots of one work-group fit every launch.
inline Tile fit_to_slots(Tile tile, const Usage& usage) {
  const std::int64_t room =
      (usage.carries & flag::numbered) != 0 ? ir::least_numbered_slots : ir::least_slots;
  while (usage.carries != 0 && tile.rows * tile.columns > 1 &&
         (tile.instances() + 1) * static_cast<std::int64_t>(tile.group_size) > room)
    (tile.rows > 1 ? tile.rows : tile.columns) /= 2;
  return tile;
}

/// Launches no more work-groups than there are slots for, and gives the slots that they fill.
inline std::int64_t limit_to_slots(Facts& facts, const Usage& usage, const Tile& tile) {
  const std::int64_t each = tile.slots * static_cast<std::int64_t>(tile.group_size);
  std::int64_t& launched = facts[ParameterKind::Launched][0];
  for (const std::uint32_t memory : usage.slot_memories)
    launched = std::clamp<std::int64_t>(facts.layouts[memory]->extents.of[0] / each, 1, launched);
  return launched * each;
}

namespace detail {

class Carrier {
public:
  Carrier(const Kernel& kernel, const Form& form, const Tile& tile)
      : out_(kernel, fold), index_(form.index), tile_(tile),
        group_size_(static_cast<std::int64_t>(tile.group_size)),
        group_(out_.add({.op = Op::GroupIndex, .type = index_})),
        item_(out_.add({.op = Op::ItemIndex, .type = index_})),
        worker_(out_.exact(Op::Add, out_.times(group_, group_size_), item_)),
        workers_(out_.times(given(ParameterKind::Launched), group_size_)) {}

  Kernel run(bool is_ordered, bool has_turns) {
    const Kernel& kernel = out_.source;
    for (Id id = 1; id < kernel.size(); ++id)
      if (ir::is_carried(kernel[id])) out_.map[id] = hoist(kernel[id]);

    if (is_ordered) {
      const Id instances = given(ParameterKind::EdgeInstances);
      const Id share = out_.plus(out_.apply(Op::Div, out_.plus(instances, -1), workers_), 1);
      const Id first = out_.exact(Op::Mul, worker_, share);
      const Id count = out_.apply(Op::Min, share, out_.exact(Op::Sub, instances, first));
      item_ = out_.exact(Op::Add, first, out_.begin_for(out_.constant(index_, 0), count));
      group_ = out_.constant(index_, 0);
    } else if (!has_turns) {
      group_ =
          begin_turns(out_, Op::GroupIndex, given(ParameterKind::Launched), given(ParameterKind::Groups));
    }
    for (Id id = 1; id < kernel.size(); ++id) {
      const Op op = kernel[id].op;
      if (!ir::is_carried(kernel[id]))
        out_.map[id] = op == Op::GroupIndex  ? group_
                       : op == Op::ItemIndex ? item_
                                             : out_.add(out_.translated(id));
    }
    // The next turn writes the same Shared arrays.
    if (tile_.schedule == Schedule::Groups) out_.add({.op = Op::Barrier});
    if (!has_turns) out_.end();
    for (const auto& [key, variable] : hoisted_) write(variable);
    return out_.finish();
  }

  [[nodiscard]] int slots() const { return slots_; }

private:
  struct Hoisted {
    Node model;
    Id variable;
    Id slot;
  };

  Id given(ParameterKind kind) { return out_.parameter(kind, index_); }
  Id splat(Id value, std::uint8_t lanes) {
    return lanes == 1 ? value
                      : out_.add({.op = Op::Splat, .type = out_.type(value), .lanes = lanes, .in = {value}});
  }

  /// The edge version shares a variable with the interior's, if both have one lane.
  Id hoist(const Node& node) {
    const int copies = node.lanes == tile_.lanes ? tile_.rows * tile_.columns : 1;
    const int copy = seen_[{node.slot, node.bits, node.lanes}]++ % copies;
    const auto [place, is_new] = hoisted_.try_emplace({node.slot, node.bits, node.lanes, copy});
    if (!is_new) return place->second.variable;

    const auto [start, is_first] = starts_.try_emplace({node.lanes, copy}, slots_);
    if (is_first) slots_ += node.lanes;
    Id slot = splat(out_.exact(Op::Add, out_.times(workers_, start->second), out_.times(worker_, node.lanes)),
                    node.lanes);
    if (node.lanes > 1)
      slot = out_.exact(Op::Add, slot, out_.add({.op = Op::Ramp, .type = index_, .lanes = node.lanes}));
    const Id first = node.has(flag::numbered)
                         ? out_.convert(node.type, slot)
                         : out_.constant(node.type, out_.source[node.in[0]].bits, node.lanes);
    place->second = {node, out_.variable(first), slot};
    return place->second.variable;
  }

  void write(const Hoisted& hoisted) {
    const Node& model = hoisted.model;
    if (model.has(flag::numbered)) return;
    Id value = out_.get(hoisted.variable);
    if (model.type == Type::Bool)
      value = out_.select(value, out_.constant(Type::U8, 1, model.lanes),
                          out_.constant(Type::U8, 0, model.lanes));
    const std::int64_t size = core::size_of(out_.type(value));
    const Id index =
        out_.plus(out_.times(hoisted.slot, out_.source.memories[model.slot].size / size), model.bits / size);
    out_.add({.op = Op::Write,
              .type = out_.type(value),
              .lanes = model.lanes,
              .slot = model.slot,
              .in = {index, none, value}});
  }

  Rewriter out_;
  Type index_;
  Tile tile_;
  std::int64_t group_size_;
  Id group_;
  Id item_;
  Id worker_;
  Id workers_;
  int slots_ = 0;
  /// By memory, offset, lanes and copy.
  std::map<std::tuple<std::uint32_t, std::int64_t, int>, int> seen_;
  std::map<std::tuple<std::uint32_t, std::int64_t, int, int>, Hoisted> hoisted_;
  /// The first of a work-item's slots, by lanes and copy.
  std::map<std::tuple<int, int>, int> starts_;
};

} // namespace detail

/// Takes a scheduled kernel, whose work-groups may take turns already. Sets the tile's slots.
inline Kernel carry(const Kernel& kernel, const Usage& usage, const Form& form, Tile& tile, bool has_turns) {
  detail::Carrier carrier(kernel, form, tile);
  Kernel result = carrier.run(runs_in_order(usage, tile), has_turns);
  tile.slots = carrier.slots();
  return result;
}

} // namespace rill::passes
