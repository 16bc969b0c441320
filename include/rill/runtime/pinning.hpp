#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/opencl.hpp>
#include <rill/runtime/traits.hpp>

namespace rill::runtime {

/// Gives each of PoCL's threads a processor of its own, if there are as many as the process may use. In a
/// virtual machine Linux often wakes two on one processor and leaves another idle for milliseconds. PoCL's
/// own POCL_AFFINITY ignores the limits that a process was given; if it is set, nothing is done here.
RILL_DECL void pin_driver_threads(cl_context context, const Traits& traits);

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/pinning.ipp>
#endif
