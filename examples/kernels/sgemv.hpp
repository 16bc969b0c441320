#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// y = alpha A x + beta y.
inline const auto sgemv = kernel([](Uniform<float> alpha, Gather<float, 2> matrix, Gather<float, 1> x,
                                    Uniform<float> beta, InOut<float, 1> y) {
  Value<int> row = indexof(y);
  Var total = 0.0f;
  for (auto col : range(matrix.extent(1))) total += matrix[row][col] * x[col];
  y = alpha * total + beta * y;
});

} // namespace kernels
