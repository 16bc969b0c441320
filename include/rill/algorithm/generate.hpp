#pragma once

// Lazy streams that follow from positions.

#include <rill/core/shape.hpp>
#include <rill/launch/map.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill {

/// 0, 1, ..., length - 1, of the length's type.
template <std::integral T>
[[nodiscard]] Lazy<T, 1> iota(T length) {
  return Lazy<T, 1>(launch::Source::index(Shape<1>(length).extents(), types::description<T>));
}

/// `length` evenly spaced values, of which the first is exactly `low` and the last exactly `high`. They are
/// `double` if a bound is, else `float`.
template <class Low, class High, std::integral Length>
  requires std::is_arithmetic_v<Low> && std::is_arithmetic_v<High>
[[nodiscard]] auto linspace(Low low, High high, Length length) {
  using T = std::common_type_t<float, Low, High>;
  const std::int64_t last = static_cast<std::int64_t>(length) - 1;
  const double steps = last > 0 ? static_cast<double>(last) : 1;
  const T step = static_cast<T>(static_cast<double>(high) / steps - static_cast<double>(low) / steps);
  const auto with_index = [&]<class I>(I count) {
    // Counting from the nearer end makes both ends exact.
    const auto at = [&](const Value<I>& i) {
      const Value<I> from_end = i - static_cast<I>(last);
      const Value<bool> is_early = i <= -from_end;
      return fma(cast<T>(select(is_early, i, from_end)), Value<T>(step),
                 select(is_early, Value<T>(static_cast<T>(low)), Value<T>(static_cast<T>(high))));
    };
    return rill::map(at, rill::iota(count));
  };
  return launch::index_type(last) == core::Type::I32 && last >= -1 ? with_index(static_cast<int>(length))
                                                                   : with_index(last + 1);
}

/// The stream stretched or thinned to another shape of its rank. Position `i` reads the source's position
/// floor(i * source extent / new extent), so an extent of 1 broadcasts.
template <any_stream S, std::size_t N>
[[nodiscard]] Lazy<ElementOf<S>, N> resized(const S& stream, const Shape<N>& shape) {
  static_assert(S::rank == N, "rill: resized keeps the rank; first add extents of 1 with reshaped()");
  return Lazy<ElementOf<S>, N>(launch::Fusion::resized(launch::kept_source(stream), shape.extents()));
}

} // namespace rill
