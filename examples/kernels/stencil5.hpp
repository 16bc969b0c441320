#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// Each cell becomes the mean of itself and its four neighbours.
inline const auto stencil5 = kernel([](Gather<float, 2, Clamp> grid, Out<float, 2> next) {
  auto [y, x] = indexof(next);
  next = 0.2f * (grid[y][x] + grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]);
});

} // namespace kernels
