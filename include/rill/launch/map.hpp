#pragma once

#include <rill/dsl/language.hpp>
#include <rill/dsl/routine.hpp>
#include <rill/launch/lazy.hpp>
#include <rill/launch/scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace rill {

namespace launch {

/// A stream or a Scalar.
template <class S>
concept mappable = any_stream<S> || is_scalar<std::remove_cvref_t<S>>;

/// What a stream or Scalar holds now, whatever is written later.
template <mappable S>
Source::Pointer kept_source(const S& input) {
  if constexpr (buffer_like<S>)
    return Source::memory(input.elements().snapshot(), types::description<ElementOf<S>>);
  else
    return input.source();
}

} // namespace launch

/// A lazy stream of `function(elements...)`. A Scalar among the inputs meets every element, and Scalars alone
/// give a Scalar. The function is traced now, so it keeps the values that its captures have now.
template <class F, launch::mappable... S>
  requires(sizeof...(S) > 0)
[[nodiscard]] auto map(F&& function, const S&... inputs) {
  constexpr std::size_t rank = std::max({S::rank...});
  static_assert(((S::rank == 0 || S::rank == rank) && ...),
                "rill: these streams differ in rank; make them agree with reshaped() and resized()");
  static_assert(
      std::is_invocable_v<F&, const Value<ElementOf<S>>&...>,
      "rill: map calls its function with one kernel value for each stream; declare each parameter as "
      "auto or Value<T>");
  static_assert(
      !std::is_void_v<std::invoke_result_t<F&, const Value<ElementOf<S>>&...>>,
      "rill: map's function must return the new element; use kernel(...) for one that only has effects");
  using T = dsl::Returned<F, ElementOf<S>...>;
  return std::conditional_t<rank == 0, Scalar<T>, Lazy<T, rank>>(
      launch::Fusion::map(dsl::Routine::of<T, ElementOf<S>...>(function), types::description<T>,
                          {launch::kept_source(inputs)...}));
}

} // namespace rill
