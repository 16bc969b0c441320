#pragma once

#include "harness/problem.hpp"
#include "peers/host_kernels.hpp"

#include <memory>
#include <vector>

namespace bench {

/// Runs the problem on all cores through OpenMP, with the fastest of `forms` and of two schedules.
std::unique_ptr<Trial> host_trial(const Problem& problem, const std::vector<const HostKernels*>& forms);

/// Ends OpenMP's threads, which would otherwise spin while the next contender is timed.
void stop_openmp_threads();

} // namespace bench
