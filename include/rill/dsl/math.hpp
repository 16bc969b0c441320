#pragma once

// OpenCL's math functions. An integer operand counts as a `float`.

#include <rill/dsl/common.hpp>
#include <rill/dsl/complex.hpp>
#include <rill/dsl/relational.hpp>

#include <limits>
#include <type_traits>

namespace rill::dsl {

using Exp = OrComplex<Call<ir::Builtin::exp>, ComplexExp>;
using Log = OrComplex<Call<ir::Builtin::log>, ComplexLog>;
using Sqrt = OrComplex<Call<ir::Builtin::sqrt>, ComplexSqrt>;
template <ir::Op Op>
using RealOperation = Primitive<Op, Real>;

/// A built-in whose second operand is an integer.
template <ir::Builtin Name>
struct CallWithInteger : Counted<CallWithInteger<Name>, Real> {
  template <class S, class I>
  static Value<S> each(const Value<S>& x, const Value<I>& n) {
    return Call<Name>::each(x, Saturate<int>::lower(n));
  }
};

struct PositiveDifference : Pointwise<PositiveDifference, Real> {
  template <class S>
  static Value<S> each(const Value<S>& x, const Value<S>& y) {
    return select(x <= y, 0, x - y);
  }
};

template <ir::Op Op>
struct ByMagnitude : Pointwise<ByMagnitude<Op>, Real> {
  template <class S>
  static Value<S> each(const Value<S>& x, const Value<S>& y) {
    const Value<S> a = Magnitude::each(x);
    const Value<S> b = Magnitude::each(y);
    return select(a < b, Op == ir::Op::Min ? x : y,
                  select(b < a, Op == ir::Op::Min ? y : x, RealOperation<Op>::each(x, y)));
  }
};

struct Fraction : Pointwise<Fraction, Real> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    // A tiny negative x would round to 1.
    constexpr S below_one = 1 - std::numeric_limits<S>::epsilon() / 2;
    const Value<S> rest = x - Call<ir::Builtin::floor>::each(x);
    const Value<S> zero = Call<ir::Builtin::copysign>::each(Value<S>(), x);
    return select((x == 0) | IsInf::each(x), zero, select(rest > below_one, below_one, rest));
  }
};

struct QuietNan : Pointwise<QuietNan, Integer> {
  template <class I>
  static auto each(const Value<I>& code) {
    using S = std::conditional_t<sizeof(I) == 8, double, float>;
    return BitCast<S>::lower(
        Value<BitsOf<I>>(code | std::bit_cast<BitsOf<I>>(std::numeric_limits<S>::quiet_NaN())));
  }
};

struct Reciprocal : Pointwise<Reciprocal, Real> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    return 1 / x;
  }
};

} // namespace rill::dsl

namespace rill {

RILL_DSL_UNARY(acos, dsl::Call<ir::Builtin::acos>)
RILL_DSL_UNARY(acosh, dsl::Call<ir::Builtin::acosh>)
RILL_DSL_UNARY(acospi, dsl::Call<ir::Builtin::acospi>)
RILL_DSL_UNARY(asin, dsl::Call<ir::Builtin::asin>)
RILL_DSL_UNARY(asinh, dsl::Call<ir::Builtin::asinh>)
RILL_DSL_UNARY(asinpi, dsl::Call<ir::Builtin::asinpi>)
RILL_DSL_UNARY(atan, dsl::Call<ir::Builtin::atan>)
RILL_DSL_UNARY(atanh, dsl::Call<ir::Builtin::atanh>)
RILL_DSL_UNARY(atanpi, dsl::Call<ir::Builtin::atanpi>)
RILL_DSL_UNARY(cbrt, dsl::Call<ir::Builtin::cbrt>)
RILL_DSL_UNARY(ceil, dsl::Call<ir::Builtin::ceil>)
RILL_DSL_UNARY(cos, dsl::Call<ir::Builtin::cos>)
RILL_DSL_UNARY(cosh, dsl::Call<ir::Builtin::cosh>)
RILL_DSL_UNARY(cospi, dsl::Call<ir::Builtin::cospi>)
RILL_DSL_UNARY(erf, dsl::Call<ir::Builtin::erf>)
RILL_DSL_UNARY(erfc, dsl::Call<ir::Builtin::erfc>)
RILL_DSL_UNARY(exp2, dsl::Call<ir::Builtin::exp2>)
RILL_DSL_UNARY(exp10, dsl::Call<ir::Builtin::exp10>)
RILL_DSL_UNARY(expm1, dsl::Call<ir::Builtin::expm1>)
RILL_DSL_UNARY(floor, dsl::Call<ir::Builtin::floor>)
RILL_DSL_UNARY(ilogb, dsl::Call<ir::Builtin::ilogb>)
RILL_DSL_UNARY(lgamma, dsl::Call<ir::Builtin::lgamma>)
RILL_DSL_UNARY(log2, dsl::Call<ir::Builtin::log2>)
RILL_DSL_UNARY(log10, dsl::Call<ir::Builtin::log10>)
RILL_DSL_UNARY(log1p, dsl::Call<ir::Builtin::log1p>)
RILL_DSL_UNARY(logb, dsl::Call<ir::Builtin::logb>)
RILL_DSL_UNARY(rint, dsl::Call<ir::Builtin::rint>)
RILL_DSL_UNARY(round, dsl::Call<ir::Builtin::round>)
RILL_DSL_UNARY(rsqrt, dsl::Call<ir::Builtin::rsqrt>)
RILL_DSL_UNARY(sin, dsl::Call<ir::Builtin::sin>)
RILL_DSL_UNARY(sinh, dsl::Call<ir::Builtin::sinh>)
RILL_DSL_UNARY(sinpi, dsl::Call<ir::Builtin::sinpi>)
RILL_DSL_UNARY(tan, dsl::Call<ir::Builtin::tan>)
RILL_DSL_UNARY(tanh, dsl::Call<ir::Builtin::tanh>)
RILL_DSL_UNARY(tanpi, dsl::Call<ir::Builtin::tanpi>)
RILL_DSL_UNARY(tgamma, dsl::Call<ir::Builtin::tgamma>)
RILL_DSL_UNARY(trunc, dsl::Call<ir::Builtin::trunc>)
RILL_DSL_BINARY(atan2, dsl::Call<ir::Builtin::atan2>)
RILL_DSL_BINARY(atan2pi, dsl::Call<ir::Builtin::atan2pi>)
RILL_DSL_BINARY(copysign, dsl::Call<ir::Builtin::copysign>)
RILL_DSL_BINARY(fmod, dsl::Call<ir::Builtin::fmod>)
RILL_DSL_BINARY(hypot, dsl::Call<ir::Builtin::hypot>)
RILL_DSL_BINARY(nextafter, dsl::Call<ir::Builtin::nextafter>)
RILL_DSL_BINARY(pow, dsl::Call<ir::Builtin::pow>)
RILL_DSL_BINARY(powr, dsl::Call<ir::Builtin::powr>)
RILL_DSL_BINARY(remainder, dsl::Call<ir::Builtin::remainder>)
RILL_DSL_UNARY(exp, dsl::Exp)
RILL_DSL_UNARY(log, dsl::Log)
RILL_DSL_UNARY(sqrt, dsl::Sqrt)
RILL_DSL_UNARY(fabs, dsl::Magnitude)
RILL_DSL_BINARY(fmin, dsl::RealOperation<ir::Op::Min>)
RILL_DSL_BINARY(fmax, dsl::RealOperation<ir::Op::Max>)
RILL_DSL_TERNARY(fma, dsl::RealOperation<ir::Op::Fma>)
RILL_DSL_TERNARY(mad, dsl::RealOperation<ir::Op::Fma>)
RILL_DSL_BINARY(ldexp, dsl::CallWithInteger<ir::Builtin::ldexp>)
RILL_DSL_BINARY(pown, dsl::CallWithInteger<ir::Builtin::pown>)
RILL_DSL_BINARY(rootn, dsl::CallWithInteger<ir::Builtin::rootn>)
RILL_DSL_BINARY(fdim, dsl::PositiveDifference)
RILL_DSL_BINARY(minmag, dsl::ByMagnitude<ir::Op::Min>)
RILL_DSL_BINARY(maxmag, dsl::ByMagnitude<ir::Op::Max>)
/// `x - floor(x)`, but always below 1.
RILL_DSL_UNARY(fract, dsl::Fraction)
RILL_DSL_UNARY(frac, dsl::Fraction)
RILL_DSL_UNARY(nan, dsl::QuietNan)

// OpenCL allows these to be rough. Here they are the accurate functions, which `fast_math` may replace.
#define RILL_DSL_ROUGH(form, name, F) form(half_##name, F) form(native_##name, F)
RILL_DSL_ROUGH(RILL_DSL_UNARY, cos, dsl::Call<ir::Builtin::cos>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, exp, dsl::Call<ir::Builtin::exp>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, exp2, dsl::Call<ir::Builtin::exp2>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, exp10, dsl::Call<ir::Builtin::exp10>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, log, dsl::Call<ir::Builtin::log>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, log2, dsl::Call<ir::Builtin::log2>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, log10, dsl::Call<ir::Builtin::log10>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, rsqrt, dsl::Call<ir::Builtin::rsqrt>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, sin, dsl::Call<ir::Builtin::sin>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, sqrt, dsl::Call<ir::Builtin::sqrt>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, tan, dsl::Call<ir::Builtin::tan>)
RILL_DSL_ROUGH(RILL_DSL_UNARY, recip, dsl::Reciprocal)
RILL_DSL_ROUGH(RILL_DSL_BINARY, powr, dsl::Call<ir::Builtin::powr>)
RILL_DSL_ROUGH(RILL_DSL_BINARY, divide, dsl::RealOperation<ir::Op::Div>)
#undef RILL_DSL_ROUGH

} // namespace rill
