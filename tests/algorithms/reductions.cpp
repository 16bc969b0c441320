#include "streams.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

using namespace rill;
using namespace streams;

namespace {

/// A 2 x 2 matrix of integers that wrap, so products are exact and show any change of order.
using Matrix = uint4;

struct Product {
  Matrix operator()(const Matrix& a, const Matrix& b) const {
    return {a.x * b.x + a.y * b.z, a.x * b.y + a.y * b.w, a.z * b.x + a.w * b.z, a.z * b.y + a.w * b.w};
  }
  Value<Matrix> operator()(const Value<Matrix>& a, const Value<Matrix>& b) const {
    // Every factor and product has determinant 1, and padding would not.
    check(a.x() * a.w() - a.y() * a.z() == 1U && b.x() * b.w() - b.y() * b.z() == 1U,
          "a value that is not from the input");
    return a.xxzz() * b.xyxy() + a.yyww() * b.zwzw();
  }
  static Matrix identity() { return {1, 0, 0, 1}; }
};

int modulus = 1;
struct AddModulo {
  Value<int> operator()(const Value<int>& a, const Value<int>& b) const { return (a + b) % modulus; }
  static int identity() { return 0; }
};

int scrambled(int i) { return static_cast<int>(static_cast<unsigned>(i + 1) * 2654435761U); }

Matrix factor(int i) {
  const unsigned p = static_cast<unsigned>(scrambled(i)) >> 7U;
  const unsigned q = p * p + 3;
  return {1 + p * q, p, q, 1};
}

std::vector<int> lengths() {
  std::vector<int> all{1, 2, 3, 97, 1009, 100003, 1000003};
  for (const int tile : {16, 32, 128, 256, 1024, 4096, 4096 + 256, 16384 + 16, 65536})
    all.insert(all.end(), {tile - 1, tile, tile + 1});
  return all;
}

template <class T, std::size_t N, class Op>
std::vector<T> reduced_on_host(const std::vector<T>& values, const Shape<N>& from, const Shape<N>& to,
                               const Op& op) {
  std::vector<T> totals(static_cast<std::size_t>(to.count()));
  std::vector<bool> has_begun(totals.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::int64_t rest = static_cast<std::int64_t>(i);
    std::int64_t stride = 1;
    std::size_t place = 0;
    for (std::size_t d = N; d-- > 0; rest /= from[d], stride *= to[d])
      place += static_cast<std::size_t>(rest % from[d] / (from[d] / to[d]) * stride);
    totals[place] = has_begun[place] ? op(totals[place], values[i]) : values[i];
    has_begun[place] = true;
  }
  return totals;
}

template <class T, std::size_t N, class Op>
void check_blocks(const View<const T, N>& source, const Shape<N>& to, const Op& op) {
  CAPTURE(source.shape(), to);
  CHECK(bool(reduce_to(source, to, op).to_vector() ==
             reduced_on_host(source.to_vector(), source.shape(), to, op)));
}

template <std::size_t N>
void check_blocks(const Shape<N>& from, const Shape<N>& to) {
  const Buffer<Matrix, N> factors(from, tabulated(from.count(), factor));
  const Buffer<unsigned, N> terms = factors.field(&Matrix::y).clone();
  check_blocks(factors.view(), to, Product{});
  check_blocks(terms.view(), to, Sum{});
}

} // namespace

TEST_CASE("sum, reduce and argmin are right at every length, with one program each") {
  const PlanScope plan(GENERATE(from_range(tuned_plans())));
  const std::vector<int> numbers = tabulated(1000003, [](int i) { return scrambled(i) / 4096 * 4096; });
  const std::vector<Matrix> factors = tabulated(1000003, factor);
  const Buffer<int> all_numbers(numbers);
  const Buffer<Matrix> all_factors(factors);
  const std::int64_t compiles = stats().compiles;
  for (const int n : lengths()) {
    CAPTURE(n);
    const View<const int> some = all_numbers.view({0, n});
    CHECK(sum(some).get() == std::accumulate(numbers.begin(), numbers.begin() + n, std::int64_t{0}));
    const std::vector<int>::const_iterator least = std::min_element(numbers.begin(), numbers.begin() + n);
    CHECK(argmin(some).get() == Extremum<int>{*least, {least - numbers.begin()}});
    CHECK(reduce(all_factors.view({0, n}), Product{}).get() ==
          std::accumulate(factors.begin() + 1, factors.begin() + n, factors[0], Product{}));
  }
  // The first and later launches of a reduction may differ.
  CHECK(stats().compiles - compiles <= 7);
  CHECK(launches_in([&] { static_cast<void>(sum(all_numbers.view({0, 1024}))); }) == 1);
}

TEST_CASE("empty streams and first values", "[sanitize][oclgrind]") {
  const Buffer<Matrix> none;
  CHECK(sum(Buffer<float, 2>(Shape{3, 0})).get() == 0);
  CHECK(reduce(none, factor(1), Product{}).get() == factor(1));
  CHECK(reduce(Buffer<Matrix>{factor(2), factor(3)}, factor(1), Product{}).get() ==
        Product{}(Product{}(factor(1), factor(2)), factor(3)));
  CHECK(argmax(Buffer<float, 2>()).get().index == std::array<std::int64_t, 2>{-1, -1});
  CHECK_THROWS_WITH(reduce(none, Product{}), ContainsSubstring("reduce(s, init, op)"));
  CHECK_THROWS_WITH(reduce_axis<1>(Buffer<int, 2>(Shape{3, 0}), Sum{}), ContainsSubstring("nothing to fold"));
  CHECK(reduce_axis<0>(Buffer<int, 2>(Shape{3, 0}), Sum{}).shape() == Shape{0});
  CHECK_THROWS_WITH(reduce_to(Buffer<int>(10), Shape{4}, Sum{}), ContainsSubstring("{10} to {4}"));
}

TEST_CASE("a float sum is accurate, repeats, and needs little memory") {
  const PlanScope plan(GENERATE(from_range(tuned_plans())));
  const int n = (1 << 24) + 1;
  const Buffer<float> values =
      map([](auto i) { return cast<float>(cast<unsigned>(i) * 2654435761U >> 8U) * 0x1p-24F; }, iota(n));
  double exact = 0;
  for (unsigned i = 0; i < static_cast<unsigned>(n); ++i) exact += (i * 2654435761U >> 8U) * 0x1p-24;
  const Device device = default_device();
  device.release_pool();
  const std::int64_t before = device.used_bytes();
  const float first = sum(values);
  CHECK(first == Catch::Approx(exact).epsilon(1e-6));
  const std::int64_t held = device.used_bytes() + device.pooled_bytes();
  CHECK(held - before < n * 4 / 100);
  CHECK(sum(values).get() == first);
  CHECK(device.used_bytes() + device.pooled_bytes() == held);

  const auto add = kernel([](Stream<float> x, Reduce<float> total) { total.combine(x); });
  std::array<Scalar<float>, 2> totals;
  for (Scalar<float>& total : totals) add(values, total);
  CHECK(totals[0].get() == Catch::Approx(exact).epsilon(1e-6));
  CHECK(totals[0].get() == totals[1].get());
}

TEST_CASE("a float sum does not depend on the shapes that came before") {
  const auto new_kernel = [] {
    return kernel([](Gather<float, 2, Clamp> x, Instance<2> at, Reduce<float> total) {
      total.combine(x[at - 1] * x[at + 1]);
    });
  };
  const auto run = [](const auto& add, const Shape<2>& shape) {
    const Buffer<float, 2> values = random_normal<float>(shape, 1);
    Scalar<float> total;
    add.over(shape)(values, total);
    return total.get();
  };
  const auto used = new_kernel();
  run(used, Shape{300, 20});
  CHECK(run(used, Shape{300, 1000}) == run(new_kernel(), Shape{300, 1000}));
}

TEST_CASE("sums of bytes neither wrap nor turn unsigned") {
  const Buffer<uchar, 2> image(Shape{2, 2}, {10, 200, 100, 250});
  CHECK(sum(abs(image - sum(image) / 4)).get() == 340);
  CHECK(reduce_axis<1>(image).to_vector() == std::vector{210, 350});
  CHECK(reduce_to(image, Shape{1, 1}).at(0, 0) == 560);
  CHECK(reduce_by_key(cast<int>(image > 50), image).second.to_vector() == std::vector{10, 550});
  CHECK((max(image) - min(image)).get() == 240);
}

TEST_CASE("a Reduce operator sees the present value of a global") {
  const auto add = kernel([](Stream<int> x, Reduce<int, AddModulo> total) { total.combine(x); });
  for (const int divisor : {7, 11}) {
    modulus = divisor;
    Scalar<int> total;
    add(iota(6), total);
    CHECK(total.get() == 15 % divisor);
  }
}

TEST_CASE("functions that differ only in the operands that they pick are told apart") {
  const Buffer<int2> pairs{int2{1, 2}, int2{3, 4}, int2{5, 6}};
  const auto first = [](auto a, auto /*b*/) { return a; };
  const auto last = [](auto /*a*/, auto b) { return b; };
  CHECK(reduce(pairs, first).get() == int2{1, 2});
  CHECK(reduce(pairs, last).get() == int2{5, 6});
  CHECK(inclusive_scan(pairs, first).at(2) == int2{1, 2});
  CHECK(inclusive_scan(pairs, last).at(2) == int2{5, 6});
  CHECK(max(map([](auto v) { return v.x(); }, pairs)).get() == 5);
  CHECK(max(map([](auto v) { return v.y(); }, pairs)).get() == 6);
  for (const int limit : {2, 4, 2, 6})
    CHECK(filter(pairs, [=](auto v) { return v.x() < limit; }).size() == limit / 2);
}

TEST_CASE("sums widen, and operators that commute are recognised") {
  const Buffer<uchar4> pixels(std::vector<uchar4>(1000, uchar4{255, 1, 0, 7}));
  CHECK(sum(pixels).get() == Vector<std::int64_t, 4>{255000, 1000, 0, 7000});
  CHECK(sum(map([](auto i) { return i % 3 == 0; }, iota(1000))).get() == 334);
  CHECK(sum<double>(Buffer<float>{1e8F, 1, -1e8F}).get() == 1);
  CHECK(reduce(pixels.field(&uchar4::x), Sum{}).get() == 255000 % 256);

  using untyped::Operator;
  const auto lesser = [](auto a, auto b) { return select(a < b, a, b); };
  CHECK(Operator::of<float2>([](auto a, auto b) {
          return make<float2>(a.x() + b.x(), max(b.y(), a.y()));
        }).commutes());
  CHECK(Operator::of<int>(lesser).commutes());
  CHECK(!Operator::of<float>(lesser).commutes());
  CHECK(!Operator::of<int>([](auto a, auto /*b*/) { return a; }).commutes());
  CHECK(!Operator::of<int2>([](auto a, auto b) { return a + b.yx(); }).commutes());
  CHECK(!Operator::of<Matrix>(Product{}).commutes());
}

TEST_CASE("argmax takes the first of equals at any rank, and skips NaN", "[sanitize]") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float lowest = -std::numeric_limits<float>::infinity();
  Buffer<float, 3> cube(Shape{5, 6, 7});
  cube.fill(nan);
  CHECK(argmax(cube).get().index == std::array<std::int64_t, 3>{-1, -1, -1});
  cube.view({2, 5}, {3, 6}, {4, 7}).fill(lowest);
  CHECK(argmax(cube).get() == Extremum<float, 3>{lowest, {2, 3, 4}});
  cube.view({4, 5}, {1, 3}, {0, 2}).fill(8);
  CHECK(argmax(cube).get() == Extremum<float, 3>{8, {4, 1, 0}});
  CHECK(argmax(cube.transposed()).get() == Extremum<float, 3>{8, {0, 1, 4}});
}

TEST_CASE("reduce_to and reduce_axis fold blocks in order") {
  const PlanScope plan(GENERATE(from_range(tuned_plans())));
  check_blocks(Shape{18, 1200}, Shape{6, 400});
  check_blocks(Shape{34, 1301}, Shape{2, 1});
  check_blocks(Shape{9001, 3}, Shape{1, 3});
  const Buffer<int, 2> grid(Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  CHECK(reduce_axis<0>(grid, Sum{}).to_vector() == std::vector{5, 7, 9});
  CHECK(reduce_axis<0>(grid.transposed(), Max{}).to_vector() == std::vector{3, 6});
}

TEST_CASE("blocks of any shape, in any view", "[.slow]") {
  const PlanScope plan(GENERATE(from_range(all_plans())));
  for (const Shape<3>& to :
       {Shape{1, 1, 1}, Shape{6, 1, 1}, Shape{1, 300, 1}, Shape{1, 1, 520}, Shape{6, 300, 1},
        Shape{6, 1, 520}, Shape{1, 300, 520}, Shape{3, 2, 2}, Shape{2, 100, 260}, Shape{6, 300, 520}}) {
    check_blocks(Shape{6, 300, 520}, to);
    const Buffer<Matrix, 3> factors(Shape{521, 302, 6}, tabulated(521 * 302 * 6, factor));
    const View<const Matrix, 3> turned = factors.view({1, 521}, {1, 301}, {0, 6}).transposed();
    check_blocks(turned, to, Product{});
    check_blocks(turned.field(&Matrix::y), to, Sum{});
  }
  check_blocks(Shape{3, 70001, 5}, Shape{3, 1, 5});
  check_blocks(Shape{3, 70001}, Shape{3, 1});
  check_blocks(Shape{70001, 3}, Shape{70001, 1});
  check_blocks(Shape{3 * 70001}, Shape{3});
  check_blocks(Shape{(1 << 24) + 1}, Shape{1});
}

TEST_CASE("a kernel writes outputs and several Reduce results in one pass", "[sanitize]") {
  const PlanScope plan(GENERATE(from_range(all_plans())));
  const auto edges =
      kernel([](Gather<int, 2, Clamp> image, Out<int, 2> slope, Reduce<std::int64_t> total,
                Reduce<int2, Max> largest, Reduce<int, Sum, 1> counts, Reduce<short, Min, 1> least) {
        const auto [row, col] = indexof(slope);
        const Value<int> step = image[row][col + 1] - image[row][col - 1];
        slope = step;
        if_(step < 0, [] { return_(); });
        total.combine(step);
        largest.combine(make<int2>(step, row));
        counts[step % 4].combine(1);
        least[row % least.extent(0)].combine(cast<short>(step));
      });
  Scalar<std::int64_t> total;
  Scalar<int2> largest;
  Buffer<int> counts(4);
  Buffer<short> least(3);
  for (const Shape<2>& shape : {Shape{301, 1037}, Shape{1, 1}, Shape{7, 0}, Shape{33, 17}}) {
    CAPTURE(shape);
    const std::vector<int> pixels =
        tabulated(shape.count(), [](int i) { return scrambled(scrambled(i) >> 9) >> 20; });
    Buffer<int, 2> image(shape, pixels);
    edges(image, image, total, largest, counts, least);
    const std::vector<int> slopes = image.to_vector();
    std::vector<int> expected_slopes(pixels.size());
    std::int64_t expected_total = 0;
    int2 expected_largest = Max::identity<int2>();
    std::vector<int> expected_counts(4);
    std::vector<short> expected_least(3, Min::identity<short>());
    const std::size_t cols = static_cast<std::size_t>(shape[1]);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      const int step = expected_slopes[i] =
          pixels[i % cols + 1 < cols ? i + 1 : i] - pixels[i % cols > 0 ? i - 1 : i];
      if (step < 0) continue;
      expected_total += step;
      expected_largest = Max{}(expected_largest, int2{step, static_cast<int>(i / cols)});
      ++expected_counts[static_cast<std::size_t>(step % 4)];
      expected_least[i / cols % 3] = std::min(expected_least[i / cols % 3], static_cast<short>(step));
    }
    CHECK(bool(slopes == expected_slopes));
    CHECK(total.get() == expected_total);
    CHECK(largest.get() == expected_largest);
    CHECK(counts.to_vector() == expected_counts);
    CHECK(least.to_vector() == expected_least);
  }
}

TEST_CASE("a Reduce keeps the order of instances") {
  const PlanScope plan(GENERATE(from_range(tuned_plans())));
  const auto multiply =
      kernel([](Stream<Matrix, 2> m, Reduce<Matrix, Product> product) { product.combine(m); }).frozen();
  const auto in_groups = kernel([](Group<64> group, Stream<Matrix> m, Reduce<Matrix, Product> product) {
    const Value<Matrix> whole = group.reduce(m, Product{});
    if_(group.local() == 5, [&] { product.combine(whole); });
  });
  for (const int rows : {0, 1, 1201}) {
    const std::vector<Matrix> factors = tabulated(rows * 64, factor);
    const Matrix expected = std::accumulate(factors.begin(), factors.end(), Product::identity(), Product{});
    Scalar<Matrix> product;
    multiply(Buffer<Matrix, 2>(Shape{rows, 64}, factors), product);
    CHECK(product.get() == expected);
    product = {};
    in_groups(Buffer<Matrix>(factors), product);
    CHECK(product.get() == expected);
  }
}

TEST_CASE("a Reduce works with a Group, and a fault names its instance") {
  const auto count = kernel(
      [](Group<32> group, Instance<1> i, Uniform<int> last, Reduce<int> groups, Reduce<int, Sum, 1> bins) {
        groups.combine(group.reduce(1));
        bins[select(i == last, 9, 1)].combine(1);
      });
  Scalar<int> total;
  Buffer<int> bins{5, 5};
  count.over(Shape{64000})(-1, total, bins);
  CHECK(total.get() == 64000 * 32);
  CHECK(bins.to_vector() == std::vector{0, 64000});
  count.over(Shape{64000})(50001, total, bins);
  CHECK_THROWS_WITH(total.get(), ContainsSubstring("instance 50001 of {64000}: subscript 9"));
}

TEST_CASE("reductions reach past 2^31 elements", "[.slow]") {
  const PlanScope plan(GENERATE(from_range(tuned_plans())));
  constexpr std::int64_t n = (std::int64_t{1} << 31) + 12345;
  Buffer<std::uint8_t> bytes(n);
  bytes.fill(3);
  bytes.view({n - 2, n - 1}).fill(1);
  CHECK(sum(bytes).get() == 3 * n - 2);
  CHECK(argmin(bytes).get() == Extremum<std::uint8_t>{1, {n - 2}});
  CHECK(reduce(iota(n), [](auto /*a*/, auto b) { return b; }).get() == n - 1);
  Scalar<std::int64_t> total;
  kernel([](Stream<std::uint8_t> x, Reduce<std::int64_t> all) { all.combine(x); })(bytes, total);
  CHECK(total.get() == 3 * n - 2);
}
