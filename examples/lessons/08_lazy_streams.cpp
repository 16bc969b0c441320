// Lesson 8: lazy streams, reductions, and results that stay on the device.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  Buffer<float, 2> a(Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  Buffer<float, 2> b(Shape{2, 3}, {1, 2, 5, 4, 5, 9});

  auto squares = map([](auto x, auto y) { return (x - y) * (x - y); }, a, b); // nothing runs yet
  float error = sum(squares);                                                 // one pass over a and b
  Extremum<float, 2> worst = argmax(squares);
  expect("the squared error", error, 13);
  expect("and where it is greatest", worst.index, {1, 2});

  Scalar<float> mean = sum(a) / 6; // stays on the device, so nothing waits
  Buffer<float, 2> centred = a - mean;
  expect("a Scalar meets every element", centred, {-2.5, -1.5, -0.5, 0.5, 1.5, 2.5});

  expect("the greatest of each row", reduce_axis<1>(b, Max{}), {5, 9});
}
