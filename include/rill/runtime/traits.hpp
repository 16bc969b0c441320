#pragma once

#include <rill/core/config.hpp>
#include <rill/core/target.hpp>
#include <rill/runtime/opencl.hpp>

#include <array>
#include <cstdint>
#include <string>

namespace rill::runtime {

/// What a driver says of one device. Asking opens nothing.
struct Traits {
  RILL_DECL explicit Traits(cl_device_id device);

  [[nodiscard]] const core::Target& target(Plan plan) const {
    return targets[static_cast<std::size_t>(plan)];
  }

  cl_device_id id;
  std::string name;
  /// The platform's name and the driver's version.
  std::string driver;
  /// Everything besides source and options on which a program's binary may depend.
  std::string identity;
  bool is_cpu = false;
  bool is_gpu = false;
  bool rounds_division = false;
  /// The driver makes machine code only when a kernel first runs, and makes more when asked for a binary.
  bool compiles_at_launch = false;
  /// Kernels write CL_MEM_USE_HOST_PTR memory itself, so the host can read it once they have run.
  bool writes_host_memory = false;
  /// Kernels run on a pool of host threads, which the driver leaves to the scheduler.
  bool has_loose_threads = false;
  /// The driver still takes commands after its static destructors have run.
  bool outlives_statics = false;
  /// Oclgrind turns a vector of truth values into 255s in place of ones, in code that only the optimiser
  /// makes.
  bool breaks_optimised_code = false;
  std::int64_t memory_bytes = 0;
  std::int64_t max_buffer_bytes = 0;
  std::int64_t base_alignment = 0;
  /// Higher for a device that is likely to be faster.
  std::int64_t merit = 0;
  std::array<core::Target, 3> targets;
  /// For when no plan is asked for.
  core::Target usual_target;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/traits.ipp>
#endif
