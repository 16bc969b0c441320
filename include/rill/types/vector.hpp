#pragma once

#include <rill/types/half.hpp>

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace rill {

/// A tightly packed aggregate of 2, 3 or 4 components, laid out alike on the host and the device.
template <class T, std::size_t N>
struct Vector;

template <class T>
struct Vector<T, 2> {
  T x, y;
  constexpr T& operator[](std::size_t i) { return i == 0 ? x : y; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : y; }
  friend constexpr bool operator==(const Vector&, const Vector&) = default;
};

template <class T>
struct Vector<T, 3> {
  T x, y, z;
  constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : z; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : i == 1 ? y : z; }
  friend constexpr bool operator==(const Vector&, const Vector&) = default;
};

template <class T>
struct Vector<T, 4> {
  T x, y, z, w;
  constexpr T& operator[](std::size_t i) { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
  constexpr const T& operator[](std::size_t i) const { return i == 0 ? x : i == 1 ? y : i == 2 ? z : w; }
  friend constexpr bool operator==(const Vector&, const Vector&) = default;
};

using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

#define RILL_VECTOR_NAMES(name, T)                                                                           \
  using name##2 = Vector<T, 2>;                                                                              \
  using name##3 = Vector<T, 3>;                                                                              \
  using name##4 = Vector<T, 4>;
RILL_VECTOR_NAMES(bool, bool)
RILL_VECTOR_NAMES(char, std::int8_t)
RILL_VECTOR_NAMES(uchar, std::uint8_t)
RILL_VECTOR_NAMES(short, std::int16_t)
RILL_VECTOR_NAMES(ushort, std::uint16_t)
RILL_VECTOR_NAMES(int, std::int32_t)
RILL_VECTOR_NAMES(uint, std::uint32_t)
RILL_VECTOR_NAMES(long, std::int64_t)
RILL_VECTOR_NAMES(ulong, std::uint64_t)
RILL_VECTOR_NAMES(half, half)
RILL_VECTOR_NAMES(float, float)
RILL_VECTOR_NAMES(double, double)
#undef RILL_VECTOR_NAMES

// Host arithmetic works on each component and keeps the vector's type; a scalar first becomes a component.
#define RILL_VECTOR_OPERATOR(op)                                                                             \
  template <class T, std::size_t N>                                                                          \
  constexpr Vector<T, N>& operator op##=(Vector<T, N>& a, Vector<T, N> b) {                                  \
    for (std::size_t i = 0; i < N; ++i) a[i] = static_cast<T>(a[i] op b[i]);                                 \
    return a;                                                                                                \
  }                                                                                                          \
  template <class T, std::size_t N, types::factor_of<T> S>                                                   \
  constexpr Vector<T, N>& operator op##=(Vector<T, N>& a, S b) {                                             \
    return a op## = types::spread<T, N>(b);                                                                  \
  }                                                                                                          \
  template <class T, std::size_t N>                                                                          \
  constexpr Vector<T, N> operator op(Vector<T, N> a, Vector<T, N> b) {                                       \
    return a op## = b;                                                                                       \
  }                                                                                                          \
  template <class T, std::size_t N, types::factor_of<T> S>                                                   \
  constexpr Vector<T, N> operator op(Vector<T, N> a, S b) {                                                  \
    return a op## = b;                                                                                       \
  }                                                                                                          \
  template <class T, std::size_t N, types::factor_of<T> S>                                                   \
  constexpr Vector<T, N> operator op(S a, Vector<T, N> b) {                                                  \
    return types::spread<T, N>(a) op b;                                                                      \
  }

namespace types {

/// A host scalar that may meet a vector of T: any number, but no float where T is an integer.
template <class S, class T>
concept factor_of = std::is_integral_v<S> ||
                    (!std::is_integral_v<T> && (std::is_floating_point_v<S> || std::same_as<S, half>));

template <class T, std::size_t N, class S>
constexpr Vector<T, N> spread(S scalar) {
  Vector<T, N> result{};
  for (std::size_t i = 0; i < N; ++i) result[i] = static_cast<T>(scalar);
  return result;
}

} // namespace types

RILL_VECTOR_OPERATOR(+)
RILL_VECTOR_OPERATOR(-)
RILL_VECTOR_OPERATOR(*)
RILL_VECTOR_OPERATOR(/)
RILL_VECTOR_OPERATOR(%)
RILL_VECTOR_OPERATOR(&)
RILL_VECTOR_OPERATOR(|)
RILL_VECTOR_OPERATOR(^)
RILL_VECTOR_OPERATOR(<<)
RILL_VECTOR_OPERATOR(>>)
#undef RILL_VECTOR_OPERATOR

template <class T, std::size_t N>
constexpr Vector<T, N> operator-(Vector<T, N> a) {
  for (std::size_t i = 0; i < N; ++i) a[i] = static_cast<T>(-a[i]);
  return a;
}

template <std::integral T, std::size_t N>
constexpr Vector<T, N> operator~(Vector<T, N> a) {
  for (std::size_t i = 0; i < N; ++i) a[i] = static_cast<T>(~a[i]);
  return a;
}

/// Prints "{1, 2, 3}".
template <class Char, class Traits, class T, std::size_t N>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const Vector<T, N>& v) {
  for (std::size_t i = 0; i < N; ++i) out << (i == 0 ? "{" : ", ") << +v[i];
  return out << "}";
}

} // namespace rill
