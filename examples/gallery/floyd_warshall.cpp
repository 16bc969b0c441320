// The shortest paths between all pairs of towns, by Floyd and Warshall's method, in place.

#include "support/example.hpp"

#include <rill/rill.hpp>

#include <algorithm>

using namespace rill;
using support::expect;

namespace {

const auto try_via = kernel([](Uniform<int> via, Gather<int, 2> known, Out<int, 2> shortest) {
  auto [from, to] = indexof(shortest);
  shortest = min(known[from][to], known[from][via] + known[via][to]);
});

/// The distances from town 0, by Bellman and Ford's method.
std::vector<int> from_first_town(const std::vector<int>& roads, std::size_t towns) {
  std::vector<int> best(roads.data(), roads.data() + towns);
  for (std::vector<int> before; before != best;) {
    before = best;
    for (std::size_t via = 0; via < towns; ++via)
      for (std::size_t to = 0; to < towns; ++to)
        best[to] = std::min(best[to], best[via] + roads[via * towns + to]);
  }
  return best;
}

void program(int towns) {
  const std::size_t count = static_cast<std::size_t>(towns);
  std::vector<int> roads = support::random_numbers(towns * towns, 1, 1000);
  for (std::size_t town = 0; town < count; ++town) roads[town * count + town] = 0;

  Buffer distances(Shape{towns, towns}, roads);
  for (int via = 0; via < towns; ++via) {
    try_via(via, distances, distances);
    support::show_progress(via, towns);
  }
  expect("Bellman and Ford agree", distances.slice(0, 0), from_first_town(roads, count));
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the number of towns", 200, 1, 8192}, program);
}
