#pragma once

// OpenCL C's names for types, and its literals.

#include <rill/core/scalar_type.hpp>

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace rill::codegen {

using core::Type;

/// A vector of Bool is a mask: an `int` for each lane, -1 where it holds.
inline std::string type_name(Type type, int lanes = 1) {
  static constexpr std::array<std::string_view, 12> names{"void", "bool", "char", "uchar", "short", "ushort",
                                                          "int",  "uint", "long", "ulong", "float", "double"};
  if (lanes == 1) return std::string(names[static_cast<std::size_t>(type)]);
  return std::string(names[static_cast<std::size_t>(type == Type::Bool ? Type::I32 : type)]) +
         std::to_string(lanes);
}

inline std::string lane_name(int lane) { return std::string(".s") + "0123456789abcdef"[lane]; }

namespace detail {

// std::to_chars, unlike streams and printf, ignores the locale.
template <class... Number>
std::string digits(Number... number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number...).ptr};
}

inline std::string float_literal(Type type, std::int64_t bits) {
  const bool is_single = type == Type::F32;
  const float single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double value = is_single ? static_cast<double>(single) : std::bit_cast<double>(bits);
  // A driver may round a decimal fraction its own way, so only small whole numbers are printed as such.
  if (bits == 0 || (value >= 1 && value <= 65536 && value == std::floor(value)))
    return digits(static_cast<int>(value)) + (is_single ? ".0f" : ".0");
  return "as_" + type_name(type) + "(0x" + digits(static_cast<std::uint64_t>(bits), 16) +
         (is_single ? "u" : "ul") + " /* " + (is_single ? digits(single) : digits(value)) + " */)";
}

} // namespace detail

inline std::string literal(Type type, std::int64_t bits, int lanes = 1) {
  if (lanes > 1)
    return "((" + type_name(type, lanes) + ")(" +
           (type == Type::Bool ? detail::digits(-bits) : literal(type, bits)) + "))";
  if (type == Type::Bool) return bits != 0 ? "true" : "false";
  if (core::is_float(type)) return detail::float_literal(type, bits);
  if (core::size_of(type) < 4) return "((" + type_name(type) + ")" + detail::digits(bits) + ")";
  const std::string suffix = core::size_of(type) == 8 ? "l" : "";
  if (!core::is_signed(type)) return detail::digits(static_cast<std::uint64_t>(bits)) + "u" + suffix;
  if (bits == core::lowest_of(type)) return "(" + detail::digits(bits + 1) + suffix + " - 1)";
  return bits < 0 ? "(" + detail::digits(bits) + suffix + ")" : detail::digits(bits) + suffix;
}

/// `each(0)`, `each(1)` and so on, with a separator between them.
template <class Each>
std::string joined(int count, std::string_view separator, Each each) {
  std::string text;
  for (int k = 0; k < count; ++k) text.append(k == 0 ? "" : separator).append(each(k));
  return text;
}

/// Drops one pair of parentheses that encloses a whole expression.
inline std::string bare(const std::string& text) {
  int depth = 0;
  for (std::size_t k = 0; k + 1 < text.size(); ++k) {
    depth += text[k] == '(' ? 1 : text[k] == ')' ? -1 : 0;
    if (depth == 0) return text;
  }
  return text.size() > 2 ? text.substr(1, text.size() - 2) : text;
}

} // namespace rill::codegen
