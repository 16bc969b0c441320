#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <cstdint>
#include <numeric>
#include <vector>

using namespace rill;

TEST_CASE("a chain of maps runs as one kernel and keeps its inputs") {
  Buffer<float, 2> a(Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  float gain = 2;
  const Lazy<float, 2> d = map([&](auto x, auto y) { return (x - y) * gain; }, a * 2 + a, a);
  gain = 100;
  a.fill(0);
  const std::int64_t before = stats().launches;
  const Buffer<float, 2> kept = d;
  CHECK(stats().launches == before + 1);
  CHECK(kept.to_vector() == std::vector<float>{4, 8, 12, 16, 20, 24});
  CHECK(launch::in_order(kept.transposed()).to_vector() == std::vector<float>{4, 16, 8, 20, 12, 24});
  CHECK(resized(iota(3), Shape{5}).to_vector() == std::vector{0, 0, 1, 1, 2});
  CHECK(linspace(0.0F, 1.0F, 5).to_vector() == std::vector{0.F, .25F, .5F, .75F, 1.F});
  Scalar<float> s = 3.0F;
  s = s * s + 1;
  s += 2;
  CHECK(s.get() == 12);
  a += s;
  CHECK(a.at(1, 1) == 12);
  Buffer<int> out(4);
  kernel([](Uniform<int> k, Gather<int, 1, Wrap> g, Gather<int> c, Stream<int> i, Out<int> o) {
    o = g[i - 1] + k + c[i];
  })(s, iota(3), iota(4) * 100, iota(4), out);
  CHECK(out.to_vector() == std::vector{14, 112, 213, 314});
}
