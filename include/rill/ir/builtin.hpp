#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace rill::ir {

// X(name, operands, cost in simple operations). Operands and result share one type, except as noted.
// Functions that a few exact operations can express are composed in dsl/ and are not listed.
// clang-format off
#define RILL_IR_BUILTINS(X)                                                                                   \
  X(acos, 1, 30) X(acosh, 1, 40) X(acospi, 1, 30) X(asin, 1, 30) X(asinh, 1, 40) X(asinpi, 1, 30)             \
  X(atan, 1, 30) X(atan2, 2, 40) X(atanh, 1, 40) X(atanpi, 1, 30) X(atan2pi, 2, 40) X(cbrt, 1, 30)            \
  X(ceil, 1, 1) X(copysign, 2, 1) X(cos, 1, 20) X(cosh, 1, 30) X(cospi, 1, 20) X(erf, 1, 30) X(erfc, 1, 40)   \
  X(exp, 1, 15) X(exp2, 1, 15) X(exp10, 1, 15) X(expm1, 1, 20) X(floor, 1, 1) X(fmod, 2, 40) X(hypot, 2, 20)  \
  X(lgamma, 1, 80) X(log, 1, 20) X(log2, 1, 20) X(log10, 1, 20) X(log1p, 1, 25) X(logb, 1, 5)                 \
  X(nextafter, 2, 8) X(pow, 2, 60) X(powr, 2, 60) X(remainder, 2, 40) X(rint, 1, 1) X(round, 1, 4)            \
  X(rsqrt, 1, 8) X(sin, 1, 20) X(sinh, 1, 30) X(sinpi, 1, 20) X(sqrt, 1, 8) X(tan, 1, 30) X(tanh, 1, 30)      \
  X(tanpi, 1, 30) X(tgamma, 1, 80) X(trunc, 1, 1)                                                             \
  /* The second operand is I32. */                                                                            \
  X(ldexp, 2, 8) X(pown, 2, 60) X(rootn, 2, 60)                                                               \
  /* The result is I32. */                                                                                    \
  X(ilogb, 1, 5)                                                                                              \
  /* Integers. */                                                                                             \
  X(add_sat, 2, 2) X(sub_sat, 2, 2) X(mul_hi, 2, 4) X(clz, 1, 1) X(popcount, 1, 1)                            \
  /* U16 bits to F32; F32 or F64 to U16 bits, rounding to nearest even. */                                    \
  X(from_half, 1, 4) X(to_half, 1, 4)
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RILL_IR_ENUMERATOR(name, operands, cost) name,
enum class Builtin : std::uint8_t { RILL_IR_BUILTINS(RILL_IR_ENUMERATOR) };
#undef RILL_IR_ENUMERATOR
// NOLINTEND(bugprone-macro-parentheses)

struct BuiltinInfo {
  std::string_view name;
  int operands;
  int cost;
};

inline const BuiltinInfo& info(Builtin builtin) {
#define RILL_IR_ROW(name, operands, cost) BuiltinInfo{#name, operands, cost},
  static constexpr std::array table{RILL_IR_BUILTINS(RILL_IR_ROW)};
#undef RILL_IR_ROW
  return table[static_cast<std::size_t>(builtin)];
}

} // namespace rill::ir
