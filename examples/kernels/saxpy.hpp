#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// z = a x + y, for floats or vectors of them.
template <class T>
auto make_saxpy() {
  return kernel([](Uniform<float> a, Stream<T, 1> x, Stream<T, 1> y, Out<T, 1> z) { z = a * x + y; });
}

inline const auto saxpy = make_saxpy<float>();

} // namespace kernels
