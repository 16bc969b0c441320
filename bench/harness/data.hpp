#pragma once

#include "harness/problem.hpp"

#include <rill/core/shape.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// The arrays of a problem, with their types, and numbers to fill them with.

namespace bench {

/// Knuth's 64-bit congruential generator, since the standard ones take seconds to fill a GPU's arrays.
inline std::uint32_t random_bits() {
  static std::uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<std::uint32_t>(state >> 32U);
}

inline int random_below(int limit) {
  return static_cast<int>(std::uint64_t{random_bits()} * static_cast<std::uint64_t>(limit) >> 32U);
}

inline float random_real(float low, float high) {
  return low + (high - low) * static_cast<float>(random_bits() >> 8U) * 0x1p-24F;
}

template <class T, std::size_t N>
struct Data {
  rill::Shape<N> shape;
  Argument argument;
};

template <class T, std::size_t N>
Data<T, N> output(rill::Shape<N> shape) {
  // As floats these bytes are NaN, so an element that is never written fails the check.
  const std::size_t bytes = static_cast<std::size_t>(shape.count()) * sizeof(T);
  return {shape, {Role::Out, std::vector<std::byte>(bytes, std::byte{0xff}), shape[0]}};
}

/// An array of the results of `next()`, in order.
template <std::size_t N, class Next, class T = std::invoke_result_t<Next&>>
Data<T, N> input(rill::Shape<N> shape, Next next) {
  Data<T, N> data = output<T>(shape);
  data.argument.role = Role::In;
  for (std::size_t at = 0; at < data.argument.bytes.size(); at += sizeof(T)) {
    const T value = next();
    std::memcpy(&data.argument.bytes[at], &value, sizeof(T));
  }
  return data;
}

template <class T>
Data<T, 1> input(const std::vector<T>& values) {
  return input(rill::Shape{values.size()}, [next = values.begin()]() mutable { return *next++; });
}

/// Elements that consist of `Number`s, each the result of `next()`.
template <class T, std::size_t N, class Next, class Number = std::invoke_result_t<Next&>>
Data<T, N> input_by_number(rill::Shape<N> shape, Next next) {
  const std::int64_t numbers = shape.count() * static_cast<std::int64_t>(sizeof(T) / sizeof(Number));
  return {shape, {Role::In, input(rill::Shape{numbers}, next).argument.bytes, shape[0]}};
}

template <class T = float, std::size_t N>
Data<T, N> random_floats(rill::Shape<N> shape, float low = 0, float high = 1) {
  return input_by_number<T>(shape, [=] { return random_real(low, high); });
}

template <class T, std::size_t N>
Data<T, N> random_bytes(rill::Shape<N> shape) {
  return input_by_number<T>(shape, [] { return static_cast<std::uint8_t>(random_bits() >> 24U); });
}

/// Marks an input as one that the kernel also writes.
template <class T, std::size_t N>
Data<T, N> updated(Data<T, N> data) {
  data.argument.role = Role::InOut;
  return data;
}

} // namespace bench
