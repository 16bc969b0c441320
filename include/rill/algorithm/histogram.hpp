#pragma once

#include <rill/algorithm/ordering/bound.hpp>
#include <rill/launch/lazy.hpp>

#include <concepts>
#include <cstdint>
#include <source_location>
#include <type_traits>

namespace rill {

namespace ordering {
RILL_DECL launch::Elements count_bins(const launch::Source::Pointer& samples, Wide bins, const Bound& low,
                                      const Bound& high, const std::source_location& where);
} // namespace ordering

/// Counts the samples in each of `bins` equal parts of [low, high). Other samples and NaN are left out. The
/// bounds need not fit the samples' type, and for integers every edge is exact.
template <any_stream S, std::integral Count, std::convertible_to<double> Low,
          std::convertible_to<double> High>
[[nodiscard]] Buffer<std::uint64_t, 1>
histogram(const S& samples, Count bins, const Low& low, const High& high,
          const std::source_location& where = std::source_location::current()) {
  static_assert(
      types::scalar<ElementOf<S>> && element<ElementOf<S>>,
      "rill: a histogram counts single numbers; pass a field(...) view, or map the elements to one");
  return Buffer<std::uint64_t, 1>(ordering::count_bins(launch::source_of(samples), bins, ordering::Bound(low),
                                                       ordering::Bound(high), where));
}

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/histogram.ipp>
#endif
