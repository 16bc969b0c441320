#include "support.hpp"

#include <rill/launch/planner.hpp>

#include <algorithm>
#include <numeric>

using namespace rill;
using namespace language;

namespace {

/// Composes the maps x -> x * f.x + f.y, which is associative and does not commute.
Value<ulong2> compose(Value<ulong2> f, Value<ulong2> g) {
  return make<ulong2>(f.x() * g.x(), f.y() * g.x() + g.y());
}

template <std::size_t Size>
void check_reductions_and_scans() {
  constexpr int size = Size;
  const std::vector<ulong2> maps = tabulate<ulong2>(3 * size, [](unsigned i) {
    return ulong2{2 * i + 3, i * i + 1};
  });
  std::vector<ulong2> scanned = maps;
  for (std::size_t i = 0; i < maps.size(); ++i)
    if (i % Size != 0) scanned[i] = scanned[i - 1] * maps[i].x + ulong2{0, maps[i].y};

  const auto fold = kernel([](Group<Size> group, Stream<ulong2, 1> f, Out<ulong2, 1> scan,
                              Out<ulong2, 1> total, Out<int, 1> count) {
    scan = group.scan(f, [](auto a, auto b) {
      check(a.x() % 2 == 1 && b.x() % 2 == 1, "the operator saw a value that no instance gave");
      return compose(a, b);
    });
    total = group.reduce(f, compose);
    Var sum = 0;
    for (auto pass : range(3)) sum += group.reduce(group.local() > pass, Sum{});
    count = sum;
  });
  on_all_plans([&] {
    Buffer<ulong2, 1> scan(3 * size);
    Buffer<ulong2, 1> total(3 * size);
    Buffer<int, 1> count(3 * size);
    fold(Buffer<ulong2, 1>(maps), scan, total, count);
    CHECK(scan.to_vector() == scanned);
    CHECK(total.to_vector() ==
          tabulate<ulong2>(3 * size, [&](std::size_t i) { return scanned[i / Size * Size + Size - 1]; }));
    CHECK(count.to_vector() == std::vector<int>(3 * Size, 3 * size - 6));
  });
}

} // namespace

TEST_CASE("reductions and scans keep operand order in a group of odd size", "[oclgrind]") {
  check_reductions_and_scans<21>();
}

TEST_CASE("reductions and scans keep operand order across sub-groups") { check_reductions_and_scans<96>(); }

TEST_CASE("a group of rank 2 shares a tile", "[oclgrind][sanitize]") {
  static constexpr int rows = 8;
  static constexpr int cols = 24;
  const auto rotate_tiles = kernel([](Group<4, 8> group, Stream<float, 2> in, Out<float4, 2> out) {
    const auto [row, col] = group.local();
    Var leftovers = 0.0F;
    for (auto pass : range(2)) {
      Shared<float, 4, 8> tile;
      leftovers += tile[row][col];
      tile[group.local()] = in + pass;
      group.barrier();
      out.x() = tile[3 - row][7 - col];
    }
    out.y() = leftovers + group.id()[0] * 10 + group.id()[1];
    out.z() = group.reduce(in, Max{});
    out.w() = group.scan(cast<uchar>(100 - group.local_index()), Min{});
  });
  on_all_plans([&] {
    Buffer<float4, 2> out(Shape{rows, cols});
    rotate_tiles(Buffer<float, 2>(Shape{rows, cols}, counting<float>(rows * cols)), out);
    CHECK(out.to_vector() == tabulate<float4>(rows * cols, [](int i) {
            const int row = i / cols;
            const int col = i % cols;
            const int4 wanted{(row ^ 3) * cols + (col ^ 7) + 1, row / 4 * 10 + col / 8,
                              (row | 3) * cols + (col | 7), 100 - row % 4 * 8 - col % 8};
            return float4{1.0F * wanted.x, 1.0F * wanted.y, 1.0F * wanted.z, 1.0F * wanted.w};
          }));
  });
}

TEST_CASE("a Shared can be updated atomically") {
  on_both_plans([] {
    Buffer<int, 1> out(64);
    kernel([](Group<32> group, Out<int, 1> count) {
      Shared<int, 3> bins;
      bins.atomic()[group.local() % 3] += 1;
      group.barrier();
      count = bins[group.id() + 1];
    })(out);
    CHECK(out.to_vector() == tabulate<int>(64, [](int i) { return i < 32 ? 11 : 10; }));
  });
}

TEST_CASE("a group that cannot work is refused") {
  Buffer<int, 1> data(counting<int>(16));
  const auto refusal = [&](auto body) {
    return message_of<TraceError>(
        [&] { kernel([&](Group<8> group, InOut<int, 1> x) { body(group, x); })(data); });
  };
  CHECK_THAT(refusal([](auto& group, auto& x) { if_(x > 3, [&] { group.barrier(); }); }),
             ContainsSubstring("group"));
  CHECK_THAT(refusal([](auto& group, auto& x) {
               if_(x > 3, [] { return_(); });
               x = group.reduce(x, Sum{});
             }),
             ContainsSubstring("group"));
  CHECK_THAT(refusal([](auto& group, auto& x) {
               for (auto i : range(x)) x += group.scan(i, Sum{});
             }),
             ContainsSubstring("group"));

  CHECK_THAT(message_of<ShapeError>([&] { kernel([](Group<5>, Out<int, 1> x) { x = 0; })(data); }),
             ContainsSubstring("{16}"));
  CHECK_THAT(message_of<DeviceError>([&] {
               kernel([](Group<8> group, Out<int, 1> x) {
                 Shared<int, 1 << 26> huge;
                 huge[group.local()] = 1;
                 group.barrier();
                 x = huge[0];
               })(data);
             }),
             ContainsSubstring("Shared"));
  CHECK(data.to_vector() == counting<int>(16));
}

TEST_CASE("a target with sub-groups gets their shuffles") {
  const core::Target target{.plan = Plan::Gpu, .is_cpu = false, .has_ptx = true};
  ir::Builder builder(target);
  const Out<ulong2, 1> out(launch::Parameter<Out<ulong2, 1>>::declare(0));
  const Group<96> group(dsl::Unset{});
  out = group.scan(make<ulong2>(indexof(out), 1), compose) + group.reduce(indexof(out) > 3);

  launch::Planner planner(target);
  planner.select(builder.finish());
  const core::Layout layout{{1, {192}}, 0, {sizeof(ulong2)}};
  CHECK_THAT(planner.dispatch({layout.extents, {&layout, 1}, {}}).program->source,
             ContainsSubstring("shfl.sync"));
}

TEST_CASE("Sum, Min and Max work on host values too") {
  CHECK(Min{}(NAN, 2.0F) == 2);
  CHECK(Max{}(2.0F, NAN) == 2);
  CHECK(Max{}(int2{1, 5}, int2{3, 4}) == int2{3, 5});
  CHECK(Min::identity<float2>() == float2{INFINITY, INFINITY});
  CHECK(Max::identity<short>() == -32768);
  CHECK(commutative(Sum{})(Sum::identity<int>(), 3) == 3);
}
