#pragma once

// Floats from random bits. Everything here is integer arithmetic or a single rounded sum, product or fma, so
// all devices give the same bits; their own log, sqrt and cos would not.

#include <rill/dsl/language.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace rill::algorithm {

/// Turns random words of T's size into floats.
template <class T>
struct Variates {
  static constexpr bool is_single = sizeof(T) == 4;
  using Word = std::conditional_t<is_single, std::uint32_t, std::uint64_t>;
  using Signed = std::make_signed_t<Word>;
  static constexpr int width = 8 * sizeof(T);
  static constexpr int digits = std::numeric_limits<T>::digits;

  static constexpr T half_to_the(int power) { return power == 0 ? T{1} : half_to_the(power - 1) / 2; }
  static Value<T> number(double value) { return static_cast<T>(value); }

  /// In [0, 1).
  static Value<T> uniform(const Value<Word>& bits) {
    return cast<T>(cast<Signed>(bits >> (width - digits))) * half_to_the(digits);
  }

  /// One of the two standard normal values of Box and Muller's method.
  static Value<T> normal(const Value<Word>& first, const Value<Word>& second, const Value<bool>& is_other) {
    const Value<T> above_zero =
        fma(cast<T>(cast<Signed>(first >> 1)), number(half_to_the(width - 1)), number(half_to_the(width)));
    const Value<T> radius = root(logarithm(above_zero) * T{-2});
    // The two lowest bits pick a quarter of the circle.
    const Value<T> angle =
        cast<T>(cast<Signed>(second) >> 2) * (std::numbers::pi_v<T> * half_to_the(width - 1));
    const Value<T> square = angle * angle;
    const Value<T> sine = angle * wave(square, 1);
    const Value<T> side = select(is_other != ((second & Word{1}) != Word{0}), sine, wave(square, 0));
    return select((second & Word{2}) != Word{0}, -radius, radius) * side;
  }

private:
  /// The Taylor series of cos(x), or of sin(x) / x, for |x| up to pi / 4.
  static Value<T> wave(const Value<T>& square, int parity) {
    std::array<double, is_single ? 5 : 9> terms{1};
    for (std::size_t k = 1; k < terms.size(); ++k) {
      const double power = static_cast<double>(2 * k) + parity;
      terms[k] = -terms[k - 1] / (power * (power - 1));
    }
    return polynomial(square, terms);
  }

  template <std::size_t Count>
  static Value<T> polynomial(const Value<T>& x, const std::array<double, Count>& terms) {
    Var<T> total = number(terms.back());
    for (std::size_t k = Count - 1; k-- > 0;) total = fma(total, x, number(terms[k]));
    return total;
  }

  /// Of a positive normal number, as 2 atanh((m - 1) / (m + 1)) of a mantissa m near 1.
  static Value<T> logarithm(const Value<T>& x) {
    const Value<Signed> bits = bit_cast<Signed>(x);
    const Value<Signed> exponent =
        (bits - std::bit_cast<Signed>(std::numbers::sqrt2_v<T> / 2)) >> (digits - 1);
    const Value<T> mantissa = bit_cast<T>(bits - (exponent << (digits - 1)));
    const Value<T> divisor = mantissa + T{1};
    Var<T> inverse = fma(divisor, number(-0.23902), number(0.98508));
    for (int step = 0; step < (is_single ? 2 : 4); ++step)
      inverse = fma(inverse, fma(-divisor, inverse, number(1)), inverse);
    const Value<T> ratio = (mantissa - T{1}) * inverse;
    std::array<double, is_single ? 5 : 11> terms{};
    for (std::size_t k = 0; k < terms.size(); ++k) terms[k] = 2 / static_cast<double>(2 * k + 1);
    return fma(cast<T>(exponent), number(std::numbers::ln2), ratio * polynomial(ratio * ratio, terms));
  }

  /// By Newton's method on the inverse root, from a guess that halves the exponent.
  static Value<T> root(const Value<T>& signed_square) {
    constexpr Word guess = static_cast<Word>(is_single ? 0x5F375A86U : 0x5FE6EB50C7B537A9U);
    const Value<T> square = abs(signed_square);
    const Value<T> half_square = square * T{0.5};
    Var<T> inverse = bit_cast<T>(guess - (bit_cast<Word>(square) >> 1));
    for (int step = 0; step < (is_single ? 3 : 4); ++step)
      inverse = fma(inverse, fma(-(half_square * inverse), inverse, number(0.5)), inverse);
    return square * inverse;
  }
};

} // namespace rill::algorithm
