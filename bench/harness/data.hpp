#pragma once

#include "harness/problem.hpp"

#include <rill/core/shape.hpp>

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// The arrays of a problem, with their types, and numbers to fill them with.

namespace bench {

/// The state of Knuth's 64-bit congruential generator. The standard ones take seconds to fill a GPU's arrays.
inline thread_local std::uint64_t random_state = 1;

inline std::uint32_t random_bits() {
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return static_cast<std::uint32_t>(random_state >> 32U);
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
  Bytes bytes(static_cast<std::size_t>(shape.count()) * sizeof(T));
  // As floats these bytes are NaN, so an element that is never written fails the check.
  in_blocks(bytes.size(),
            [&](std::size_t begin, std::size_t end) { std::memset(&bytes[begin], 0xff, end - begin); });
  return {shape, {Role::Out, std::move(bytes), shape[0]}};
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

/// Elements that consist of `Number`s, each the result of `draw()`, which keeps no state but the generator's.
template <class T, std::size_t N, class Draw, class Number = std::invoke_result_t<Draw&>>
Data<T, N> random_input(rill::Shape<N> shape, Draw draw) {
  Bytes bytes(static_cast<std::size_t>(shape.count()) * sizeof(T));
  const std::uint64_t seed = random_bits();
  in_blocks(bytes.size() / sizeof(Number), [&](std::size_t begin, std::size_t end) {
    const std::uint64_t outer = std::exchange(random_state, seed + begin);
    for (std::size_t i = begin; i < end; ++i) {
      const Number value = draw();
      std::memcpy(&bytes[i * sizeof(Number)], &value, sizeof(Number));
    }
    random_state = outer;
  });
  return {shape, {Role::In, std::move(bytes), shape[0]}};
}

template <class T = float, std::size_t N>
Data<T, N> random_floats(rill::Shape<N> shape, float low = 0, float high = 1) {
  return random_input<T>(shape, [=] { return random_real(low, high); });
}

template <class T, std::size_t N>
Data<T, N> random_bytes(rill::Shape<N> shape) {
  return random_input<T>(shape, [] { return static_cast<std::uint8_t>(random_bits() >> 24U); });
}

/// Marks an input as one that the kernel also writes.
template <class T, std::size_t N>
Data<T, N> updated(Data<T, N> data) {
  data.argument.role = Role::InOut;
  return data;
}

} // namespace bench
