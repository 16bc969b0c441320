// Lesson 3: variables, branches, loops and helper functions.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

// A helper is a plain function of kernel values.
Value<int> collatz_steps(Value<int> start) {
  Var n = start;
  Var steps = 0;
  while_([&] { return n != 1; },
         [&] {
           if_(n % 2 == 0, [&] { n /= 2; }).else_([&] { n = 3 * n + 1; });
           ++steps;
         });
  return steps;
}

int main() {
  auto count = kernel([](Stream<int, 1> start, Out<int, 1> steps) { steps = collatz_steps(start); });
  Buffer<int, 1> steps(3);
  count(Buffer{1, 6, 27}, steps);
  expect("each instance loops for as long as it needs", steps, {0, 8, 111});

  const std::vector<float> coefficients{2, 0, 1};
  auto add_up = kernel([&](Stream<int, 1> n, Out<float, 1> result) {
    Var total = 0.0f;
    for (auto x : range(n)) { // a loop on the device
      Var term = 0.0f;
      for (float c : coefficients) term = term * x + c; // a loop on the host, which unrolls
      total += term;
    }
    result = total;
  });
  Buffer<float, 1> sums(3);
  add_up(Buffer{0, 1, 4}, sums);
  expect("the sums of 2 x^2 + 1 for x below n", sums, {0, 1, 32});
}
