#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// y = A x, for a matrix in compressed rows: those of row i are the entries from starts[i] up to starts[i +
/// 1].
inline const auto sparse_product = kernel([](Gather<int, 1> starts, Gather<int, 1> columns,
                                             Gather<float, 1> values, Gather<float, 1> x, Out<float, 1> y) {
  Value<int> row = indexof(y);
  Var total = 0.0f;
  for (auto k : range(starts[row], starts[row + 1])) total += values[k] * x[columns[k]];
  y = total;
});

} // namespace kernels
