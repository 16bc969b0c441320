#pragma once

#include "harness/suite.hpp"

#include <iosfwd>

namespace bench {

/// Prints, as Markdown, the times and ratios of the contenders that ran, and then every failure.
void print_table(std::ostream& out, const Suite& suite, bool is_cpu);

} // namespace bench
