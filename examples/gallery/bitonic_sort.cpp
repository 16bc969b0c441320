// Batcher's bitonic sorting network, in place. For real work, rill::sort is faster and takes any length.

#include "support/example.hpp"

#include <rill/rill.hpp>

#include <algorithm>

using namespace rill;
using support::expect;

namespace {

/// Each element meets the one `distance` away. Blocks rise and fall by turns.
const auto compare_pairs =
    kernel([](Uniform<int> block, Uniform<int> distance, Gather<int, 1> in, Out<int, 1> out) {
      auto i = indexof(out);
      auto mine = in[i];
      auto other = in[i ^ distance];
      Value<bool> takes_lesser = ((i & block) == 0) == ((i & distance) == 0);
      out = select(takes_lesser, min(mine, other), max(mine, other));
    });

void program(int bits) {
  std::vector<int> numbers = support::random_numbers(1 << bits, -1000000, 1000000);
  Buffer keys(numbers);
  for (int stage = 0; stage < bits; ++stage) {
    for (int distance = 1 << stage; distance > 0; distance /= 2)
      compare_pairs(2 << stage, distance, keys, keys);
    support::show_progress(stage, bits);
  }

  std::ranges::sort(numbers);
  expect("std::sort agrees", keys, numbers);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the base-2 logarithm of the length", 14, 1, 26}, program);
}
