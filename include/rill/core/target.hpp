#pragma once

#include <cstdint>

namespace rill {

/// How kernels are mapped to a device. All plans follow the same rules and give the same results.
enum class Plan : std::uint8_t {
  Plain, ///< One instance for each work-item and no optimisation: the reference.
  Cpu,   ///< Few work-items, each running many instances in SIMD lanes.
  Gpu,   ///< Many work-items, each with a small tile of instances. Runs on any device.
};

namespace core {

/// All that the compiler knows of a device.
struct Target {
  Plan plan = Plan::Plain;
  /// Rill chose the plan, so a small first launch may start on a program that is quicker to build.
  bool may_start_untiled = false;
  bool is_cpu = true;
  bool has_double = true;
  bool has_atomics64 = true;
  /// Inline PTX builds, so warp instructions exist and running groups make progress.
  bool has_ptx = false;
  /// The driver has a vectoriser and fast vector math of its own, as Intel's CPU runtime does.
  bool vectorises_itself = false;
  /// The driver may repeat a load after a barrier in place of keeping its value, as PoCL 7 does.
  bool repeats_loads = false;
  /// One thread runs the work-items of a group in turn, as on PoCL.
  bool runs_items_in_turn = false;
  /// One instruction moves the chosen lanes of a vector together, as in AVX-512.
  bool packs_lanes = false;
  /// Floats in a native vector.
  int lanes = 1;
  int compute_units = 1;
  std::int64_t max_group_size = 256;
  std::int64_t shared_bytes = 32768;
  std::int64_t cache_bytes = 0;
  std::int64_t argument_bytes = 1024;

  friend bool operator==(const Target&, const Target&) = default;
};

/// Instances in a sub-group, where `Target::has_ptx` holds.
inline constexpr int warp_size = 32;

} // namespace core
} // namespace rill
