// A prefix sum by doubling, after Hillis and Steele. rill::inclusive_scan needs far fewer passes.

#include "support/example.hpp"

#include <rill/rill.hpp>

#include <numeric>

using namespace rill;
using support::expect;

namespace {

const auto add_earlier = kernel([](Uniform<int> distance, Gather<int, 1, Zero> in, Out<int, 1> out) {
  auto i = indexof(out);
  out = in[i] + in[i - distance];
});

void program(int length) {
  std::vector<int> numbers = support::random_numbers(length, -9, 10);
  Buffer sums(numbers);
  for (int distance = 1; distance < length; distance *= 2) add_earlier(distance, sums, sums);

  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  expect("std::partial_sum agrees", sums, numbers);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the length", 100000, 1, 1 << 27}, program);
}
