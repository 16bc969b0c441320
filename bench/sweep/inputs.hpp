#pragma once

// The ways to call an operation. Each differs from a buffer of floats in one or two respects.

#include "kernels/particles.hpp"
#include "sweep/sweep.hpp"

#include <algorithm>
#include <cmath>

namespace sweep {

using namespace rill;
using kernels::Particle;

/// One number of an element, to compare or count it by.
template <class T>
auto key_of(const Value<T>& element) {
  if constexpr (std::is_same_v<T, Particle>)
    return element.mass();
  else if constexpr (std::is_same_v<T, float3>)
    return element.x();
  else
    return element;
}

/// Elements whose keys are spread evenly over [0, 256).
template <class T, std::size_t N>
View<T, N> noise(const Shape<N>& shape) {
  Buffer<T, 1> buffer(shape.count());
  kernel([](Out<T, 1> out) {
    Value<uint> mixed = cast<uint>(indexof(out)) * 0x9E3779B1u;
    Value<float> x = (((mixed ^ mixed >> 15) * 0x85EBCA6Bu) >> 8) / 65536.0f;
    if constexpr (std::is_same_v<T, Particle>)
      out = make<T>(make<float3>(x, 1, 2), make<float3>(3, x, 4), x);
    else if constexpr (std::is_same_v<T, float3>)
      out = make<T>(x, 1, x);
    else
      out = cast<T>(x);
  })(buffer);
  return buffer.reshaped(shape);
}

/// The side of a cube of N dimensions that holds about `bytes` of T.
template <class T, std::size_t N = 1>
std::int64_t side(std::int64_t bytes) {
  return std::max<std::int64_t>(2, std::llround(std::pow(static_cast<double>(bytes) / sizeof(T), 1.0 / N)));
}

template <class T>
View<T, 1> line(std::int64_t bytes) {
  return noise<T>(Shape{side<T>(bytes)});
}

/// With a margin that the view leaves out.
template <class T>
View<T, 2> square(std::int64_t bytes, int margin = 0) {
  const std::int64_t n = side<T, 2>(bytes);
  return noise<T>(Shape{n + margin, n + margin}).view({margin, n + margin}, {margin, n + margin});
}

inline View<float, 2> tall(std::int64_t bytes, int cols) {
  return noise<float>(Shape{side<float3>(bytes), cols});
}

/// Calls `visit` with each Input.
void for_each_input(auto visit) {
  using Bytes = std::int64_t;
  const auto add = [&]<class Make>(const char* name, Make make) {
    visit(Input<std::invoke_result_t<Make, Bytes>>{name, make});
  };
  add("buffer", line<float>);
  add("view", [](Bytes bytes) { return line<float>(bytes + 4).view({1, side<float>(bytes + 4)}); });
  add("strided", [](Bytes bytes) { return noise<float>(Shape{side<float>(bytes), 2}).slice(1, 1); });
  add("lazy", [](Bytes bytes) { return 255.0f - line<float>(bytes); });
  add("uchar", line<uchar>);
  add("double", line<double>);
  add("float3", line<float3>);
  add("struct", line<Particle>);
  add("rank2", [](Bytes bytes) { return square<float>(bytes); });
  add("window", [](Bytes bytes) { return square<float>(bytes, 3); });
  add("transposed", [](Bytes bytes) { return square<float>(bytes).transposed(); });
  add("uchar_window", [](Bytes bytes) { return square<uchar>(bytes, 3); });
  add("nx3", [](Bytes bytes) { return tall(bytes, 3); });
  add("3xn", [](Bytes bytes) { return noise<float>(Shape{3, side<float3>(bytes)}); });
  add("nx3_window", [](Bytes bytes) { return tall(bytes, 4).view({0, side<float3>(bytes)}, {0, 3}); });
  add("nx3_transposed", [](Bytes bytes) { return tall(bytes, 3).transposed(); });
  add("rank3", [](Bytes bytes) {
    const std::int64_t n = side<float, 3>(bytes);
    return noise<float>(Shape{n, n, n});
  });
  add("rank4", [](Bytes bytes) {
    const std::int64_t n = side<float, 4>(bytes);
    return noise<float>(Shape{n, n, n, n});
  });
}

} // namespace sweep
