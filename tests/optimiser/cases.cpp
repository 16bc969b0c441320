// Small kernels at the limits of single passes.

#include "support/catch.hpp"
#include "tables.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdint>
#include <vector>

using namespace rill;
using namespace tables;

TEST_CASE("an array with constant subscripts becomes variables, and starts afresh in each pass") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Gpu));
  Buffer<int, 1> out(Shape{300});
  const auto k = kernel([](Uniform<int> passes, Out<int, 1> result) {
    Var total = 0;
    for (auto pass : range(passes)) {
      Array<int, 3> cells;
      for (auto j : range(3)) if_(j != indexof(result) % 4, [&] { cells[j] += j + pass; });
      total += cells[0] + 10 * cells[2];
    }
    result = total;
  });
  k(2, out);
  CHECK(out.to_vector() == tabulate(300, [](int i) { return (i % 4 != 0 ? 1 : 0) + (i % 4 != 2 ? 50 : 0); }));
}

TEST_CASE("a negation survives two extrema") {
  const PlanScope plan(GENERATE(default_device().plan(), Plan::Plain));
  Buffer<int4, 1> out(2);
  kernel([](Stream<int3, 1> v, Out<int4, 1> result) {
    result = make<int4>(max(abs(v.y()), v.z()), max(max(v.x(), -v.y()), v.z()),
                        min(min(v.x(), v.y() * -1), v.z()), min(min(0 - v.y(), v.x()), v.z() + 1));
  })(Buffer{int3{1, -9, 2}, int3{1, 9, 2}}, out);
  CHECK(out.to_vector() == std::vector{int4{9, 9, 1, 1}, int4{9, 2, -9, -9}});
}

TEST_CASE("a small negative number comes back from an integer as +0") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Plain));
  Buffer<double, 1> values(std::vector(40, -0.5));
  kernel([](Uniform<double> zero, InOut<double, 1> value) { value = cast<double>(cast<int>(value)) + zero; })(
      -0.0, values);
  CHECK(std::ranges::none_of(values.to_vector(), [](double value) { return std::signbit(value); }));
}

TEST_CASE("a float that is added again and again rounds each time") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Plain));
  Buffer total{0.1F};
  kernel([](Uniform<int> times, InOut<float, 1> value) {
    Var<float> sum = value;
    const Value<float> step = value;
    for ([[maybe_unused]] auto k : range(times)) sum += step;
    value = sum;
  })(1000, total);
  float expected = 0.1F;
  for (int k = 0; k < 1000; ++k) expected += 0.1F;
  CHECK(total.at(0) == expected);
}

TEST_CASE("a variable leaves a loop with the value of the last pass") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Plain));
  Buffer<std::int8_t, 1> out(1);
  kernel([](Uniform<int> passes, Gather<std::int8_t, 1> table, Out<std::int8_t, 1> result) {
    Var<std::int8_t> last = table[0];
    for (auto i : range(passes)) {
      for ([[maybe_unused]] auto j : range(table[55] & 3)) last = cast<std::int8_t>(last * 5 + table[i]);
      last = table[i];
      last += last;
    }
    result = last;
  })(17, Buffer<std::int8_t, 1>(cast<std::int8_t>(iota(100))), out);
  CHECK(out.at(0) == 32);
}

TEST_CASE("large elements leave through Shared memory, and keep what is not written", "[oclgrind]") {
  const PlanScope plan(Plan::Gpu);
  const auto change = kernel([](InOut<Record, 1> record) {
    for (const int k : {1, 2, 4, 5, 6}) record.words()[k] = -indexof(record) - k;
  });
  for (const int count : {700, 1, 256}) {
    Buffer<Record, 1> records(count + 2);
    records.fill({{9, 9, 9, 9, 9, 9, 9, 9}});
    change(records.view({1, count + 1}));
    CHECK_THAT(change.source(), Catch::Matchers::ContainsSubstring("barrier"));
    std::vector<int> words;
    for (const Record& record : records.to_vector())
      words.insert(words.end(), record.words.begin(), record.words.end());
    CHECK(words == tabulate(8 * (count + 2), [&](int at) {
            const int i = at / 8 - 1;
            const int k = at % 8;
            return i < 0 || i == count || k == 0 || k == 3 || k == 7 ? 9 : -i - k;
          }));
  }
}

TEST_CASE("stores to one component under different conditions keep their order") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Gpu));
  Buffer<int2, 1> out(Shape{256});
  kernel([](Uniform<int> a, Uniform<int> b, Out<int2, 1> result) {
    const Value<bool> first = (indexof(result) & 1) < a;
    if_(first, [&] { result.x() = 1; });
    if_((indexof(result) & 2) < b, [&] { result.x() = 2; });
    if_(first, [&] { result.y() = 3; });
  })(2, 3, out);
  CHECK(out.at(100).x == 2);
  CHECK(out.at(100).y == 3);
}

TEST_CASE("a narrow subscript wraps between lanes") {
  const PlanScope plan(Plan::Cpu);
  Buffer<int, 1> out(Shape{256});
  kernel([](Gather<int, 1, Zero> table, Out<int, 1> result) {
    const Value<int> i = indexof(result);
    result = table[cast<std::int8_t>(i * 65)] + table[cast<std::int16_t>(i * -16383)];
  })(Buffer<int, 1>(counting(4000)), out);
  CHECK(out.to_vector() == tabulate(256, [](int i) {
          const auto item = [](int index) { return index >= 0 && index < 4000 ? index : 0; };
          return item(static_cast<std::int8_t>(i * 65)) + item(static_cast<std::int16_t>(i * -16383));
        }));
}

TEST_CASE("an unrolled loop may start where a sum has wrapped") {
  const PlanScope plan(Plan::Gpu);
  Buffer<std::int64_t, 1> out(Shape{64});
  kernel([](Uniform<int> start, Gather<int, 1> table, Out<std::int64_t, 1> result) {
    Var<std::int64_t> total;
    for (auto k : range(start + 5, start + 25)) total += cast<std::int64_t>(k) + table[k - start];
    result = total;
  })(INT_MAX, Buffer<int, 1>(Shape{32}), out);
  CHECK(out.at(9) == 20 * (std::int64_t{INT_MIN} + 4) + 190);
}

TEST_CASE("a chain of 300 else_ifs builds") {
  const PlanScope plan(GENERATE(Plan::Plain, Plan::Cpu, Plan::Gpu));
  Buffer<int, 1> values(counting(320));
  kernel([](InOut<int, 1> value) {
    const Value<int> key = value;
    const auto extend = [&](const auto& self, auto&& chain, int k) -> void {
      if (k < 300)
        self(self,
             std::forward<decltype(chain)>(chain).else_if([&] { return key == k; }, [&] { value = 7 * k; }),
             k + 1);
    };
    extend(extend, if_(key == 0, [&] { value = 0; }), 1);
  })(values);
  CHECK(values.to_vector() == tabulate(320, [](int i) { return i < 300 ? 7 * i : i; }));
}

TEST_CASE("tiles of one instance cover an odd domain at any offset") {
  const PlanScope plan(Plan::Gpu);
  Buffer<int, 1> values(counting(140));
  const auto halve =
      kernel([](InOut<int, 1> value) { while_([&] { return value > 9; }, [&] { value /= 2; }); });
  halve(values.view({0, 131}));
  CHECK(values.at(130) == 8);
  halve(values.view({7, 140}));
  CHECK(values.at(139) == 8);
}

TEST_CASE("short rows of a large domain keep their positions and faults") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Gpu));
  constexpr int rows = 11003;
  const auto shift = kernel([](Gather<int, 2, Clamp> table, Gather<int, 1> offsets, Out<int, 2> out) {
    const auto [row, col] = indexof(out);
    out = table[row + 1][col - 1] + offsets[col * row];
  });
  const Buffer<int, 2> table(Shape{rows, 3}, counting(3 * rows));
  Buffer<int, 2> out(table.shape());
  shift(table, Buffer<int, 1>(counting(2 * rows)), out);
  CHECK(out.to_vector() == tabulate(3 * rows, [](int i) {
          return std::min(i / 3 + 1, rows - 1) * 3 + std::max(i % 3 - 1, 0) + i % 3 * (i / 3);
        }));
  shift(table, Buffer<int, 1>(Shape{2 * rows - 2}), out);
  CHECK_THROWS_WITH(out.to_vector(), ContainsSubstring("11002, 2"));
}
