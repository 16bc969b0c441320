#pragma once

#include "harness/suite.hpp"

#include <cstdint>
#include <string>

// A first launch can be timed once in a process, so each sample starts this program again.

namespace bench {

enum class Caches : std::uint8_t { Warm, Cold };

/// The first run of the contender `path` ("work/name") in a new process that has the device open.
MakeTrial first_launch(const std::string& path, Caches caches);

/// What the first launch of each work takes beyond the second, on the tuned plan against the plain one.
Suite build_times(const Suite& suite, Caches caches);

/// The new process's side: prints the times of the first two runs of `path`, and checks the result.
void report_first_launch(const Suite& suite, const std::string& path, Caches caches);

} // namespace bench
