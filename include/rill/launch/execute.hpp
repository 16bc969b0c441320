#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/kernel.hpp>
#include <rill/ir/window.hpp>
#include <rill/launch/region.hpp>
#include <rill/runtime/stats.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace rill::runtime {
class Queue;
} // namespace rill::runtime

namespace rill::launch {

/// Where a launch will run, which must be known before it is traced.
struct Placement {
  runtime::Queue* queue = nullptr;
  const core::Target* target = nullptr;
  /// When the tracing began, if there is a timeline.
  std::int64_t start = 0;
};

/// The device of `storage`, or this thread's default device if that is null, under this thread's plan.
RILL_DECL Placement place(const runtime::Storage* storage);

/// One launch of a kernel.
struct Launch {
  Placement placement;
  /// Traced for `placement.target`.
  const ir::Kernel* trace = nullptr;
  /// One for each buffer, in the order of the trace's memories.
  std::span<const Region> buffers{};
  /// The bits of each Op::Argument.
  std::span<const std::int64_t> arguments{};
  /// Rank 0 takes the domain from the buffers.
  core::Extents domain{};
  /// If not null, a launch that runs puts here how many slots its carried variables fill.
  std::int64_t* slots = nullptr;
  /// Null unless the launch is a piece of a larger one.
  const ir::Window* window = nullptr;
};

/// What the launches of one kernel share: its place in the user's source, and its programs for each device
/// and plan. Any number of threads may use it at once.
class KernelState {
public:
  /// `file` must outlive the launches, as the text of a std::source_location does. `stats()` counts each
  /// launch in `counter`.
  RILL_DECL KernelState(const char* file, std::uint32_t line,
                        std::int64_t Stats::*counter = &Stats::launches);
  RILL_DECL ~KernelState();
  KernelState(const KernelState&) = delete;
  KernelState& operator=(const KernelState&) = delete;
  KernelState(KernelState&&) = delete;
  KernelState& operator=(KernelState&&) = delete;

  /// Queues the launch. Throws ShapeError, TraceError or DeviceError before any buffer changes.
  RILL_DECL void execute(const Launch& launch);
  /// The OpenCL C that `execute` would run. Nothing is built or run.
  RILL_DECL std::string source(const Launch& given);
  /// The OpenCL C of the latest launch, or nothing if there was none.
  RILL_DECL std::string last_source();
  /// The plan that `execute` would follow and the checks that remain in it, in words.
  RILL_DECL std::string explain(const Launch& given);

private:
  struct Shared;
  std::unique_ptr<Shared> shared_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/execute.ipp>
#endif
