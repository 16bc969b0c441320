#pragma once

// OpenCL's math functions with a second result. It goes to anything that can be assigned, or to a pointer to
// one: `sincos(x, c)` or `sincos(x, &c)`.

#include <rill/dsl/math.hpp>

#include <type_traits>

namespace rill {

namespace dsl {

template <class X>
concept destination = operand<X> || operand<std::remove_pointer_t<std::remove_cvref_t<X>>>;

template <class... X>
using RealValue = Value<typename Lanes<Real::Type<X...>, X...>::Type>;

namespace emit {

template <class First, class Destination, class Second>
Effect<TypeOf<First>> give_both(const First& first, Destination&& destination, const Second& second) {
  const Value<TypeOf<First>> result = first;
  if constexpr (operand<Destination>)
    static_cast<Destination&&>(destination) = second;
  else
    *destination = second;
  return result;
}

} // namespace emit
} // namespace dsl

template <dsl::numeric_operand X, dsl::destination Cosine>
auto sincos(const X& x, Cosine&& cosine) {
  const dsl::RealValue<X> angle = x;
  return dsl::emit::give_both(sin(angle), static_cast<Cosine&&>(cosine), cos(angle));
}

template <dsl::numeric_operand X, dsl::destination Whole>
auto fract(const X& x, Whole&& whole) {
  const dsl::RealValue<X> value = x;
  return dsl::emit::give_both(fract(value), static_cast<Whole&&>(whole), floor(value));
}

template <dsl::numeric_operand X, dsl::destination Whole>
auto modf(const X& x, Whole&& whole) {
  const dsl::RealValue<X> value = x;
  const dsl::RealValue<X> truncated = trunc(value);
  return dsl::emit::give_both(copysign(select(isinf(value), 0, value - truncated), value),
                              static_cast<Whole&&>(whole), truncated);
}

template <dsl::numeric_operand X, dsl::destination Exponent>
auto frexp(const X& x, Exponent&& exponent) {
  const dsl::RealValue<X> value = x;
  const Value power = select(isfinite(value) & (value != 0), ilogb(value) + 1, 0);
  return dsl::emit::give_both(ldexp(value, -power), static_cast<Exponent&&>(exponent), power);
}

template <dsl::numeric_operand X, dsl::destination Sign>
auto lgamma_r(const X& x, Sign&& sign) {
  const dsl::RealValue<X> value = x;
  const dsl::RealValue<X> below = floor(value);
  // Gamma is negative between an odd negative integer and the next one, and at -0.
  const Value is_negative = signbit(value) & ((value == 0) | ((below < value) & (fract(below * 0.5F) != 0)));
  return dsl::emit::give_both(lgamma(value), static_cast<Sign&&>(sign), select(is_negative, -1, 1));
}

/// The quotient keeps its sign and its low seven bits.
template <class X, class Y, dsl::destination Quotient>
  requires dsl::numeric_operand<X> || dsl::numeric_operand<Y>
auto remquo(const X& x, const Y& y, Quotient&& quotient) {
  using Real = dsl::RealValue<X, Y>;
  const Real dividend = x;
  const Real divisor = y;
  const Real unit = fabs(divisor);
  const Real reduced = fmod(fabs(dividend), 128 * unit);
  const Value count = cast<int>(rint(reduced / unit - remainder(reduced, unit) / unit)) & 127;
  return dsl::emit::give_both(remainder(dividend, divisor), static_cast<Quotient&&>(quotient),
                              select(signbit(dividend) ^ signbit(divisor), -count, count));
}

} // namespace rill
