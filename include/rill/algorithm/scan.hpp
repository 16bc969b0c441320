#pragma once

#include <rill/algorithm/ordering/routines.hpp>
#include <rill/dsl/combine.hpp>
#include <rill/launch/scalar.hpp>

#include <source_location>
#include <type_traits>

namespace rill {

namespace ordering {

/// Exclusive if there is an initial value.
RILL_DECL launch::Elements scan(const launch::Source::Pointer& source, const untyped::Operator& op,
                                const launch::Source::Pointer& initial, const std::source_location& where);

template <class T, class Initial>
Scalar<T> initial_value(const Initial& initial) {
  if constexpr (launch::is_scalar<Initial> || std::is_same_v<Initial, T>)
    return Scalar<T>(initial);
  else if constexpr (dsl::is_vector<T> && std::is_arithmetic_v<Initial>)
    return types::spread<types::Item<T>, types::leaf_count<T>>(static_cast<types::Item<T>>(initial));
  else if constexpr (std::is_arithmetic_v<Initial>)
    return T(dsl::emit::convert_on_host<types::Item<T>>(initial));
  else
    return static_cast<T>(initial);
}

} // namespace ordering

/// Element i of the result is the fold of the elements up to and including i, in row-major order. `op` need
/// only be associative.
template <any_stream S, class Op = Sum>
[[nodiscard]] Buffer<typename ordering::Stored<S>::Type, S::rank>
inclusive_scan(const S& stream, Op op = {},
               const std::source_location& where = std::source_location::current()) {
  return Buffer<ElementOf<S>, S::rank>(
      ordering::scan(launch::source_of(stream), untyped::Operator::of<ElementOf<S>>(op), nullptr, where));
}

/// Element i of the result is the fold of `initial`, a host value or a Scalar, and the elements before i.
template <any_stream S, class Initial = ElementOf<S>, class Op = Sum>
[[nodiscard]] Buffer<typename ordering::Stored<S>::Type, S::rank>
exclusive_scan(const S& stream, const Initial& initial, Op op = {},
               const std::source_location& where = std::source_location::current()) {
  using T = ElementOf<S>;
  return Buffer<T, S::rank>(ordering::scan(launch::source_of(stream), untyped::Operator::of<T>(op),
                                           ordering::initial_value<T>(initial).source(), where));
}

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/scan.ipp>
#endif
