#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace rill {

/// An IEEE binary16 number, for storage. It computes as a `float`, and rounds to nearest even when made.
struct half {
  std::uint16_t bits;

  half() = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr half(T value) : bits(round(static_cast<double>(value))) {}

  static constexpr half from_bits(std::uint16_t pattern) { return std::bit_cast<half>(pattern); }

  constexpr operator float() const {
    const std::uint32_t sign = (bits & 0x8000U) << 16U;
    const std::uint32_t magnitude = bits & 0x7fffU;
    if (magnitude >= 0x7c00U) return std::bit_cast<float>(sign | 0x7f800000U | (magnitude << 13U));
    if (magnitude >= 0x400U) return std::bit_cast<float>(sign | ((magnitude << 13U) + (112U << 23U)));
    return std::bit_cast<float>(sign |
                                std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F));
  }

private:
  static constexpr std::uint16_t round(double value) {
    const std::uint64_t wide = std::bit_cast<std::uint64_t>(value);
    const std::uint64_t sign = (wide >> 48U) & 0x8000U;
    const std::uint64_t fraction = wide & ((1ULL << 52U) - 1);
    const int exponent = static_cast<int>((wide >> 52U) & 0x7ffU) - 1023;
    if (exponent == 1024 && fraction != 0) return static_cast<std::uint16_t>(sign | 0x7e00U);
    if (exponent > 15) return static_cast<std::uint16_t>(sign | 0x7c00U);
    if (exponent < -25) return static_cast<std::uint16_t>(sign);

    const int dropped = exponent < -14 ? 28 - exponent : 42;
    const std::uint64_t significand = fraction | (1ULL << 52U);
    const std::uint64_t odd = (significand >> dropped) & 1U;
    const std::uint64_t kept = (significand + (1ULL << (dropped - 1)) - 1 + odd) >> dropped;
    // The leading bit, and a carry out of it, add to the exponent field.
    const std::uint64_t field = exponent < -14 ? 0 : static_cast<std::uint64_t>(exponent + 14) << 10U;
    return static_cast<std::uint16_t>(sign | (field + kept));
  }
};

} // namespace rill
