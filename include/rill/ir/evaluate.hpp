#pragma once

#include <rill/ir/node.hpp>

#include <cstdint>
#include <optional>

namespace rill::ir {

/// An operation on integer or Bool constants of type `operand`, before the result is cut to its own type.
/// Floats are left to the device, whose rounding and denormals the host may not share.
inline std::optional<std::int64_t> evaluate(Op op, Type operand, std::int64_t a, std::int64_t b) {
  const std::uint64_t x = static_cast<std::uint64_t>(a);
  const std::uint64_t y = static_cast<std::uint64_t>(b);
  const bool with_sign = core::is_signed(operand);
  const bool less = with_sign ? a < b : x < y;
  const std::uint64_t shift = y & static_cast<std::uint64_t>(core::bits_of(operand) - 1);
  const auto wrap = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
  switch (op) {
  case Op::Add: return wrap(x + y);
  case Op::Sub: return wrap(x - y);
  case Op::Mul: return wrap(x * y);
  case Op::Div: return b == 0 ? 0 : !with_sign ? wrap(x / y) : b == -1 ? wrap(0 - x) : a / b;
  case Op::Rem: return b == 0 ? 0 : !with_sign ? wrap(x % y) : b == -1 ? 0 : a % b;
  case Op::Neg: return wrap(0 - x);
  case Op::Abs: return with_sign && a < 0 ? wrap(0 - x) : a;
  case Op::Min: return less ? a : b;
  case Op::Max: return less ? b : a;
  case Op::And: return wrap(x & y);
  case Op::Or: return wrap(x | y);
  case Op::Xor: return wrap(x ^ y);
  case Op::Not: return operand == Type::Bool ? wrap(x ^ 1U) : wrap(~x);
  case Op::Shl: return wrap(x << shift);
  case Op::Shr: return with_sign ? a >> shift : wrap(x >> shift);
  case Op::Equal: return a == b;
  case Op::NotEqual: return a != b;
  case Op::Less: return less;
  case Op::LessEqual: return less || a == b;
  case Op::InRange: return x < y;
  case Op::Convert:
  case Op::Bitcast: return a;
  default: return std::nullopt;
  }
}

} // namespace rill::ir
