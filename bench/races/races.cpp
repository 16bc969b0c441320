// Kernels under race checks, against the plain plan without them.

#include "harness/suite.hpp"

#include <rill/rill.hpp>

#include <memory>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

using namespace rill;

/// Each kernel turns this square of ones into a square of one known value.
struct Squares {
  explicit Squares(int side) : in(Shape{side, side}), out(Shape{side, side}) { in.fill(1); }

  Buffer<float, 2> in;
  Buffer<float, 2> out;
};

const auto flip = kernel([](Stream<float, 2> in, Scatter<float, 2> out) {
  auto [y, x] = indexof(in);
  out[in.extent(0) - 1 - y][in.extent(1) - 1 - x] = in;
});

/// The side is a power of two, so an odd factor permutes.
const auto shuffle = kernel([](Stream<float, 2> in, Scatter<float, 2> out) {
  auto [y, x] = indexof(in);
  out[(y + x * 617) & (in.extent(0) - 1)][(x * 331) & (in.extent(1) - 1)] = in;
});

const auto flip_tiles = kernel([](Group<16, 16> group, Stream<float, 2> in, Out<float, 2> out) {
  Shared<float, 16, 16> tile;
  auto [y, x] = group.local();
  tile[y][x] = in;
  group.barrier();
  out = tile[x][y];
});

const auto square_in_tiles = kernel([](Group<16, 16> group, Gather<float, 2> in, Out<float, 2> out) {
  Shared<float, 16, 16> a;
  Shared<float, 16, 16> b;
  auto [y, x] = group.local();
  auto [row, col] = indexof(out);
  Var total = 0.0f;
  for (auto k : range(0, in.extent(1), 16)) {
    a[y][x] = in[row][k + x];
    b[y][x] = in[k + y][col];
    group.barrier();
    for (auto j : range(16)) total += a[y][j] * b[j][x];
    group.barrier();
  }
  out = total;
});

template <class K>
void add(Suite& suite, const char* name, const K& k, int side, float expected) {
  const auto contender = [=, &k](bool is_checked) -> MakeTrial {
    return [=, &k] {
      const std::shared_ptr<Squares> squares = std::make_shared<Squares>(side);
      const auto run = [=, &k] {
        const RaceCheckScope checks(is_checked);
        const PlanScope plan(is_checked ? default_device().plan() : Plan::Plain);
        k(squares->in, squares->out);
      };
      const auto check = [=] {
        if (squares->out.to_vector() != std::vector<float>(squares->out.size(), expected))
          throw std::runtime_error("the result is wrong");
      };
      return make_trial(
          run, [] { default_device().finish(); }, check);
    };
  };
  suite.add(name).add("rill", contender(true)).add("plain", contender(false), {0.1, 0.1});
}

} // namespace

void describe(Suite& suite) {
  const int side = sized(2048, 4096);
  add(suite, "scatter_in_order", flip, side, 1);
  add(suite, "scatter_at_random", shuffle, side, 1);
  add(suite, "shared_transpose", flip_tiles, side, 1);
  add(suite, "shared_product", square_in_tiles, side / 4, static_cast<float>(side) / 4);
}

} // namespace bench
