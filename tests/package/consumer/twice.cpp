#include "twice.hpp"

void twice(rill::Buffer<int, 1>& numbers) {
  rill::kernel([](rill::InOut<int, 1> number) { number *= 2; })(numbers);
}
