#pragma once

#include <rill/core/number_text.hpp>

#include <array>
#include <bit>
#include <charconv>

namespace rill::core {

RILL_DECL std::optional<NumberStyle> NumberStyle::parse(std::string_view text) {
  const auto take_number = [&](int& number) {
    const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(read.ptr - text.data()));
    return read.ec == std::errc() && number >= 0 && number <= limit;
  };
  NumberStyle style{.pads_with_zeros = text.starts_with('0')};
  if (text.find_first_of("0123456789") == 0 && !take_number(style.width)) return std::nullopt;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    if (!take_number(style.precision)) return std::nullopt;
  }
  if (text.empty()) return style;
  style.letter = text[0];
  return text.size() == 1 && text.find_first_of("dxbfeg") == 0 ? std::optional(style) : std::nullopt;
}

RILL_DECL bool NumberStyle::suits(Type type) const {
  const bool is_for_floats = letter == 'f' || letter == 'e' || letter == 'g';
  return is_float(type) ? letter == 0 || is_for_floats : precision < 0 && !is_for_floats;
}

RILL_DECL std::string number_text(Type type, std::int64_t bits, const NumberStyle& style) {
  // The longest is the largest double, in full, at the greatest precision.
  std::array<char, 512> digits{};
  const auto write = [&](auto... arguments) {
    return std::string(digits.data(),
                       std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr);
  };
  const auto write_float = [&](auto value) {
    if (style.letter == 0 && style.precision < 0) return write(value);
    const std::chars_format format = style.letter == 'f'   ? std::chars_format::fixed
                                     : style.letter == 'e' ? std::chars_format::scientific
                                                           : std::chars_format::general;
    return write(value, format, style.precision < 0 ? 6 : style.precision);
  };
  const int base = style.letter == 'x' ? 16 : style.letter == 'b' ? 2 : 10;
  std::string text = type == Type::Bool && style.letter == 0 ? (bits != 0 ? "true" : "false")
                     : type == Type::F32 ? write_float(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                     : type == Type::F64 ? write_float(std::bit_cast<double>(bits))
                     : is_signed(type)   ? write(bits, base)
                                         : write(static_cast<std::uint64_t>(bits), base);
  if (const std::size_t width = static_cast<std::size_t>(style.width); text.size() < width)
    text.insert(style.pads_with_zeros && text[0] == '-' ? 1 : 0, width - text.size(),
                style.pads_with_zeros ? '0' : ' ');
  return text;
}

} // namespace rill::core
