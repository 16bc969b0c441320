// Lesson 6: instances that work together, through atomics and in groups.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  auto count =
      kernel([](Stream<int, 1> bin, Stream<int, 1> move, Atomic<int, 1> counts) { counts[bin] += move; });
  Buffer<int, 1> counts(4);
  count(Buffer{1, 2, 3, 2, 3}, Buffer{+1, +1, -1, +1, -1}, counts);
  expect("no update is lost", counts, {0, 1, 2, -2});

  auto reverse_and_centre = kernel([](Group<4> group, InOut<float, 1> x) {
    Shared<float, 4> tile;
    tile[group.local()] = x;
    group.barrier();
    x = tile[3 - group.local()] - group.reduce(x, Sum{}) / 4;
  });
  Buffer<float, 1> values{1, 2, 3, 6, 10, 20, 30, 40};
  reverse_and_centre(values);
  expect("each four are reversed, less their mean", values, {3, 0, -1, -2, 15, 5, -5, -15});
}
