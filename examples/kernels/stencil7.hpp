#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// One step of heat diffusion in a volume with insulated walls.
inline const auto stencil7 = kernel([](Gather<float, 3, Clamp> grid, Out<float, 3> next) {
  auto [z, y, x] = indexof(next);
  Value<float> around = grid[z - 1][y][x] + grid[z + 1][y][x] + grid[z][y - 1][x] + grid[z][y + 1][x] +
                        grid[z][y][x - 1] + grid[z][y][x + 1];
  next = 0.4f * grid[z][y][x] + 0.1f * around;
});

} // namespace kernels
