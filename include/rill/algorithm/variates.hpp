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
    const Value<T> radius = root(square_radius(above_zero));
    // The two lowest bits pick a quarter of the circle.
    const Value<T> angle =
        cast<T>(cast<Signed>(second) >> 2) * (std::numbers::pi_v<T> * half_to_the(width - 1));
    const Value<T> square = angle * angle;
    const Value<T> sine = angle * wave(square, 1);
    const Value<T> side = select(is_other != ((second & Word{1}) != Word{0}), sine, wave(square, 0));
    return select((second & Word{2}) != Word{0}, -radius, radius) * side;
  }

private:
  template <std::size_t Count>
  static Value<T> polynomial(const Value<T>& x, const std::array<double, Count>& terms, std::size_t k = 0) {
    return k + 1 == Count ? number(terms[k])
                          : Value<T>(fma(polynomial(x, terms, k + 1), x, number(terms[k])));
  }

  /// cos(x), or sin(x) / x, for |x| up to pi / 4. The lists of terms in this file are minimax fits.
  static Value<T> wave(const Value<T>& square, int parity) {
    if constexpr (is_single) {
      return polynomial(square, parity == 0 ? std::array{1.0, -0.499998957, 0.041656293, -0.0013597823}
                                            : std::array{1.0, -0.166666552, 0.008332178, -0.000195172994});
    } else {
      std::array<double, 9> taylor{1};
      for (std::size_t k = 1; k < taylor.size(); ++k) {
        const double power = static_cast<double>(2 * k) + parity;
        taylor[k] = -taylor[k - 1] / (power * (power - 1));
      }
      return polynomial(square, taylor);
    }
  }

  /// -2 log(1 + x), for 1 + x within a factor of sqrt(2) of 1.
  static Value<T> square_radius_near_one(const Value<T>& x) {
    if constexpr (is_single) {
      return x * polynomial(x, std::array{-2.0, 1.00000644, -0.666694283, 0.499424577, -0.398137659,
                                          0.344864488, -0.323610008, 0.20164755});
    } else {
      // The logarithm is 2 atanh(x / (x + 2)).
      const Value<T> divisor = x + T{2};
      Var<T> inverse = fma(divisor, number(-0.23902), number(0.98508));
      for (int step = 0; step < 4; ++step) inverse = fma(inverse, fma(-divisor, inverse, number(1)), inverse);
      const Value<T> ratio = x * inverse;
      std::array<double, 11> taylor{};
      for (std::size_t k = 0; k < taylor.size(); ++k) taylor[k] = -4 / static_cast<double>(2 * k + 1);
      return ratio * polynomial(ratio * ratio, taylor);
    }
  }

  /// -2 log(x), of a positive normal number.
  static Value<T> square_radius(const Value<T>& x) {
    const Value<Signed> bits = bit_cast<Signed>(x);
    const Value<Signed> exponent =
        (bits - std::bit_cast<Signed>(std::numbers::sqrt2_v<T> / 2)) & -(Signed{1} << (digits - 1));
    return fma(cast<T>(exponent), number(-2 * std::numbers::ln2 * half_to_the(digits - 1)),
               square_radius_near_one(bit_cast<T>(bits - exponent) - T{1}));
  }

  /// Halving the exponent gives a guess g at the inverse root, with x g^2 between 3/4 and 27/32.
  static Value<T> root(const Value<T>& x) {
    constexpr Word start = static_cast<Word>(is_single ? 0x5F200000U : 0x5FE4000000000000U);
    const Value<T> guess = bit_cast<T>(start - (bit_cast<Word>(x) >> 1));
    const Value<T> rough = x * guess;
    const Value<T> factor =
        polynomial(fma(rough, guess, number(-0.796875)),
                   std::array{1.12022412, -0.702884376, 0.661536872, -0.694169641, 0.762844563});
    const Value<T> near = rough * factor;
    if constexpr (is_single) {
      return near;
    } else {
      const Value<T> error = fma(-near, guess * factor, number(1));
      return fma(near * error, fma(error, number(0.375), number(0.5)), near);
    }
  }
};

} // namespace rill::algorithm
