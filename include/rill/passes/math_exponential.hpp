#pragma once

// Logarithms and powers of floats and doubles, and the functions of floats that build on the exponential.
// Each polynomial is a weighted minimax fit over its reduced range.

#include <rill/passes/math_terms.hpp>

#include <cmath>
#include <numbers>

namespace rill::passes::math {

inline Pair log_of_two(const Term& model) { return split(model, std::numbers::ln2, 0x1.abc9e3b39803fp-56); }

/// fraction * 2^exponent, where the fraction is near 1.
struct Scaled {
  Term fraction;
  Term exponent;

  /// In two steps, so that the result may overflow or be denormal.
  [[nodiscard]] Term value() const {
    const auto power = [&](const Term& k) {
      return float_of((k << fraction_bits(k)) + bits_like(fraction, 1));
    };
    const Term half = exponent >> 1;
    return fraction * power(half) * power(exponent - half);
  }
};

/// e^(x + low), for a result not far outside the type's range. `low` may be the number 0.
inline Scaled scaled_exponential(const Term& x, const Term& low = 0) {
  const Term shifted = fused(x, std::numbers::log2e, rounder(x));
  const Term minus_n = rounder(x) - shifted;
  Term r = fused(minus_n, log_of_two(x).low, fused(minus_n, log_of_two(x).high, x));
  if (low.out != nullptr) r = r + low;
  const Term fraction =
      x.is_single() ? polynomial(r, {1, 1, 0.49999994, 0.166665196, 0.04166824, 0.00836885069, 0.00138236012})
                    : polynomial(r, {1, 1, 0.5000000000000011, 0.16666666666666416, 0.04166666666652591,
                                     0.008333333333491335, 0.0013888888944812569, 0.00019841269515545528,
                                     2.4801491808819972e-05, 2.7557576301174413e-06, 2.763073044751886e-07,
                                     2.5003923329925248e-08});
  return {fraction, bits_of(shifted) - bits_like(x, rounder(x))};
}

inline Term exponential(const Term& x, const Term& low) {
  // Underflow is slow on many CPUs, so a result of zero is not computed.
  const Term vanishes = x < (x.is_single() ? -104.3 : -745.5);
  const Term inside = choose(vanishes, 0, at_most(x, x.is_single() ? 89 : 710));
  return choose(vanishes, 0, scaled_exponential(inside, low).value());
}

/// (1 + offset) * 2^exponent, with 1 + offset between the roots of 1/2 and 2. The offset is always finite;
/// for an argument that is not positive and finite, the exponent is the whole logarithm.
struct Reduced {
  Term offset;
  Term exponent;
  Term is_ordinary;
};

inline Reduced reduce_logarithm(const Term& x) {
  const int width = fraction_bits(x);
  const Term is_denormal = x < (x.is_single() ? 0x1p-126 : 0x1p-1022);
  const Term bits = bits_of(choose(is_denormal, x * std::ldexp(1.0, width), x));
  const Term k = (bits - bits_like(x, std::numbers::sqrt2 / 2)) >> width;
  const Term shifted = float_of(k + bits_like(x, rounder(x))) - rounder(x);
  const Term is_ordinary = (0 < x) & (x < HUGE_VAL);
  const Term special = choose(equal(x, 0), -HUGE_VAL, choose(x < 0, std::nan(""), x));
  return {float_of(bits - (k << width)) - 1,
          choose(is_ordinary, choose(is_denormal, shifted - width, shifted), special), is_ordinary};
}

inline Term binary_logarithm(const Term& x) {
  const auto [f, exponent, is_ordinary] = reduce_logarithm(x);
  // log(1 + f) - f
  Term rest = 0;
  if (x.is_single()) {
    rest = f * f *
           polynomial(f, {-0.499999881, 0.333333135, -0.250015914, 0.200027615, -0.16609624, 0.14167209,
                          -0.132234558, 0.129876062, -0.0776985958});
  } else {
    const Term s = f / (f + 2);
    rest = s * fused(s * s,
                     polynomial(s * s, {0.6666666666666735, 0.399999999994104, 0.28571428743282834,
                                        0.2222219848430211, 0.1818356886985486, 0.1531393501913447,
                                        0.14797106304678134}),
                     -f);
  }
  return exponent + fused(f, std::numbers::log2e, rest * std::numbers::log2e);
}

/// exp(y * log(x)), which is OpenCL's powr. The logarithm needs about ten more bits than the type has.
inline Term positive_power(const Term& x, const Term& y) {
  const auto [f, exponent, is_ordinary] = reduce_logarithm(x);
  // log(1 + f) = 2 s + 2/3 s^3 + ..., where s = f / (2 + f).
  const Pair divisor = exact_sum(2, f);
  const Term inverse = 1 / divisor.high;
  const Term s = f * inverse;
  const Term s_low = fused(-s, divisor.low, fused(-s, divisor.high, f)) * inverse;
  const Pair square = exact_product(s, s);
  const Pair cube = exact_product(s, square.high);
  const Pair factor = split(x, 2.0 / 3, 0x1.5555555555555p-55);
  const Pair second = exact_product(cube.high, factor.high);
  const Term series =
      x.is_single() ? polynomial(square.high, {0.400001526, 0.285471112, 0.234188557})
                    : polynomial(square.high, {0.4000000000000226, 0.2857142857009734, 0.22222222520281784,
                                               0.1818178433760552, 0.15386758651058535, 0.1325678722416695,
                                               0.13196614516737});
  Term low = fused(fused(s, square.low, cube.low), factor.high, second.low);
  low = fused(s_low, fused(square.high, 2, 2), low);
  low = fused(cube.high, fused(square.high, series, factor.low), low);

  const Pair step = log_of_two(x);
  const Pair whole = exact_product(exponent, step.high);
  const Pair near = exact_sum(s + s, second.high);
  const Pair far = exact_sum(whole.high, near.high);
  const Pair log = exact_sum(far.high, low + near.low + far.low + fused(exponent, step.low, whole.low));
  const Pair product = exact_product(choose(is_ordinary, log.high, exponent), y);
  const Term is_moderate = magnitude(product.high) < (x.is_single() ? 110 : 750);
  return exponential(product.high, choose(is_moderate, fused(log.low, y, product.low), 0));
}

inline Term power(const Term& x, const Term& y) {
  const auto is_whole = [](const Term& a) { return equal(a.made(a.out->call(ir::Builtin::trunc, a.id)), a); };
  const Term size = magnitude(x);
  const Term is_one = equal(y, 0) | equal(x, 1) | (equal(size, 1) & is_whole(y));
  const Term result = choose(is_one, 1, positive_power(size, y));
  const Term has_no_value = (x < 0) & (-HUGE_VAL < x);
  return choose(is_whole(y), choose(is_whole(y * 0.5), result, flipped(result, bits_of(x))),
                choose(has_no_value, std::nan(""), result));
}

inline Term error_function(const Term& x) {
  const Term a = at_most(magnitude(x), 4);
  const Term near = fused(a,
                          polynomial(a * a, {0.128379121, -0.376123399, 0.112803191, -0.0267155413,
                                             0.00492258929, -0.000565206574}),
                          a);
  const Term log_of_rest = polynomial(
      a, {-0.00405424787, -1.11245108, -0.661554217, -0.0837276801, 0.0131099932, -0.000928575057});
  return flipped(choose(a < 1, near, 1 - scaled_exponential(log_of_rest).value()), bits_of(x));
}

inline Term complementary_error_function(const Term& x) {
  const Term vanishes = 10.1 < magnitude(x);
  const Term a = choose(vanishes, 0, magnitude(x));
  const Term t = 2 / (a + 2);
  const Pair square = exact_product(-a, a);
  Scaled gauss = scaled_exponential(square.high, square.low);
  gauss.fraction =
      gauss.fraction * t *
      polynomial(a * t * 0.5, {1, -1.25675571, 0.486377656, 0.213171795, -0.109019488, -0.0563057624,
                               -0.083413735, 0.111750402, -0.0111342603, -0.0126058822});
  const Term tail = choose(vanishes, 0, gauss.value());
  return choose(x < 0, 2 - tail, tail);
}

inline Term hyperbolic_tangent(const Term& x) {
  const Term a = at_most(magnitude(x), 10);
  const Term near = fused(
      a, a * a * polynomial(a * a, {-0.333332986, 0.133319423, -0.0537854843, 0.02080171, -0.00590190478}),
      a);
  return flipped(choose(a < 0.6, near, 1 - 2 / (scaled_exponential(a + a).value() + 1)), bits_of(x));
}

} // namespace rill::passes::math
