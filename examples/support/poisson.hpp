#pragma once

#include <rill/rill.hpp>

#include <vector>

namespace support {

/// A matrix in compressed rows, as `kernels::sparse_product` takes it.
struct SparseMatrix {
  rill::Buffer<int> starts;
  rill::Buffer<int> columns;
  rill::Buffer<float> values;
};

/// Poisson's equation on a square grid with zeros around it: 4 for a cell, and -1 for each neighbour.
inline SparseMatrix poisson_matrix(int side) {
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<float> values;
  for (int cell = 0; cell < side * side; ++cell) {
    const auto add = [&](int column, float value) {
      columns.push_back(column);
      values.push_back(value);
    };
    if (cell >= side) add(cell - side, -1);
    if (cell % side > 0) add(cell - 1, -1);
    add(cell, 4);
    if (cell % side < side - 1) add(cell + 1, -1);
    if (cell + side < side * side) add(cell + side, -1);
    starts.push_back(static_cast<int>(values.size()));
  }
  return {rill::Buffer(starts), rill::Buffer(columns), rill::Buffer(values)};
}

} // namespace support
