// Lesson 9: sorts, scans, and results whose length the data decides.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  Buffer<int, 1> numbers{5, -1, 3, 5, -4, 2};

  Buffer<int, 1> positive = filter(numbers, [](auto x) { return x > 0; });
  sort(positive);
  Buffer<int, 1> totals = inclusive_scan(positive);
  expect("the running totals of the sorted positive numbers", totals, {2, 5, 10, 15});

  auto factorise = kernel([](Stream<int, 1> number, Push<int> factors, Reduce<int, Max> greatest) {
    Var<int> rest = number;
    for (auto p : range(2, number + 1))
      while_([&] { return rest % p == 0; },
             [&] {
               factors.push(p);
               greatest.combine(p);
               rest /= p;
             });
  });
  Buffer<int, 1> factors;
  Scalar<int> greatest;
  factorise(Buffer{12, 1, 35}, factors, greatest);
  expect("pushes are packed in instance order", factors, {2, 2, 3, 5, 7});
  expect("and the same kernel reduces", greatest, 7);
}
