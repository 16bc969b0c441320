#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace rill::core {

/// Of a number that is not negative by one that is positive.
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

/// The greatest power of two up to `wanted`, or 1.
constexpr std::int64_t power_below(std::int64_t wanted) {
  return static_cast<std::int64_t>(
      std::bit_floor(static_cast<std::uint64_t>(std::max<std::int64_t>(wanted, 1))));
}

/// The same within bounds.
constexpr std::int64_t power_within(std::int64_t wanted, std::int64_t lowest, std::int64_t highest) {
  return power_below(std::max(lowest, std::min(wanted, highest)));
}

} // namespace rill::core
