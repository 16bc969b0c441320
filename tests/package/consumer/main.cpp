// Two source files that each launch a kernel must link, and share one device and one count of launches.

#include "twice.hpp"

#include <vector>

int main() {
  rill::Buffer<int, 1> numbers(std::vector<int>{1, 2, 3});
  rill::kernel([](rill::InOut<int, 1> number) { number += 1; })(numbers);
  const rill::Stats before = rill::stats();
  twice(numbers);
  const bool counted = rill::stats().launches == before.launches + 1;
  return counted && numbers.to_vector() == std::vector<int>{4, 6, 8} ? 0 : 1;
}
