#pragma once

// The meaning of each exact operation, written without the library's help.

#include "random.hpp"
#include "subject.hpp"

#include <rill/ir/builtin.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <stdexcept>

namespace fuzz {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;
using ir::Builtin;

inline Wide widened(Type type, std::int64_t bits) {
  return type == Type::U64 ? Wide{static_cast<std::uint64_t>(bits)} : Wide{bits};
}

inline Wide saturated(Type type, Wide value) {
  return std::clamp(value, widened(type, core::lowest_of(type)), widened(type, core::highest_of(type)));
}

template <class T>
T extremum(bool is_min, T a, T b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
  return (a == b ? std::signbit(a) : a < b) == is_min ? a : b;
}

inline double from_half(std::int64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const double fraction = static_cast<double>(bits & 1023);
  const double size = exponent == 31
                          ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                          : std::ldexp(fraction + (exponent == 0 ? 0 : 1024), std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -size : size;
}

inline std::int64_t to_half(double value) {
  const double size = std::min(std::abs(value), 65536.0);
  const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
  return (std::signbit(value) ? 0x8000 : 0) + (exponent + 14) * 1024 +
         std::llrint(std::ldexp(size, 10 - exponent));
}

template <class T>
T float_result(const ir::Node& node, T a, T b, T c) {
  switch (node.op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return a / b;
  case Op::Fma: return std::fma(a, b, c);
  case Op::Neg: return -a;
  case Op::Abs: return std::abs(a);
  case Op::Min:
  case Op::Max: return extremum(node.op == Op::Min, a, b);
  default: break;
  }
  switch (static_cast<Builtin>(node.slot)) {
  case Builtin::ceil: return std::ceil(a);
  case Builtin::floor: return std::floor(a);
  case Builtin::rint: return std::rint(a);
  case Builtin::round: return std::round(a);
  case Builtin::trunc: return std::trunc(a);
  case Builtin::sqrt: return std::sqrt(a);
  case Builtin::copysign: return std::copysign(a, b);
  default: throw std::logic_error("not an exact float operation");
  }
}

inline Wide integer_call(Builtin builtin, Type type, Wide a, Wide b) {
  const int width = core::bits_of(type);
  const std::uint64_t pattern = static_cast<std::uint64_t>(a) << (64 - width);
  const UnsignedWide product = static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b);
  switch (builtin) {
  case Builtin::add_sat: return saturated(type, a + b);
  case Builtin::sub_sat: return saturated(type, a - b);
  case Builtin::mul_hi: return static_cast<Wide>(product >> width);
  case Builtin::clz: return std::min(std::countl_zero(pattern), width);
  case Builtin::popcount: return std::popcount(pattern);
  default: throw std::logic_error("not an integer built-in");
  }
}

inline Wide integer_result(const ir::Node& node, Wide a, Wide b) {
  const int shift = static_cast<int>(b & (core::bits_of(node.type) - 1));
  switch (node.op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b);
  case Op::Div: return b == 0 ? 0 : a / b;
  case Op::Rem: return b == 0 ? 0 : a % b;
  case Op::Neg: return -a;
  case Op::Abs: return a < 0 ? -a : a;
  case Op::Min: return std::min(a, b);
  case Op::Max: return std::max(a, b);
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Not: return node.type == Type::Bool ? 1 - a : ~a;
  case Op::Shl: return static_cast<std::uint64_t>(a) << shift;
  case Op::Shr: return a >> shift;
  default: return integer_call(static_cast<Builtin>(node.slot), node.type, a, b);
  }
}

inline std::int64_t converted(Type to, Type from, std::int64_t bits) {
  if (!core::is_float(from)) {
    // A float must be rounded once, and not by way of a double.
    if (to == Type::F32) return bits_of_number(to, static_cast<float>(widened(from, bits)));
    return to == Type::F64 ? bits_of_number(to, static_cast<double>(widened(from, bits))) : bits;
  }
  const double value = number_of_bits(from, bits);
  if (core::is_float(to)) return bits_of_number(to, value);
  if (to == Type::Bool) return value != 0 ? 1 : 0;
  if (std::isnan(value)) return 0;
  return static_cast<std::int64_t>(saturated(to, static_cast<Wide>(std::clamp(value, -1e30, 1e30))));
}

template <class T>
std::int64_t compared(Op op, T a, T b) {
  return (op == Op::Equal ? a == b : op == Op::NotEqual ? a != b : op == Op::Less ? a < b : a <= b) ? 1 : 0;
}

/// `from` is the type of the first operand. The result has yet to be cut to the node's type.
inline std::int64_t compute(const ir::Node& node, Type from, std::int64_t a, std::int64_t b, std::int64_t c) {
  const auto calls = [&](Builtin builtin) {
    return node.op == Op::Call && static_cast<Builtin>(node.slot) == builtin;
  };
  if (node.op == Op::Bitcast) return a;
  if (node.op == Op::Convert) return converted(node.type, from, a);
  if (calls(Builtin::from_half)) return bits_of_number(Type::F32, from_half(a));
  if (!core::is_float(from)) {
    if (ir::is_comparison(node.op)) return compared(node.op, widened(from, a), widened(from, b));
    return static_cast<std::int64_t>(integer_result(node, widened(from, a), widened(from, b)));
  }
  const double x = number_of_bits(from, a);
  const double y = number_of_bits(from, b);
  const double z = number_of_bits(from, c);
  if (calls(Builtin::to_half)) return to_half(x);
  if (ir::is_comparison(node.op)) return compared(node.op, x, y);
  if (from == Type::F64) return bits_of_number(from, float_result(node, x, y, z));
  return bits_of_number(
      from, float_result(node, static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)));
}

} // namespace fuzz
