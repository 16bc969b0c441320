#pragma once

// Sine, cosine and tangent of floats and doubles, and the arc tangent of floats.

#include <rill/passes/math_terms.hpp>

#include <cmath>
#include <numbers>

namespace rill::passes::math {

/// `function` is sin, cos or tan. The three share most of their nodes.
inline Term circular(ir::Builtin function, const Term& x) {
  const Term a = magnitude(x);
  const Term shifted = fused(a, 2 / std::numbers::pi, rounder(x));
  const Term minus_quarters = rounder(x) - shifted;
  const Pair quarter = split(x, std::numbers::pi / 2, 0x1.1a62633145c07p-54);
  const double last_part =
      x.is_single() ? quarter.low.number - x.rounded(quarter.low.number) : -0x1.f1976b7ed8fbcp-110;
  const Term r = fused(minus_quarters, last_part,
                       fused(minus_quarters, quarter.low, fused(minus_quarters, quarter.high, a)));
  const Term z = r * r;
  const Term sine = fused(
      r * z,
      x.is_single() ? polynomial(z, {-0.166666538, 0.00833211001, -0.000195085377})
                    : polynomial(z, {-0.16666666666666632, 0.008333333333322488, -0.00019841269829855117,
                                     2.755731370569038e-06, -2.5050759983424237e-08, 1.5896891513898299e-10}),
      r);
  const Term cosine =
      x.is_single()
          ? polynomial(z, {1, -0.5, 0.0416666456, -0.0013887299, 2.44302646e-05})
          : polynomial(z, {1, -0.5, 0.041666666666666595, -0.0013888888888873348, 2.480158728900856e-05,
                           -2.7557314219396275e-07, 2.0875705766128945e-09, -1.135877040922339e-11});

  const Term quadrant = bits_of(shifted);
  const Term is_even = equal(quadrant & 1, 0);
  const int top = core::bits_of(x.type()) - 1;
  const Term result = function == ir::Builtin::sin
                          ? flipped(choose(is_even, sine, cosine), (quadrant << (top - 1)) ^ bits_of(x))
                      : function == ir::Builtin::cos
                          ? flipped(choose(is_even, cosine, sine), (quadrant + 1) << (top - 1))
                          : flipped(choose(is_even, sine, cosine) / choose(is_even, cosine, sine),
                                    (quadrant << top) ^ bits_of(x));

  // Beyond this, three parts of pi are too few.
  Emitter& out = *x.out;
  const Id kept = out.variable(result.id);
  out.begin_if(((x.is_single() ? 0x1p17 : 0x1p30) < a).id, flag::unlikely);
  out.set(kept, out.call(function, x.id));
  out.end();
  return x.made(out.get(kept));
}

/// The angle in the first quadrant whose tangent is `ratio`, or its inverse. The ratio is at most 1.
inline Term first_angle(const Term& ratio, const Term& is_inverse) {
  const Term z = ratio * ratio;
  const Term angle = fused(ratio * z,
                           polynomial(z, {-0.333331645, 0.199940801, -0.142137498, 0.106771477, -0.0757678524,
                                          0.0435090549, -0.0165539887, 0.00296782912}),
                           ratio);
  return choose(is_inverse, std::numbers::pi / 2 - angle, angle);
}

inline Term arc_tangent(const Term& x) {
  const Term a = magnitude(x);
  return flipped(first_angle(choose(1 < a, 1 / a, a), 1 < a), bits_of(x));
}

inline Term arc_tangent(const Term& y, const Term& x) {
  const Term across = magnitude(x);
  const Term up = magnitude(y);
  const Term is_steep = across < up;
  // Two zeros, or two infinities, have no quotient.
  const Term ratio = choose(equal(across, up), choose(equal(up, 0), up, 1),
                            choose(is_steep, across, up) / choose(is_steep, up, across));
  const Term angle = first_angle(ratio, is_steep);
  return flipped(choose(bits_of(x) < 0, std::numbers::pi - angle, angle), bits_of(y));
}

} // namespace rill::passes::math
