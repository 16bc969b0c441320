// A binary search for each of many keys. rill::lower_bound does the same for any element type.

#include "kernels/binary_search.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

#include <algorithm>

using namespace rill;
using support::expect;

namespace {

void program(int length) {
  std::vector<int> sorted = support::random_numbers(length, 0, length);
  std::ranges::sort(sorted);
  const std::vector<int> keys = support::random_numbers(length, -10, length + 10);

  Buffer<int> positions(length);
  kernels::binary_search(Buffer(sorted), Buffer(keys), positions);

  std::vector<int> expected;
  for (const int key : keys)
    expected.push_back(static_cast<int>(std::ranges::lower_bound(sorted, key) - sorted.begin()));
  expect("std::lower_bound agrees", positions, expected);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the number of elements and of keys", 10000, 1, 1 << 26}, program);
}
