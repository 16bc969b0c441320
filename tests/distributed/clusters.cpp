#include "kernels/heat.hpp"
#include "support/catch.hpp"
#include "test_cluster.hpp"

#include <rill/distributed/distributed.hpp>
#include <rill/testing/samples.hpp>

#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

using namespace rill;

namespace {

template <class T>
std::vector<T> noise(std::int64_t count) {
  std::vector<T> values(static_cast<std::size_t>(count));
  testing::fill_at_random(values.data(), values.size(), types::description<T>, -100, 100, 1);
  return values;
}

/// x -> a x + b. Composing these is associative and not commutative.
const auto compose = [](const Value<uint2>& f, const Value<uint2>& g) {
  return make<uint2>(f.x() * g.x(), f.y() * g.x() + g.y());
};

struct Compose {
  auto operator()(const Value<uint2>& f, const Value<uint2>& g) const { return compose(f, g); }
  static uint2 identity() { return {1, 0}; }
};

} // namespace

TEST_CASE("a stencil equals the one on a single device, bit for bit", "[sanitize]") {
  for (const Cluster& cluster : {test::even_cluster(), test::uneven_cluster()}) {
    for (const Shape<2>& shape : {Shape{67, 90}, Shape{3, 90}, Shape{1, 90}, Shape{0, 90}, Shape{5, 0}}) {
      CAPTURE(shape);
      const std::vector<float> start = noise<float>(shape.count());
      Buffer<float, 2> alone(shape, start);
      Partitioned<float, 2> now(cluster, shape, start, Halo{1});
      Partitioned<float, 2> next(cluster, shape, Halo{3});
      for (int step = 0; step < 4; ++step) {
        kernels::diffuse(0.2f, alone, alone);
        kernels::diffuse(0.2f, now, next);
        swap(now, next);
      }
      CHECK(now.to_vector() == alone.to_vector());
      kernels::diffuse(0.2f, alone, alone);
      kernels::diffuse.frozen()(0.2f, now, now);
      CHECK(now.to_vector() == alone.to_vector());
    }
  }
}

TEST_CASE("positions, extents and edges are those of the whole") {
  const auto k = kernel([](Gather<int, 1, Wrap> wrap, Gather<int, 1, Mirror> mirror,
                           Gather<int, 1, Zero> zero, Gather<int, 1> table, Uniform<int> reach,
                           Instance<1, std::int64_t> i, InOut<int4, 1> out, Row<int, 2> row) {
    for (auto d : range(-reach, reach + 1))
      out += d * make<int4>(wrap[i + d], mirror[indexof(out) + d], zero[indexof(out) + d],
                            table[table.extent(0) - 1 - i]) +
             wrap.extent(0);
    row[1] = row.extent(0) * 1000 + out.extent(0) + indexof(row);
  });
  for (const Cluster& cluster : {test::even_cluster(), test::uneven_cluster()}) {
    for (const int rows : {200, 7, 2}) {
      CAPTURE(rows);
      const Buffer<int, 1> in(noise<int>(rows));
      Buffer<int4, 1> out(rows);
      Buffer<int, 2> row(Shape{rows, 2});
      k(in, in, in, in, 5, out, row);

      const Partitioned<int, 1> split_in(cluster, in.shape(), in.to_vector(), Halo{5});
      Partitioned<int4, 1> split_out(cluster, out.shape());
      Partitioned<int, 2> split_row(cluster, row.shape());
      k.over(Shape{rows})(split_in, split_in, split_in, Replicated(split_in), Scalar(5), split_out,
                          split_row);
      CHECK(split_out.to_vector() == out.to_vector());
      CHECK(split_row.to_vector() == row.to_vector());
    }
  }
}

TEST_CASE("a read past the halo is a fault in every process, wherever the parts meet") {
  const Cluster cluster = test::even_cluster();
  const auto k = kernel([](Uniform<int2> far, Gather<int, 2> in, Out<int, 2> out) {
    auto [y, x] = indexof(out);
    out = in[y + select(y == far.x() && x == 2, far.y(), 0)][x] + select(y < 0, in[0][0], 0);
  });
  Partitioned<int, 2> in(cluster, Shape{40, 3}, Halo{1});
  Partitioned<int, 2> out(cluster, in.shape());
  in.fill(1);
  const auto run = [&](int row, int step) {
    // The fault may come from the second launch, which waits for the halos.
    for (int i = 0; i < 2; ++i) k(int2{row, step}, in, out);
    cluster.finish();
  };
  CHECK_THROWS_WITH(run(35, -2),
                    ContainsSubstring("instance {35, 2} of {40, 3}: row 33 is past the halo of parameter 2"));
  CHECK_THROWS_AS(run(19, 2), KernelFault);
  CHECK_THROWS_WITH(run(39, 1),
                    ContainsSubstring("subscript 40 is out of range") && ContainsSubstring("extent is 40"));
  CHECK_NOTHROW(run(19, 1));
  CHECK(out.to_vector() == std::vector<int>(120, 1));
}

TEST_CASE("what does not fit a cluster is refused") {
  const Cluster cluster = test::even_cluster();
  const auto k = kernel([](Gather<int, 2> a, Stream<int, 2> b, Out<int, 2> c) { c = a[indexof(c)] + b; });
  Partitioned<int, 2> a(cluster, Shape{4, 2});
  Partitioned<int, 2> b(cluster, Shape{5, 2});
  Partitioned<int, 2> other(test::even_cluster(), Shape{4, 2});
  CHECK_THROWS_WITH(k(a, a, b),
                    ContainsSubstring("the domain is {4, 2}, but parameter 3 has the shape {5, 2}"));
  CHECK_THROWS_WITH(k(b, a, a), ContainsSubstring("use a Replicated"));
  CHECK_THROWS_WITH(k(a, other, a), ContainsSubstring("different clusters"));
  CHECK_THROWS_WITH(Partitioned<int>(cluster, Shape{4}, Halo{-1}), ContainsSubstring("a halo has 0 to"));
  CHECK_THROWS_WITH(Cluster({default_device()}, {-1}), ContainsSubstring("weights"));
  CHECK_THROWS_WITH(Cluster(std::vector<Device>()), ContainsSubstring("at least one device"));
}

TEST_CASE("algorithms combine the parts in order") {
  const Cluster cluster = test::uneven_cluster();
  for (const int count : {1000, 2}) {
    CAPTURE(count);
    std::vector<uint2> maps = noise<uint2>(count);
    // Odd factors, so that no prefix forgets those before it.
    for (uint2& f : maps) f.x |= 1U;
    const auto on_host = [](uint2 f, uint2 g) { return uint2{f.x * g.x, f.y * g.x + g.y}; };
    const Partitioned<uint2> split(cluster, Shape{count}, maps);
    std::vector<uint2> expected(maps.size());
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), on_host);
    CHECK(inclusive_scan(split, compose).to_vector() == expected);
    CHECK(reduce(split, compose).get() == expected.back());
    CHECK(reduce(split, uint2{3, 4}, compose).get() == on_host({3, 4}, expected.back()));
    // With a halo, a part's interior runs before its first rows.
    Scalar<uint2> composed;
    kernel([](Instance<1> i, Gather<uint2, 1> f, Reduce<uint2, Compose> all) {
      all.combine(f[i]);
    }).over(split.shape())(Partitioned<uint2>(cluster, split.shape(), maps, Halo{1}), composed);
    CHECK(composed.get() == expected.back());
    std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), uint2{3, 4}, on_host);
    CHECK(exclusive_scan(split, uint2{3, 4}, compose).to_vector() == expected);
  }

  std::vector<float> values(60, 2);
  values[0] = NAN;
  values[7] = values[58] = 3;
  values[53] = values[59] = 1;
  const Partitioned<float, 2> grid(cluster, Shape{30, 2}, values);
  CHECK(argmin(grid).get() == Extremum<float, 2>{1, {26, 1}});
  CHECK(argmax(grid).get() == Extremum<float, 2>{3, {3, 1}});
  CHECK(histogram(grid, 3, 1.0f, 4.0f).to_vector() == std::vector<std::uint64_t>{2, 55, 2});
  const auto product = map([](auto a, auto b) { return cast<int>(a * b); }, grid, grid);
  CHECK(sum(product).get() == 2 * 1 + 55 * 4 + 2 * 9);
  CHECK(product.evaluate().to_vector()[58] == 9);

  const Partitioned<float, 2> empty(cluster, Shape{0, 2});
  CHECK(sum(empty).get() == 0);
  CHECK(argmin(empty).get().index[0] == -1);
  CHECK_THROWS_AS(reduce(empty, Sum{}), ShapeError);
}
