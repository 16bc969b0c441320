#pragma once

// Comparisons and common functions of whole streams. Each is a `map`.

#include <rill/launch/map.hpp>

#include <iosfwd>
#include <type_traits>

namespace rill {

namespace launch {

/// Streams, Scalars and host numbers, but not host numbers alone.
template <class... X>
concept liftable = (mappable<X> || ...) && ((mappable<X> || dsl::numeric_host<X>)&&...);

/// A stream must be among them, since `if (scalar < 1)` is a question for the host.
template <class... X>
concept stream_operands = liftable<X...> && (any_stream<X> || ...);

/// A Scalar that nothing reads stands in for a host number, which keeps the conversions of host numbers.
template <class X>
decltype(auto) input_for(const X& operand) {
  if constexpr (mappable<X>)
    return operand;
  else
    return Scalar<int>();
}

template <class X, class Element>
const auto& operand_for(const X& operand, const Element& element) {
  if constexpr (mappable<X>)
    return element;
  else
    return operand;
}

/// Like `map`, but host numbers may be among the operands.
template <class F, class... X>
auto lifted(F function, const X&... operands) {
  return rill::map(
      [&](const auto&... elements) { return function(launch::operand_for(operands, elements)...); },
      launch::input_for(operands)...);
}

} // namespace launch

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RILL_STREAM_TEST(op)                                                                                 \
  template <class A, class B>                                                                                \
    requires launch::stream_operands<A, B>                                                                   \
  [[nodiscard]] auto operator op(const A& a, const B& b) {                                                   \
    return launch::lifted([](const auto& x, const auto& y) { return x op y; }, a, b);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
RILL_STREAM_TEST(==)
RILL_STREAM_TEST(!=)
RILL_STREAM_TEST(<)
RILL_STREAM_TEST(<=)
RILL_STREAM_TEST(>)
RILL_STREAM_TEST(>=)
RILL_STREAM_TEST(&&)
RILL_STREAM_TEST(||)
#undef RILL_STREAM_TEST

template <any_stream S>
[[nodiscard]] auto operator!(const S& stream) {
  return rill::map([](const auto& x) { return !x; }, stream);
}

#define RILL_STREAM_FUNCTION(name)                                                                           \
  template <class... X>                                                                                      \
    requires launch::liftable<X...>                                                                          \
  [[nodiscard]] auto name(const X&... operands) {                                                            \
    return launch::lifted([](const auto&... x) { return rill::name(x...); }, operands...);                   \
  }
RILL_STREAM_FUNCTION(min)
RILL_STREAM_FUNCTION(max)
RILL_STREAM_FUNCTION(clamp)
RILL_STREAM_FUNCTION(select)
RILL_STREAM_FUNCTION(floor)
RILL_STREAM_FUNCTION(ceil)
RILL_STREAM_FUNCTION(round)
RILL_STREAM_FUNCTION(pow)
RILL_STREAM_FUNCTION(exp)
RILL_STREAM_FUNCTION(exp2)
RILL_STREAM_FUNCTION(log)
RILL_STREAM_FUNCTION(log2)
RILL_STREAM_FUNCTION(log10)
RILL_STREAM_FUNCTION(sin)
RILL_STREAM_FUNCTION(cos)
RILL_STREAM_FUNCTION(tan)
RILL_STREAM_FUNCTION(tanh)
RILL_STREAM_FUNCTION(atan2)
RILL_STREAM_FUNCTION(hypot)
RILL_STREAM_FUNCTION(isnan)
RILL_STREAM_FUNCTION(isfinite)
RILL_STREAM_FUNCTION(dot)
RILL_STREAM_FUNCTION(length)
RILL_STREAM_FUNCTION(real)
RILL_STREAM_FUNCTION(imag)
RILL_STREAM_FUNCTION(conj)
RILL_STREAM_FUNCTION(norm)
RILL_STREAM_FUNCTION(arg)
RILL_STREAM_FUNCTION(polar)
#undef RILL_STREAM_FUNCTION

// For operands of one type, std::min and std::max would beat the forms above.
template <launch::mappable S>
[[nodiscard]] auto min(const S& a, const S& b) {
  return rill::map(Min{}, a, b);
}
template <launch::mappable S>
[[nodiscard]] auto max(const S& a, const S& b) {
  return rill::map(Max{}, a, b);
}

template <class T, launch::mappable S>
[[nodiscard]] auto cast(const S& input) {
  return rill::map([](const auto& x) { return rill::cast<T>(x); }, input);
}
template <class T, launch::mappable S>
[[nodiscard]] auto saturate(const S& input) {
  return rill::map([](const auto& x) { return rill::saturate<T>(x); }, input);
}

/// Waits for the value, and prints it.
template <class Char, class Traits, dsl::numeric_host T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const Scalar<T>& scalar) {
  return out << scalar.get();
}

} // namespace rill
