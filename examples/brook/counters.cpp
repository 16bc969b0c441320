// Counting up and down in bins that many instances share.

#include <rill/rill.hpp>

#include <cstdio>
#include <vector>

using namespace rill;

int main() {
  auto count =
      kernel([](Stream<int, 1> bin, Stream<int, 1> move, Atomic<int, 1> counts) { counts[bin] += move; });

  Buffer<int, 1> bins(std::vector<int>{10, 20, 30, 20, 30});
  Buffer<int, 1> moves(std::vector<int>{+1, +1, -1, +1, -1});
  Buffer<int, 1> counts(40);
  count(bins, moves, counts);

  std::printf("Bins 10, 20 and 30 hold %d, %d and %d.\n", counts.at(10), counts.at(20), counts.at(30));
  return counts.at(10) == 1 && counts.at(20) == 2 && counts.at(30) == -2 ? 0 : 1;
}
