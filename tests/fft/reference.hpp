#pragma once

#include <rill/rill.hpp>

#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace reference {

using Exact = std::vector<std::complex<double>>;

template <class T>
using RealOf = decltype(std::abs(T{}));

/// The relative L2 error that results must stay under.
template <class T>
inline constexpr double tolerance = std::is_same_v<RealOf<T>, float> ? 1e-6 : 1e-14;

template <class T, std::size_t N>
rill::Buffer<T, N> noise(const rill::Shape<N>& shape, unsigned seed = 1) {
  std::mt19937 bits(seed);
  std::uniform_real_distribution<RealOf<T>> number(-1, 1);
  std::vector<T> values(static_cast<std::size_t>(shape.count()));
  for (T& value : values) {
    value = number(bits);
    if constexpr (!std::is_floating_point_v<T>) value.imag(number(bits));
  }
  return {shape, values};
}

template <class Stream>
Exact exact(const Stream& stream) {
  const std::vector<typename Stream::value_type> values = stream.to_vector();
  return {values.begin(), values.end()};
}

/// Infinite if the lengths differ, and NaN if an element is.
template <class Stream>
double error(const Stream& result, const Exact& expected) {
  const Exact actual = exact(result);
  if (actual.size() != expected.size()) return std::numeric_limits<double>::infinity();
  double difference = 0;
  double size = 0;
  for (std::size_t k = 0; k < actual.size(); ++k) {
    difference += std::norm(actual[k] - expected[k]);
    size += std::norm(expected[k]);
  }
  return std::sqrt(difference / size);
}

} // namespace reference
