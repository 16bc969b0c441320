#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/fault.hpp>
#include <rill/ir/kernel.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace rill::launch {

/// What a kernel does with one buffer.
struct BufferUse {
  ir::Memory memory;
  bool is_read = false;
  bool is_written = false;
  /// Every instance writes all of its element, and none depends on what it held.
  bool is_overwritten = false;
  /// A Stream is read before the instance writes anything, unless an array in it has a run-time subscript.
  bool is_read_first = false;
};

/// The values of one launch.
struct LaunchValues {
  core::Extents domain;
  /// One for each buffer, in the order of the trace's memories.
  std::span<const core::Layout> layouts;
  /// The bits of each Op::Argument.
  std::span<const std::int64_t> arguments;
  /// A written buffer shares its allocation with another argument. That is allowed if they have no byte in
  /// common, or if the other is read first, has the same layout, and the written one is an Out or InOut.
  bool shares_memory = false;
  /// The index of the FaultRecord that this launch may write.
  std::int64_t fault_slot = 0;
};

/// One OpenCL program with one kernel, named `entry_point`. Its parameters are the allocations of `buffers`,
/// then the array of FaultRecords if `sites` is not empty, then the scalars unless they are empty.
struct Program {
  static constexpr const char* entry_point = "rill_kernel";

  std::string source;
  bool fast_math = false;
  /// Indices into the launch's buffers. One with no elements still needs an allocation of one element.
  std::vector<std::size_t> buffers;
  std::vector<ir::FaultSite> sites;
  /// All memories of the trace, for the messages of `sites`.
  std::vector<ir::Memory> memories;
  /// The scalars exceed the driver's limit for arguments, so they go in a buffer and not by value.
  bool scalars_in_buffer = false;
  /// Never changes, since a driver may compile again for each size.
  std::size_t group_size = 1;
  /// The driver's build of `source`, which the executor keeps here.
  std::shared_ptr<void> built;
};

/// A one-dimensional range of `groups * program->group_size` work-items.
struct Dispatch {
  std::shared_ptr<Program> program;
  std::size_t groups = 0;
  std::vector<std::byte> scalars;
  /// False if the host has proved that this launch cannot fault.
  bool may_fault = false;
  /// How many slots its carried variables fill.
  std::int64_t slots = 0;
};

/// Turns the traces of one kernel into programs for one target, and remembers them. Needs no device.
/// Calls on one planner must not overlap.
class Planner {
public:
  RILL_DECL explicit Planner(const core::Target& target);
  RILL_DECL ~Planner();
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;
  Planner(Planner&&) = delete;
  Planner& operator=(Planner&&) = delete;

  /// Makes `trace` the subject of the calls below, and gives its use of each buffer. Both stay valid until
  /// the next call. Throws TraceError or DeviceError if the target cannot run it.
  RILL_DECL std::span<const BufferUse> select(const ir::Kernel& trace);
  /// Throws ShapeError if the domain does not fit the kernel's Group, or a position or extent its type.
  RILL_DECL void check(const LaunchValues& values) const;
  /// For a domain that is not empty. The result is valid until the next call.
  RILL_DECL const Dispatch& dispatch(const LaunchValues& values);
  /// The plan of the last dispatch, and the checks that remain in it, in words.
  [[nodiscard]] RILL_DECL std::string explain() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/planner.ipp>
#endif
