#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>

namespace rill::ordering {

/// Holds every 64-bit integer, signed or not, and their differences.
__extension__ using Wide = __int128;

/// One end of a histogram's range, with no digit lost.
struct Bound {
  template <class Number>
  explicit Bound(const Number& number) : real(static_cast<double>(number)) {
    if constexpr (std::is_integral_v<Number>)
      whole = number;
    else if (std::abs(real) < far && real == std::floor(real))
      whole = static_cast<Wide>(real);
  }

  /// The least integer that is not below it, or one far outside any sample's range.
  [[nodiscard]] Wide ceiling() const {
    return whole.value_or(static_cast<Wide>(std::ceil(std::clamp(real, -far, far))));
  }

  static constexpr double far = 0x1p66;

  double real;
  std::optional<Wide> whole;
};

} // namespace rill::ordering
