#include "support.hpp"

#include <array>
#include <climits>
#include <memory>
#include <numeric>

using namespace rill;
using namespace language;

namespace {

int global_offset = 0;

void add_offset(const Stream<int, 1>& in, Out<int, 1>& out) { out = in + global_offset; }

} // namespace

TEST_CASE("saxpy is right at any length and offset, and compiles for neither", "[sanitize]") {
  const auto saxpy = kernel([](Uniform<float> a, Stream<float3, 1> x, InOut<float3, 1> y) { y = a * x + y; });
  const auto point = [](int i) { return float3{1, 2, 3} * i; };
  on_all_plans([&] {
    const Buffer<float3, 1> x(tabulate<float3>(1100, point));
    for (const int length : {0, 1, 17, 1009}) {
      Buffer<float3, 1> y(1100);
      saxpy(2, x.view({1, 1 + length}), y.view({3, 3 + length}));
      CHECK(y.to_vector() == tabulate<float3>(1100, [&](int i) {
              return i >= 3 && i < 3 + length ? point(i - 2) * 2 : float3{};
            }));
    }
    const std::int64_t compiles = stats().compiles;
    Buffer<float3, 1> y(1100);
    saxpy(0.25, x.view({1, 1014}), y.view({3, 1016}));
    CHECK(stats().compiles == compiles);
  });
}

TEST_CASE("captures and globals have their values at the launch, and a sweep compiles at most twice") {
  int scale = 0;
  const auto scaled = kernel([&](Out<int, 1> out) { out = indexof(out) * scale + global_offset; });
  Buffer<int, 1> out(3);
  const std::int64_t compiles = stats().compiles;
  bool all_right = true;
  for (scale = 0; scale < 1000; ++scale) {
    global_offset = -scale;
    scaled(out);
    all_right = all_right && out.to_vector() == std::vector<int>{-scale, 0, scale};
  }
  CHECK(all_right);
  CHECK(stats().compiles - compiles <= 2);
}

TEST_CASE("traces of one shape do not share a program") {
  bool is_reversed = false;
  const auto subtract =
      kernel([&](Stream<int, 1> a, Stream<int, 1> b, Out<int, 1> out) { out = is_reversed ? b - a : a - b; });
  const Buffer<int, 1> a(std::vector<int>{5});
  const Buffer<int, 1> b(std::vector<int>{3});
  Buffer<int, 1> out(1);
  for (const int wanted : {2, -2, 2}) {
    is_reversed = wanted < 0;
    subtract(a, b, out);
    CHECK(out.at(0) == wanted);
  }
}

TEST_CASE("a frozen kernel is traced once", "[sanitize]") {
  int traces = 0;
  int captured = 1;
  const auto frozen = kernel([&](Uniform<int> a, Scatter<int, 1> out, Instance<1> i) {
                        ++traces;
                        out[i] = a + captured;
                      }).frozen();
  captured = 100;
  Buffer<int, 1> out(3);
  frozen.over(Shape{3})(10, out);
  frozen.over(Shape{2})(20, out);
  CHECK(out.to_vector() == std::vector<int>{21, 21, 11});
  CHECK(traces == 1);
}

TEST_CASE("functions, mutable lambdas and lambdas that only move are kernels") {
  Buffer<int, 1> data(2);
  global_offset = 7;
  kernel(add_offset)(data, data);
  CHECK(data.at(1) == 7);

  const auto count = kernel([launches = std::make_unique<int>(0), step = 0](Out<int, 1> out) mutable {
    out = ++*launches * ++step;
  });
  count(data);
  count.over(Shape{2})(data);
  count(data);
  CHECK(data.at(1) == 9);
}

TEST_CASE("a kernel made anew for each call keeps its program") {
  Buffer<int, 1> data(2);
  const auto increment = [&] { kernel([](InOut<int, 1> x) { x += 41; })(data); };
  increment();
  const std::int64_t compiles = stats().compiles;
  increment();
  CHECK(data.at(0) == 82);
  CHECK(stats().compiles == compiles);
}

TEST_CASE("a kernel calls a kernel, whose return_ ends only that call", "[oclgrind]") {
  const auto look_up = kernel([](Gather<int, 1, Wrap> table, Uniform<int> shift, Stream<int, 1> key,
                                 InOut<int, 1> sum, Instance<1> i) {
    if_(i % 2 == 1, [] { return_(); });
    sum += table[key + shift];
  });
  const auto outer = kernel([&](Gather<int, 1, Wrap> table, InOut<int3, 1> out) {
    Var partial = 100;
    look_up(table, 1, indexof(out), partial);
    look_up(table, partial, 0, out.y());
    out.x() = partial;
    out.z() = 1;
  });
  on_both_plans([&] {
    Buffer<int3, 1> out(19);
    outer(Buffer<int, 1>(counting<int>(7)), out);
    CHECK(out.to_vector() == tabulate<int3>(19, [](int i) {
            const int partial = 100 + (i + 1) % 7;
            return i % 2 == 1 ? int3{100, 0, 1} : int3{partial, partial % 7, 1};
          }));
  });

  const auto planar = kernel([](Instance<2> at, Out<int, 2> out) { out = at[1]; });
  CHECK_THAT(
      message_of<TraceError>([&] { kernel([&](Out<int, 1> out) { planar(out); })(Buffer<int, 1>(1)); }),
      ContainsSubstring("shares its caller's domain"));
}

TEST_CASE("more uniform bytes than a driver takes as arguments") {
  using Table = std::array<double, 600>;
  Table table{};
  std::iota(table.begin(), table.end(), 1.0);
  Buffer<double, 1> out(3);
  kernel([](Uniform<Table> t, Uniform<bool> is_negative, Out<double, 1> total) {
    Var sum = t[0];
    for (int k = 1; k < t.size(); ++k) sum += t[k];
    total = select(is_negative, -sum, sum);
  })(table, true, out);
  CHECK(out.at(2) == -180300);
}

TEST_CASE("shapes that do not fit are refused, and change nothing") {
  Buffer<int, 1> three(counting<int>(3));
  const auto copy_one = kernel([](Stream<int, 1> in, Out<int, 1> out) { out = in; });
  const auto mark = kernel([](Instance<1> i, Scatter<int, 1> out) { if_(i == 0, [&] { out[0] = 9; }); });
  CHECK_THAT(message_of<ShapeError>([&] { copy_one(Buffer<int, 1>(4), three); }),
             ContainsSubstring("{4}") && ContainsSubstring("{3}"));
  CHECK_THAT(message_of<ShapeError>([&] { copy_one.over(Shape{2})(three, three); }),
             ContainsSubstring("{2}"));
  CHECK_THAT(message_of<ShapeError>([&] { mark(three); }), ContainsSubstring("over"));
  CHECK_THAT(message_of<ShapeError>([&] { mark.over(Shape{2, 2})(three); }), ContainsSubstring("rank 1"));
  CHECK_THAT(message_of<ShapeError>([&] { mark.over(Shape{-1})(three); }), ContainsSubstring("negative"));
  CHECK_THAT(message_of<ShapeError>([&] { mark.over(Shape{std::int64_t{1} << 32})(three); }),
             ContainsSubstring("int64_t"));
  mark.over(Shape{0})(three);
  CHECK(three.to_vector() == counting<int>(3));
}

TEST_CASE("source gives OpenCL C before and after a launch, and fast_math runs") {
  const auto root = kernel(fast_math, [](InOut<float2, 2> x) { x = length(x); });
  CHECK_THAT(root.source(), ContainsSubstring("kernel") && ContainsSubstring("sqrt"));
  Buffer<float2, 2> x(Shape{1, 1}, std::vector<float2>{{3, 4}});
  root(x);
  CHECK(x.at(0, 0).y == Catch::Approx(5));
  CHECK(root.source() == root.source(x));
}

TEST_CASE("64-bit positions reach past 2^32 bytes", "[.slow]") {
  constexpr std::int64_t length = (std::int64_t{1} << 32) + 5;
  Buffer<uchar, 1> bytes(length);
  kernel([](Out<uchar, 1> out) { out = cast<uchar>(indexof<std::int64_t>(out) % 251); })(bytes);
  kernel([](InOut<uchar, 1> x) { ++x; })(bytes);
  for (const std::int64_t i : {std::int64_t{INT_MAX} + 1, length - 1}) CHECK(bytes.at(i) == i % 251 + 1);
}
