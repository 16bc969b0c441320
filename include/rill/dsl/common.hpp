#pragma once

// OpenCL's common functions.

#include <rill/dsl/operators.hpp>

#include <numbers>
#include <type_traits>

namespace rill::dsl {

using Minimum = Primitive<ir::Op::Min, Unpromoted>;
using Maximum = Primitive<ir::Op::Max, Unpromoted>;

struct Clamped : Pointwise<Clamped, Unpromoted> {
  template <class Result>
  static constexpr bool keeps_width = true;

  template <class S>
  static Value<S> each(const Value<S>& x, const Value<S>& low, const Value<S>& high) {
    return Minimum::each(Maximum::each(x, low), high);
  }
};

struct Absolute : Pointwise<Absolute, Unpromoted> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    return std::is_unsigned_v<S> ? x : Primitive<ir::Op::Abs, Unpromoted>::each(x);
  }
};
using AnyAbsolute = OrComplex<Absolute, ComplexOperation<ir::Op::Abs>>;

struct Sign : Pointwise<Sign, Unpromoted> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    return select(x > S{0}, S{1}, select(x < S{0}, Value<S>(-1), select(x == S{0}, x, S{0})));
  }
};

struct Mix : Pointwise<Mix, Real> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& t) {
    return (b - a) * t + a;
  }
};

struct Lerp : Pointwise<Lerp, Real> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& t) {
    return t * b + (a - t * a);
  }
};

struct Step : Pointwise<Step, Real> {
  template <class S>
  static Value<S> each(const Value<S>& edge, const Value<S>& x) {
    return select(x < edge, 0.0F, 1.0F);
  }
};

struct SmoothStep : Pointwise<SmoothStep, Real> {
  template <class S>
  static Value<S> each(const Value<S>& low, const Value<S>& high, const Value<S>& x) {
    const Value<S> t = Clamped::each<S>((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
  }
};

template <bool ToDegrees>
struct Angle : Pointwise<Angle<ToDegrees>, Real> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    return x * (ToDegrees ? 180 / std::numbers::pi : std::numbers::pi / 180);
  }
};

} // namespace rill::dsl

namespace rill {

/// `min` and `max` skip a NaN, so `clamp` turns one into its lower bound.
RILL_DSL_BINARY(min, dsl::Minimum)
RILL_DSL_BINARY(max, dsl::Maximum)
RILL_DSL_TERNARY(clamp, dsl::Clamped)
/// Keeps its operand's type, so the least signed integer stays as it is.
RILL_DSL_UNARY(abs, dsl::AnyAbsolute)
RILL_DSL_UNARY(sign, dsl::Sign)
RILL_DSL_TERNARY(mix, dsl::Mix)
/// Like `mix`, but exact at both ends.
RILL_DSL_TERNARY(lerp, dsl::Lerp)
RILL_DSL_BINARY(step, dsl::Step)
RILL_DSL_TERNARY(smoothstep, dsl::SmoothStep)
RILL_DSL_UNARY(degrees, dsl::Angle<true>)
RILL_DSL_UNARY(radians, dsl::Angle<false>)

// For const operands of one type, std::min, std::max and std::clamp would beat the forms above.
template <class X>
  requires dsl::numeric_operand<X>
[[nodiscard]] auto min(const X& a, const X& b) {
  return dsl::Express<dsl::Minimum, const X&, const X&>(a, b);
}
template <class X>
  requires dsl::numeric_operand<X>
[[nodiscard]] auto max(const X& a, const X& b) {
  return dsl::Express<dsl::Maximum, const X&, const X&>(a, b);
}
template <class X>
  requires dsl::numeric_operand<X>
[[nodiscard]] auto clamp(const X& x, const X& low, const X& high) {
  return dsl::Express<dsl::Clamped, const X&, const X&, const X&>(x, low, high);
}

} // namespace rill
