// Lesson 1: a kernel is a lambda that runs once for each element.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  auto saxpy = kernel(
      [](Uniform<float> a, Stream<float, 1> x, Stream<float, 1> y, Out<float, 1> z) { z = a * x + y; });

  Buffer<float, 1> x(std::vector<float>{1, 2, 3});
  Buffer<float, 1> y{10, 20, 30};
  Buffer<float, 1> z(x.shape());
  saxpy(2.0f, x, y, z);                      // returns at once
  std::vector<float> result = z.to_vector(); // waits
  expect("z = 2 x + y", result, {12, 24, 36});

  // An Out cannot be read, so `z += x` would not compile. An InOut can.
  auto add = kernel([](Stream<float, 1> step, InOut<float, 1> total) { total += step; });
  for (int i = 0; i < 100; ++i) add(x, z);
  expect("launches run in order", z, {112, 224, 336});

  std::puts(saxpy.source().c_str());
}
