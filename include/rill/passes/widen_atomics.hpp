#pragma once

// Turns the updates that all lanes make to one element into a single update.

#include <rill/passes/expand.hpp>
#include <rill/passes/lanes.hpp>
#include <rill/passes/privatise.hpp>

#include <vector>

namespace rill::passes {

/// Only a sum of integers can tell each lane what it would have seen.
inline bool combines_lanes(const Node& update, bool is_used) {
  const ir::AtomicOp op = static_cast<ir::AtomicOp>(update.bits);
  return is_used ? op == ir::AtomicOp::Add && core::is_integer(update.type) : op >= ir::AtomicOp::Add;
}

namespace detail {

inline Id combine(Emitter& out, ir::AtomicOp op, Id a, Id b) {
  switch (op) {
  case ir::AtomicOp::Add: return out.apply(Op::Add, a, b);
  case ir::AtomicOp::And: return out.apply(Op::And, a, b);
  case ir::AtomicOp::Or: return out.apply(Op::Or, a, b);
  case ir::AtomicOp::Xor: return out.apply(Op::Xor, a, b);
  default: break;
  }
  const Op extremum = op == ir::AtomicOp::Min ? Op::Min : Op::Max;
  return core::is_float(out.type(a)) ? expand_extremum(out, extremum, a, b) : out.apply(extremum, a, b);
}

} // namespace detail

/// Gives each lane's old value, where `combines_lanes` allows one.
inline Id update_together(Lanes& out, Node update) {
  const ir::AtomicOp op = static_cast<ir::AtomicOp>(update.bits);
  const Id nothing = out.constant(update.type, detail::identity_of(op, update.type), out.width);
  const Id mask = out.guard(update.in[1]);
  const Id own =
      mask == none ? out.vector(update.in[2]) : out.select(mask, out.vector(update.in[2]), nothing);
  // Each lane comes to hold the fold of itself and those before it.
  Id folded = own;
  for (int reach = 1; reach < out.width; reach *= 2) {
    std::vector<int> earlier;
    for (int lane = 0; lane < out.width; ++lane)
      earlier.push_back(lane >= reach ? lane - reach : out.width + lane);
    folded = detail::combine(out, op, folded, out.shuffle(folded, nothing, earlier));
  }
  update.in = {out.map[update.in[0]], out.is_uniform(update.in[1]) ? mask : out.any(mask),
               out.shuffle(folded, none, {out.width - 1})};
  const Id before = out.splat(out.add(update));
  const Id old = out.apply(Op::Add, before, out.apply(Op::Sub, folded, own));
  return mask == none ? old : out.select(mask, old, nothing);
}

} // namespace rill::passes
