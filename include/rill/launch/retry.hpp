#pragma once

// Runs a kernel whose need for room shows only when it runs, so that its effects still happen once.

#include <rill/launch/binding.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/launch/elements.hpp>
#include <rill/runtime/queue.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace rill::launch {

/// The memory of each buffer that the launch supplies.
inline std::vector<std::uint32_t> supplied_memories(const ir::Kernel& trace) {
  std::vector<std::uint32_t> slots;
  for (std::uint32_t slot = 0; slot < trace.memories.size(); ++slot)
    if (trace.memories[slot].is_buffer() && (trace.printing.formats.empty() || slot != trace.printing.memory))
      slots.push_back(slot);
  return slots;
}

/// The buffers that a launch may write, each with a snapshot. The library's own scratch space is left out.
inline std::vector<std::pair<Elements, Elements>> save_written(const Launch& launch) {
  std::vector<std::pair<Elements, Elements>> saved;
  const Region* next = launch.buffers.data();
  for (const std::uint32_t slot : supplied_memories(*launch.trace)) {
    const ir::Memory& memory = launch.trace->memories[slot];
    const Region& region = *next++;
    const bool is_scratch = memory.access == ir::Access::Scatter && memory.edge == ir::Edge::Unchecked;
    if (memory.is_read_only() || is_scratch || region.storage == nullptr) continue;
    // Not an owner: the caller keeps the arguments alive.
    const Elements written({std::shared_ptr<void>(), region.storage}, region.layout,
                           {memory.size, memory.alignment});
    saved.emplace_back(written, written.snapshot());
  }
  return saved;
}

/// The launch's buffers are the call's.
inline void execute_with_room(KernelState& state, const Launch& launch, Call& call,
                              std::span<Binding* const> bindings) {
  const auto provide = [&] {
    bool may_fall_short = false;
    for (Binding* binding : bindings)
      may_fall_short = binding->provide(call, *launch.trace) || may_fall_short;
    return may_fall_short;
  };
  if (!provide()) return state.execute(launch);

  const std::vector<std::pair<Elements, Elements>> saved = save_written(launch);
  runtime::Queue& queue = *launch.placement.queue;
  const runtime::Suspects earlier = queue.faults(queue.lock()).launches_of(runtime::Queue::this_thread());
  const auto attempt = [&] {
    const PrintCapture capture;
    state.execute(launch);
    return capture.text();
  };
  for (;;) {
    const std::string printed = attempt();
    bool falls_short = false;
    for (Binding* binding : bindings) falls_short = binding->falls_short() || falls_short;
    if (!falls_short) return printed.empty() ? void() : write_printed(printed);
    queue.faults(queue.lock()).withdraw(runtime::Queue::this_thread(), earlier);
    for (const auto& [written, before] : saved) written.copy_from(before);
    provide();
  }
}

} // namespace rill::launch
