#pragma once

#include <rill/algorithm/ordering/pushed.hpp>
#include <rill/algorithm/push.hpp>
#include <rill/ir/blocks.hpp>
#include <rill/launch/messages.hpp>
#include <rill/launch/retry.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace rill::ordering {

inline Memory push_memory(std::uint32_t first, PushBuffer buffer, const types::Description& element) {
  return {first + buffer, &push_buffer_type(buffer, element, builder().target())};
}

RILL_DECL void PushTracer::begin(std::int32_t parameter) {
  for (std::uint32_t buffer = 0; buffer < PushBuffers; ++buffer) {
    ir::Memory memory =
        dsl::emit::memory_of(push_buffer_type(buffer, type_, builder().target()), ir::Access::Scatter, 1);
    memory.edge = ir::Edge::Unchecked;
    memory.parameter = parameter;
    first_memory_ = builder().add_memory(memory) - buffer;
  }
  instance_ = builder().instance_number();
  instances_ = builder().argument(Type::I64);
  count_ = builder().variable(number(0).ref);
  block_ = builder().variable(constant(block_type(builder().target()), 0).ref);
  sure_pushes_ = 0;
  spills_ = false;
}

RILL_DECL void PushTracer::push(std::span<const Ref> leaves) {
  const auto memory = [&](PushBuffer buffer) { return push_memory(first_memory_, buffer, type_); };
  const Item item(leaves.begin(), leaves.end());
  const Word instances{instances_};
  const Word count{builder().get(count_)};
  const Word own_place = count.fitted(Type::I64) * instances + Word{instance_};
  spills_ = spills_ || builder().is_in_loop() || sure_pushes_ == tuning::own_pushes;
  if (!spills_) {
    ++sure_pushes_;
    memory(Values).store(own_place, item);
    builder().set(count_, (count + 1).ref);
    return;
  }

  const Counter place(own_place);
  const Counter next(count + 1);
  when(count >= tuning::own_pushes, [&] {
    const Word extra = count - tuning::own_pushes;
    const Word start = block_start(extra);
    when(extra == start, [&] {
      const Word previous{builder().get(block_)};
      const Word size = greatest(start >> std::countr_zero(std::uint64_t{tuning::push_block}), number(1));
      const Word block = memory(Taken).atomic(ir::AtomicOp::Add, number(0), size.fitted(previous.type()));
      when(block.fitted(Type::I64) < Word{builder().extent(memory(Links).slot, 0, Type::I64)},
           [&] { memory(Links).set(block, previous); });
      builder().set(block_, block.ref);
    });
    place.set(past(block_place(instances, {builder().get(block_)}), extra - start));
    const Word can_count = count < std::numeric_limits<std::int32_t>::max();
    builder().check(can_count.ref,
                    "one instance pushed 2^31 elements or more; share them among more instances");
    next.set(choose(can_count, *next, count));
  });
  when(*place < Word{builder().extent(memory(Values).slot, 0, Type::I64)},
       [&] { memory(Values).store(*place, item); });
  builder().set(count_, (*next).ref);
}

RILL_DECL void PushTracer::conclude() {
  const auto memory = [&](PushBuffer buffer) { return push_memory(first_memory_, buffer, type_); };
  const Word count{builder().get(count_)};
  if (!spills_) return memory(SmallCounts).set({instance_}, count.as(Type::U8));
  memory(Counts).set({instance_}, count);
  when(count > tuning::own_pushes, [&] { memory(LastBlocks).set({instance_}, {builder().get(block_)}); });
}

struct PushBinding::Room {
  std::vector<Elements> buffers;
  std::int64_t planes = 0;
  bool spills = false;
  /// In the common room: all of them, and those that the kernel took.
  std::int64_t blocks = 0;
  std::int64_t taken = 0;
};

RILL_DECL PushBinding::PushBinding(const types::Description& type, const void* target,
                                   runtime::Storage* storage)
    : PushTracer(type), target_(target), storage_(storage) {}
RILL_DECL PushBinding::~PushBinding() = default;

RILL_DECL void PushBinding::survey(launch::Call& call) {
  if (std::ranges::find(call.push_targets, target_) != call.push_targets.end())
    throw ShapeError("two Push parameters were given one buffer, so they overlap; pass each its own");
  call.push_targets.push_back(target_);
  call.offer(storage_);
}

RILL_DECL void PushBinding::supply(launch::Call& call) {
  first_buffer_ = call.buffers.size();
  call.buffers.resize(first_buffer_ + PushBuffers, {nullptr, {{1}}});
  call.arguments.push_back(call.domain.count());
}

RILL_DECL bool PushBinding::provide(launch::Call& call, const ir::Kernel& trace) {
  const std::int64_t instances = call.domain.count();
  if (room_ == nullptr) {
    const std::vector<std::uint32_t> slots = launch::supplied_memories(trace);
    const std::uint32_t first = slots[first_buffer_];
    for (std::size_t buffer = 0; buffer < slots.size() && storage_ != nullptr; ++buffer)
      if (const ir::Memory& other = trace.memories[slots[buffer]];
          call.buffers[buffer].storage == storage_ && !other.is_read_only())
        throw ShapeError(launch::memory_name(other) + " and parameter " +
                         std::to_string(trace.memories[first].parameter + 1) +
                         " (Push) overlap, and the kernel may write both; pass different buffers");
    // A frozen kernel has no tracer to ask.
    room_ = std::make_unique<Room>();
    for (const ir::Node& node : trace.nodes) {
      if (node.op != Op::Store) continue;
      const std::uint32_t slot = ir::root_of(trace, node.in[0]).slot;
      if (slot == first + Values && node.bits == type().leaves[0].offset) ++room_->planes;
      room_->spills = room_->spills || slot == first + Counts;
    }
    if (room_->spills) {
      room_->planes = tuning::own_pushes;
      const std::int64_t block_bytes = tuning::push_block * type().size;
      room_->blocks =
          std::clamp(4 * std::min(instances, tuning::most_push_bytes),
                     tuning::least_push_bytes / block_bytes + 1, tuning::most_push_bytes / block_bytes + 1);
    }
  }

  Room& room = *room_;
  const Device device(call.placement.queue->shared_from_this());
  std::int64_t values = 0;
  if (__builtin_mul_overflow(instances, room.planes, &values) ||
      __builtin_add_overflow(values, room.blocks * tuning::push_block, &values))
    values = std::numeric_limits<std::int64_t>::max();
  const std::int64_t spilling = room.spills ? instances : 0;
  const std::array<std::int64_t, PushBuffers> counts{values,   instances - spilling, spilling,
                                                     spilling, room.blocks,          room.spills ? 1 : 0};
  room.buffers.clear();
  for (std::size_t buffer = 0; buffer < PushBuffers; ++buffer) {
    room.buffers.push_back((buffer == Taken ? cleared : scratch)(
        device, counts[buffer], push_buffer_type(buffer, type(), *call.placement.target)));
    call.buffers[first_buffer_ + buffer] = room.buffers.back().region();
  }
  return room.spills;
}

RILL_DECL bool PushBinding::falls_short() {
  if (!room_->spills) return false;
  const bool has_fallen_short = room_->taken != 0;
  room_->taken = read_total(room_->buffers[Taken], false);
  if (room_->taken <= room_->blocks) return false;
  // Only a kernel whose pushes depend on timing falls short twice.
  room_->blocks = room_->taken * (has_fallen_short ? 2 : 1);
  return true;
}

RILL_DECL Elements PushBinding::pack(const launch::Call& call) {
  const Room& room = *room_;
  Task task(Device(call.placement.queue->shared_from_this()), call.domain.count(),
            std::source_location::current());
  // The kernel's other results must not be lost to its fault.
  task.reports_faults = false;
  if (task.length == 0 || room.planes == 0) return scratch(task.device, 0, type());
  if (room.planes == 1) {
    SinglePushes pushes(room.buffers, type());
    return compact(task, pushes, type());
  }
  return ManyPushes(room.buffers, type(), room.planes, room.spills)
      .pack(task, room.planes * task.length + room.taken * tuning::push_block, {&type()})[0];
}

} // namespace rill::ordering
