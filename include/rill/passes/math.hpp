#pragma once

// Elementary functions as plain arithmetic, for CPU drivers whose own are slow on vectors. They keep OpenCL's
// error bounds and special values.

#include <rill/passes/fold.hpp>
#include <rill/passes/math_circular.hpp>
#include <rill/passes/math_exponential.hpp>

#include <cstdint>

namespace rill::passes {

/// A power with a constant exponent from 1 to 4 as products, or `none`.
inline Id expand_small_power(Emitter& out, const Node& call) {
  const ir::Builtin function = static_cast<ir::Builtin>(call.slot);
  const Id x = call.in[0];
  const Id y = call.in[1];
  if ((function != ir::Builtin::pow && function != ir::Builtin::pown) || !out.constant_of(y)) return none;
  for (int n = 1; n <= 4; ++n) {
    if (y != math::Term(n).like({out, y})) continue;
    const Id square = out.apply(Op::Mul, x, x);
    return n == 1 ? x : n == 2 ? square : out.apply(Op::Mul, square, n == 3 ? x : square);
  }
  return none;
}

/// Gives `none` for a function that is left to the driver. PoCL's exp and log are as fast as a formula.
inline Id expand_math(Emitter& out, const Node& call) {
  using enum ir::Builtin;
  const ir::Builtin function = static_cast<ir::Builtin>(call.slot);
  const math::Term x(out, call.in[0]);
  const math::Term y(out, call.in[1]);
  switch (function) {
  case log2: return math::binary_logarithm(x).id;
  case pow: return math::power(x, y).id;
  case powr: return math::positive_power(x, y).id;
  case pown:
    // A float holds only small exponents exactly.
    if (call.type == Type::F32 && !detail::is_small(out.constant_of(y.id).value_or(index_margin)))
      return none;
    return math::power(x, y.made(out.convert(call.type, y.id))).id;
  case sin:
  case cos:
  case tan: return math::circular(function, x).id;
  default: break;
  }
  if (call.type != Type::F32) return none;
  switch (function) {
  case erf: return math::error_function(x).id;
  case erfc: return math::complementary_error_function(x).id;
  case tanh: return math::hyperbolic_tangent(x).id;
  case atan: return math::arc_tangent(x).id;
  case atan2: return math::arc_tangent(x, y).id;
  default: return none;
  }
}

} // namespace rill::passes
