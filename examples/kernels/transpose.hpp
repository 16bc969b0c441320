#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

inline const auto transpose = kernel([](Gather<float, 2> matrix, Out<float, 2> transposed) {
  auto [y, x] = indexof(transposed);
  transposed = matrix[x][y];
});

} // namespace kernels
