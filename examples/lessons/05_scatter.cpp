// Lesson 5: writing any element.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  // Two scatters in one kernel. Neither can be read.
  auto turn = kernel([](Stream<double, 2> in, Scatter<double, 2> transposed, Scatter<double, 2> mirrored) {
    auto [row, col] = indexof(in);
    transposed[col][row] = in;
    mirrored[row][in.extent(1) - 1 - col] = in;
  });
  Buffer<double, 2> matrix(Shape{2, 3}, {0.1, 0.2, 0.3, 0.4, 0.5, 0.6});
  Buffer<double, 2> transposed(Shape{3, 2});
  Buffer<double, 2> mirrored(Shape{2, 3});
  turn(matrix, transposed, mirrored);
  expect("one launch transposes", transposed, {0.1, 0.4, 0.2, 0.5, 0.3, 0.6});
  expect("and mirrors", mirrored, {0.3, 0.2, 0.1, 0.6, 0.5, 0.4});

  // The Stream gives the domain, so the scatter may have any size.
  auto place_positive = kernel([](Uniform<int> offset, Stream<float, 1> c, Scatter<float, 1> wide) {
    if_(c > 0, [&] { wide[indexof(c) + offset] = c; });
  });
  Buffer<float, 1> wide(8);
  wide.fill(9);
  place_positive(4, Buffer{1.0f, -2.0f, 3.0f}, wide);
  expect("what is not written keeps its value", wide, {9, 9, 9, 9, 1, 9, 3, 9});
}
