#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

inline const auto matrix_product = kernel([](Gather<float, 2> a, Gather<float, 2> b, Out<float, 2> product) {
  auto [row, col] = indexof(product);
  Var total = 0.0f;
  for (auto k : range(a.extent(1))) total += a[row][k] * b[k][col];
  product = total;
});

} // namespace kernels
