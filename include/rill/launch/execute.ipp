#pragma once

#include <rill/launch/execute.hpp>

#include <rill/launch/arguments.hpp>
#include <rill/launch/instrumented.hpp>
#include <rill/launch/messages.hpp>
#include <rill/launch/planner.hpp>
#include <rill/runtime/device.hpp>
#include <rill/runtime/executable.hpp>
#include <rill/runtime/storage.hpp>

#include <bit>
#include <mutex>
#include <vector>

namespace rill::launch {

RILL_DECL Placement place(const runtime::Storage* storage) {
  runtime::Queue& queue = storage != nullptr ? storage->queue() : *runtime::current_device().queue();
  runtime::refuse_if_forked();
  return {&queue, &runtime::current_target(queue),
          runtime::Timeline::active() != nullptr ? runtime::Timeline::now() : 0};
}

struct KernelState::Shared {
  /// The programs for one context and plan, which its target stands for.
  struct Variant {
    std::weak_ptr<runtime::Context> context;
    const core::Target* target;
    std::unique_ptr<Planner> planner;
  };

  const char* file;
  std::uint32_t line;
  std::int64_t Stats::*counter;

  /// Taken before a queue's lock. It guards all below, the planners' programs included.
  std::mutex mutex{};
  std::vector<Variant> variants{};
  std::shared_ptr<Program> latest{};

  // The launch in progress. These are kept so that the next one need not allocate.
  Planner* planner = nullptr;
  const ir::Window* window = nullptr;
  std::span<const BufferUse> uses{};
  Arguments arguments{};
  runtime::Suspects suspects{};

  Planner& planner_for(const Placement& placement) {
    for (const Variant& variant : variants)
      if (variant.target == placement.target && !variant.context.expired()) return *variant.planner;
    std::erase_if(variants, [](const Variant& variant) { return variant.context.expired(); });
    variants.push_back(
        {placement.queue->context(), placement.target, std::make_unique<Planner>(*placement.target)});
    return *variants.back().planner;
  }

  [[nodiscard]] LaunchValues values(const Launch& launch, std::size_t fault_slot = 0) const {
    return {arguments.domain(), arguments.layouts(), launch.arguments, arguments.shares_memory(),
            static_cast<std::int64_t>(fault_slot)};
  }

  /// Makes every check. False if the domain is empty.
  bool prepare(const Launch& launch) {
    planner = &planner_for(launch.placement);
    window = launch.window;
    uses = planner->select(*launch.trace);
    arguments.check(launch, uses, file, line);
    planner->check(values(launch));
    return arguments.domain().count() != 0;
  }

  [[nodiscard]] runtime::ByteRange range(std::size_t buffer) const {
    const core::Layout& layout = arguments.layouts()[buffer];
    return {layout.offset, core::end_offset(layout, uses[buffer].memory.size)};
  }
  [[nodiscard]] std::int64_t bytes(std::size_t buffer) const {
    return arguments.layouts()[buffer].extents.count() * uses[buffer].memory.size;
  }
  [[nodiscard]] bool replaces(std::size_t buffer) const {
    return uses[buffer].is_overwritten && bytes(buffer) == range(buffer).size() && arguments.is_alone(buffer);
  }

  /// Gives the bytes that the kernel touches, if it touches each element once.
  std::int64_t bind_buffers(const runtime::Queue::Lock& lock, const Program& program,
                            runtime::Executable& executable) {
    // A write may move a storage, so one that several arguments share must settle before any is bound.
    if (arguments.shares_memory())
      for (const std::size_t buffer : program.buffers)
        if (uses[buffer].is_written && !arguments.is_alone(buffer))
          arguments.storage(buffer).for_writing(lock, range(buffer), false);
    suspects.clear();
    std::int64_t touched = 0;
    for (std::size_t index = 0; index < program.buffers.size(); ++index) {
      const std::size_t buffer = program.buffers[index];
      const BufferUse& use = uses[buffer];
      runtime::Storage& storage = arguments.storage(buffer);
      executable.set(index, (use.is_written ? storage.for_writing(lock, range(buffer), replaces(buffer))
                                            : storage.for_reading(lock))
                                ->allocation);
      if (use.is_read && !storage.suspects(lock).empty()) suspects.add(storage.suspects(lock));
      touched += bytes(buffer) * (use.is_read && use.is_written ? 2 : 1);
    }
    return touched;
  }

  void fill_note(runtime::FaultNote& note, const std::shared_ptr<Program>& program) const {
    note.describe = [](const runtime::FaultNote& kept, const runtime::RawFault& record) {
      ir::FaultRecord fault = std::bit_cast<ir::FaultRecord>(record);
      fault.instance += kept.first_instance;
      return kernel_name(kept.file, kept.line) + " faulted " +
             describe_fault(*static_cast<const Program*>(kept.program.get()), fault, kept.domain,
                            kept.shapes);
    };
    note.program = program;
    note.file = file;
    note.line = line;
    note.domain = arguments.domain();
    note.shapes.clear();
    for (const core::Layout& layout : arguments.layouts()) note.shapes.push_back(layout.extents);
    note.first_instance = window == nullptr ? 0 : note.domain.count() / note.domain.of[0] * window->origin;
    if (window == nullptr) return;
    note.domain.of[0] = window->rows;
    for (std::size_t buffer = 0; buffer < uses.size(); ++buffer)
      if (uses[buffer].memory.has_halo()) note.shapes[buffer].of[0] = window->rows;
  }

  void enqueue(runtime::Queue& queue, const runtime::Queue::Lock& lock, const Dispatch& dispatch) {
    const Program& program = *dispatch.program;
    runtime::Executable& executable = *static_cast<runtime::Executable*>(program.built.get());
    runtime::FaultLog& faults = queue.faults(lock);
    const std::int64_t touched = bind_buffers(lock, program, executable);
    std::size_t index = program.buffers.size();
    if (!program.sites.empty())
      executable.set(index++, faults.records(queue.context_handle(), queue.handle()));
    runtime::Allocation scalars{nullptr, 0, 0};
    if (program.scalars_in_buffer) {
      scalars = runtime::constant_allocation(queue, dispatch.scalars);
      executable.set(index, scalars);
    } else if (!dispatch.scalars.empty()) {
      executable.set(index, dispatch.scalars);
    }

    const char* const name = counter == &Stats::copies  ? "copy"
                             : counter == &Stats::fills ? "fill"
                                                        : "kernel";
    executable.enqueue(queue, lock, {name, touched, file, line}, dispatch.groups, program.group_size);
    runtime::count(counter);
    if (dispatch.may_fault && !program.sites.empty()) {
      fill_note(faults.next_note(), dispatch.program);
      faults.take(queue.handle(), runtime::Queue::this_thread(), suspects);
    }
    for (const std::size_t buffer : program.buffers)
      if (uses[buffer].is_written)
        arguments.storage(buffer).written(lock, range(buffer), replaces(buffer), suspects);
  }

  void run(const Launch& launch) {
    runtime::Queue& queue = *launch.placement.queue;
    for (;;) {
      runtime::Queue::Lock lock = queue.lock();
      const Dispatch& dispatch = planner->dispatch(values(launch, queue.faults(lock).next_slot()));
      if (launch.slots != nullptr) *launch.slots = dispatch.slots;
      if (latest != dispatch.program) latest = dispatch.program;
      if (latest->built) return enqueue(queue, lock, dispatch);
      // Other threads may queue work during the build, and take the fault slot: so plan again after it.
      lock.unlock();
      latest->built = std::make_shared<runtime::Executable>(queue.context()->kernel(
          latest->source, latest->fast_math, Program::entry_point, {.file = file, .line = line}));
    }
  }

  void execute(const Launch& launch) {
    const std::lock_guard lock(mutex);
    const bool has_work = prepare(launch);
    if (launch.placement.start != 0)
      runtime::Timeline::active()->add_host({"trace", 0, file, line}, launch.placement.start);
    if (!has_work) return;
    const auto drop = [](Arguments* held) { held->drop_temporaries(); };
    const std::unique_ptr<Arguments, decltype(drop)> held(&arguments, drop);
    arguments.separate();
    run(launch);
    arguments.write_back();
  }
};

RILL_DECL KernelState::KernelState(const char* file, std::uint32_t line, std::int64_t Stats::*counter)
    : shared_(new Shared{file, line, counter}) {}

RILL_DECL KernelState::~KernelState() = default;

RILL_DECL void KernelState::execute(const Launch& launch) {
  if (!Instrumented::is_needed(launch)) return shared_->execute(launch);
  const Instrumented instrumented(launch, true);
  shared_->execute(instrumented.launch());
  instrumented.finish();
}

RILL_DECL std::string KernelState::source(const Launch& given) {
  const Instrumented instrumented(given, false);
  const Launch& launch = instrumented.launch();
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->prepare(launch)) return {};
  return shared_->planner->dispatch(shared_->values(launch)).program->source;
}

RILL_DECL std::string KernelState::last_source() {
  const std::lock_guard lock(shared_->mutex);
  return shared_->latest ? shared_->latest->source : std::string();
}

RILL_DECL std::string KernelState::explain(const Launch& given) {
  const Instrumented instrumented(given, false);
  const Launch& launch = instrumented.launch();
  const std::lock_guard lock(shared_->mutex);
  const std::string heading =
      kernel_name(shared_->file, shared_->line) + " on " + launch.placement.queue->traits().name + "\n";
  if (!shared_->prepare(launch)) return heading + "The domain is empty, so nothing runs.\n";
  shared_->planner->dispatch(shared_->values(launch));
  return heading + shared_->planner->explain();
}

} // namespace rill::launch
