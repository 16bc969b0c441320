#pragma once

#include "harness/problem.hpp"

#include <array>
#include <cstddef>
#include <vector>

namespace bench {

/// Extents of a group, innermost first.
using GroupShape = std::array<std::size_t, 2>;

/// The few good group shapes that a user of OpenCL or CUDA would try.
inline std::vector<GroupShape> group_shapes(const Problem& problem, bool is_cpu) {
  if (problem.group[0] != 0) return {problem.group};
  if (const std::size_t cols = static_cast<std::size_t>(problem.domain.back());
      problem.domain.size() > 1 && cols < 16)
    return {{cols, 32}, {cols, 64}, {1, 256}};
  if (problem.domain.size() > 1) return {{256, 1}, {64, 4}, {32, 8}, {16, 16}};
  if (is_cpu) return {{256, 1}, {64, 1}, {1024, 1}, {4096, 1}};
  return {{256, 1}, {128, 1}, {512, 1}};
}

inline std::size_t groups_over(int extent, std::size_t group) {
  return (static_cast<std::size_t>(extent) + group - 1) / group;
}

} // namespace bench
