// Lesson 4: reading any element, edges, and working in place.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  auto smooth = kernel([](Gather<float, 2, Clamp> in, Out<float, 2> out) {
    auto [row, col] = indexof(out);
    out = (in[row - 1][col] + in[row + 1][col] + in[row][col - 1] + in[row][col + 1]) / 4;
  });

  Buffer<float, 2> grid(Shape{2, 3}, {0, 8, 0, 0, 0, 4});
  smooth(grid, grid); // reads see the state before the launch
  expect("a stencil may run in place", grid, {2, 2, 3, 0, 3, 2});

  auto swap_pairs = kernel([](Gather<int, 1> in, Out<int, 1> out) { out = in[indexof(out) ^ 1]; });
  Buffer<int, 1> numbers{0, 1, 2, 3};
  swap_pairs(numbers, numbers);
  expect("and so may a swap", numbers, {1, 0, 3, 2});
}
