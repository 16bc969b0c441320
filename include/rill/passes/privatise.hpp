#pragma once

// Gives each work-group its own copy of a small Atomic target whose old values nobody uses, and merges the
// copies at the end. Work-groups then take many turns each, to repay clearing and merging their copy.

#include <rill/passes/fold.hpp>
#include <rill/passes/form.hpp>
#include <rill/passes/prune.hpp>
#include <rill/passes/tile.hpp>

#include <cstdint>
#include <map>
#include <vector>

namespace rill::passes {

/// One update of each memory that only ever takes that one commutative operation.
inline std::map<std::uint32_t, Node> find_private_atomics(const Kernel& kernel, const Form& form,
                                                          std::int64_t shared_bytes) {
  const std::vector<bool> is_used = find_used(kernel);
  std::map<std::uint32_t, Node> found;
  std::vector<bool> is_refused(kernel.memories.size());
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    if (!ir::is_access(node.op) || !kernel.memories[node.slot].is_buffer()) continue;
    const Node& first = found.try_emplace(node.slot, node).first->second;
    if (node.op != Op::Atomic || is_used[id] || static_cast<ir::AtomicOp>(node.bits) < ir::AtomicOp::Add ||
        node.bits != first.bits || node.type != first.type || !form.buffers[node.slot].is_small)
      is_refused[node.slot] = true;
  }
  std::erase_if(found, [&](const auto& entry) {
    return is_refused[entry.first] || (shared_bytes -= small_atomic_bytes) < 0;
  });
  return found;
}

/// Opens a loop in which `taker` takes every `takers`th of `count` things.
inline Id begin_turns(Emitter& out, Op taker, Id takers, Id count) {
  const Id own = out.add({.op = taker, .type = out.type(count)});
  const Id turns =
      out.apply(Op::Div, out.plus(out.exact(Op::Sub, out.exact(Op::Add, count, takers), own), -1), takers);
  return out.exact(Op::Add, own, out.exact(Op::Mul, out.begin_for(out.bits_like(own, 0), turns), takers));
}

namespace detail {

inline std::int64_t identity_of(ir::AtomicOp op, Type type) {
  const std::int64_t sign_bit = core::lowest_of(core::signed_type(type));
  // Min and Max skip a NaN, and adding -0 changes nothing.
  if (core::is_float(type)) return op == ir::AtomicOp::Add ? sign_bit : ~sign_bit;
  return op == ir::AtomicOp::Min   ? core::highest_of(type)
         : op == ir::AtomicOp::Max ? core::lowest_of(type)
         : op == ir::AtomicOp::And ? -1
                                   : 0;
}

} // namespace detail

/// Takes a scheduled kernel.
inline Kernel privatise(const Kernel& kernel, const std::map<std::uint32_t, Node>& targets, const Form& form,
                        const Tile& tile) {
  Rewriter out(kernel, fold);
  const Type index = form.index;
  const auto in_scalars = [&](ParameterKind kind, const Node& model) {
    return out.times(out.parameter(kind, index, 0, model.slot),
                     form.buffers[model.slot].unit / core::size_of(model.type));
  };
  const Id items = out.constant(index, static_cast<std::int64_t>(tile.group_size));
  const auto identity = [&](const Node& model) {
    return out.constant(model.type, detail::identity_of(static_cast<ir::AtomicOp>(model.bits), model.type));
  };

  std::map<std::uint32_t, std::uint32_t> copies;
  for (const auto& [slot, model] : targets) {
    const std::int64_t size = core::size_of(model.type);
    copies[slot] = out.add_memory({.access = ir::Access::Shared,
                                   .size = size,
                                   .alignment = size,
                                   .extents = {small_atomic_bytes / size}});
    out.add({.op = Op::Declare, .flags = flag::uninitialised, .slot = copies[slot]});
    const Id place = begin_turns(out, Op::ItemIndex, items, in_scalars(ParameterKind::Span, model));
    out.add(
        {.op = Op::Write, .type = model.type, .slot = copies[slot], .in = {place, none, identity(model)}});
    out.end();
  }
  out.add({.op = Op::Barrier});
  const Id group = begin_turns(out, Op::GroupIndex, out.parameter(ParameterKind::Launched, index),
                               out.parameter(ParameterKind::Groups, index));
  for (Id id = 1; id < kernel.size(); ++id) {
    Node node = out.translated(id);
    if (node.op == Op::Atomic && targets.contains(node.slot)) {
      Id offset = in_scalars(ParameterKind::Offset, node);
      if (node.lanes > 1)
        offset = out.add({.op = Op::Splat, .type = index, .lanes = node.lanes, .in = {offset}});
      node.in[0] = out.exact(Op::Sub, node.in[0], offset);
      node.slot = copies[node.slot];
    }
    out.map[id] = node.op == Op::GroupIndex ? group : out.add(node);
  }
  out.end();
  out.add({.op = Op::Barrier});
  for (const auto& [slot, model] : targets) {
    const Id place = begin_turns(out, Op::ItemIndex, items, in_scalars(ParameterKind::Span, model));
    const Id value = out.add({.op = Op::Read, .type = model.type, .slot = copies[slot], .in = {place}});
    const Type bits = core::unsigned_type(model.type);
    const Id changed = out.apply(Op::NotEqual, out.bitcast(bits, value), out.bitcast(bits, identity(model)));
    const Id target = out.exact(Op::Add, in_scalars(ParameterKind::Offset, model), place);
    out.add({.op = Op::Atomic,
             .type = model.type,
             .slot = slot,
             .in = {target, changed, value},
             .bits = model.bits});
    out.end();
  }
  return out.finish();
}

} // namespace rill::passes
