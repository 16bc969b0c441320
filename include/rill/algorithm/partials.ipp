#pragma once

#include <rill/algorithm/partials.hpp>

#include <rill/algorithm/fold.hpp>
#include <rill/algorithm/fold_tuning.hpp>
#include <rill/algorithm/untyped/memory.hpp>
#include <rill/launch/draft.hpp>
#include <rill/launch/fusion.hpp>
#include <rill/runtime/queue.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace rill::algorithm {

RILL_DECL void Partials::survey(launch::Call& call) {
  if (target_) call.offer(target_->storage().get());
}

RILL_DECL void Partials::supply(launch::Call& call) {
  const core::Target& target = *call.placement.target;
  const FoldTuning& tuning = fold_tuning(target);
  const Device device(call.placement.queue->shared_from_this());
  const std::int64_t instances = call.domain.count();
  const std::int64_t plenty = std::max(instances / tuning.instances_per_slot,
                                       std::min(2 * instances, tuning.slots_wanted * target.compute_units));
  core::Extents extents{1, {std::max(plenty, ir::least_slots)}};
  if (target_) {
    const std::int64_t row_bytes = std::max<std::int64_t>(target_->bytes(), 1);
    extents = {2,
               {std::max(std::min(plenty, tuning.array_bytes / row_bytes), ir::least_numbered_slots),
                target_->count()}};
  }
  // Groups that took turns would mix the order.
  if (call.has_group && !monoid_.op.commutes()) extents.of[0] = std::max(extents.of[0], instances);
  if (target_ && monoid_.atomic) extents = target_->layout().extents;
  partials_ = launch::Draft::scratch(device, extents, *monoid_.type);
  if (target_) {
    std::vector<std::byte> identity(static_cast<std::size_t>(monoid_.type->size));
    launch::Fusion::download(monoid_.identity, identity.data());
    partials_->fill(identity.data());
  }
  call.buffers.push_back(partials_->region());
}

RILL_DECL std::uint32_t Partials::add_memory(std::int32_t parameter, std::size_t rank) const {
  ir::Memory memory = dsl::emit::memory_of(*monoid_.type, ir::Access::Atomic, rank);
  memory.parameter = parameter;
  return ir::Builder::current().add_memory(memory);
}

RILL_DECL void Partials::declare_single(std::int32_t parameter, dsl::Slot* variables) const {
  const std::uint32_t memory = add_memory(parameter, 1);
  const std::int64_t* bits = monoid_.identity->bits.data();
  for (const types::Leaf leaf : monoid_.type->leaves)
    *variables++ = {
        ir::Builder::current().carried_variable(leaf.type, *bits++, memory, leaf.offset, order())};
}

RILL_DECL dsl::Cursor Partials::declare_array(std::int32_t parameter) const {
  if (monoid_.atomic) return dsl::Cursor::whole(add_memory(parameter, 1));
  ir::Builder& builder = ir::Builder::current();
  const std::uint32_t memory = add_memory(parameter, 2);
  const ir::Ref slot =
      builder.get(builder.carried_variable(core::Type::I32, 0, memory, 0, ir::flag::numbered | order()));
  return {.memory = memory, .reference = untyped::Memory{memory}.at({slot}), .depth = 1};
}

RILL_DECL launch::Source::Pointer Partials::single_result(const launch::Call& call) const {
  if (call.slots == 0 || !partials_) return monoid_.identity;
  return Fold::all(
      launch::Source::memory(partials_->view(std::array{Interval(0, call.slots)}), *monoid_.type),
      monoid_.op);
}

RILL_DECL void Partials::finish(const launch::Call& call) {
  if (!target_ || !partials_ || target_->count() == 0) return;
  if (monoid_.atomic) return target_->move_from(*partials_);
  const launch::Elements filled =
      partials_->view(std::array{Interval(0, std::max<std::int64_t>(call.slots, 1))});
  target_->move_from(Fold::along(launch::Source::memory(filled, *monoid_.type), 0, monoid_.op));
}

} // namespace rill::algorithm
