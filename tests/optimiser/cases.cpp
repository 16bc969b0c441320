// Small kernels at the limits of single passes.

#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

using namespace rill;

namespace {

std::vector<int> counting(int count) {
  std::vector<int> values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Rule>
std::vector<int> tabulate(int count, Rule rule) {
  std::vector<int> values = counting(count);
  for (int& value : values) value = rule(value);
  return values;
}

struct Record {
  std::array<int, 8> words;
};
RILL_STRUCT(Record, words);

} // namespace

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

TEST_CASE("instances in a loop share its counter, and each keeps its own count afterwards", "[oclgrind]") {
  const PlanScope plan(Plan::Cpu);
  Buffer<int, 1> out(Shape{100});
  const auto search = kernel([](Gather<int, 1> table, Out<int, 1> result) {
    const Value<int> i = indexof(result);
    Var shared = 0;
    Var own = i;
    Var total = 0;
    while_([&] { return table[shared] < i % 7; },
           [&] {
             shared += 1;
             if_(i % 5 == shared, [] { break_(); });
             total += table[own];
             own += 2;
           });
    result = shared + 10 * (own - i) + 1000 * total;
  });
  search(Buffer<int, 1>(counting(120)), out);
  CHECK_THAT(search.source(), !ContainsSubstring("gather_global"));
  CHECK(out.to_vector() == tabulate(100, [](int i) {
          const bool breaks = i % 5 != 0 && i % 5 <= i % 7;
          const int whole = breaks ? i % 5 - 1 : i % 7;
          return whole + (breaks ? 1 : 0) + 20 * whole + 1000 * whole * (i + whole - 1);
        }));
}

TEST_CASE("a row that is updated in place moves in runs, in either direction", "[oclgrind]") {
  const PlanScope plan(Plan::Cpu);
  constexpr int length = 37;
  std::vector<int> expected = counting(35 * length);
  Buffer<int, 2> rows(Shape{35, length}, expected);
  const auto there_and_back = kernel([](Row<int, 2> row) {
    for (auto j : range(1, row.size() - 1)) {
      row[j + 1] = row[j + 1] ^ 5;
      row[j] = row[j] + row[j - 1];
    }
    for (auto j : range(row.size() - 2, -1, -1)) row[j] = row[j + 1] - row[j];
    for (auto j : range(row.size())) row[j] = row[j] + row[row.size() - 1 - j];
  });
  there_and_back(rows);
  CHECK_THAT(there_and_back.source(), ContainsSubstring("SHUFFLE"));
  for (int* row = expected.data(); row != expected.data() + expected.size(); row += length) {
    for (int j = 1; j < length - 1; ++j) {
      row[j + 1] ^= 5;
      row[j] += row[j - 1];
    }
    for (int j = length - 2; j >= 0; --j) row[j] = row[j + 1] - row[j];
    for (int j = 0; j < length; ++j) row[j] += row[length - 1 - j];
  }
  CHECK(rows.to_vector() == expected);
}

TEMPLATE_TEST_CASE("division by a shared number is exact beside every multiple", "", int, uint) {
  using T = TestType;
  using Limits = std::numeric_limits<T>;
  const PlanScope plan(Plan::Cpu);
  const auto divide = kernel([](Uniform<T> by, InOut<T, 1> value) { value /= by; });
  for (const T by : {T(1), T(3), T(49), T(65537), T(-7), T(Limits::max() / 2 + 1), Limits::max()}) {
    std::vector<T> values;
    for (std::int64_t k = 0; k < 100; ++k)
      for (const std::int64_t near : {std::int64_t{Limits::min()} + k * 43, k * 43, Limits::max() - k * 43})
        for (const int step : {-1, 0, 1}) values.push_back(static_cast<T>(near - near % by + step));
    Buffer<T, 1> quotients(values);
    divide(by, quotients);
    for (T& value : values) value /= by;
    CHECK(quotients.to_vector() == values);
  }
}

TEMPLATE_TEST_CASE("gathers are right whether their lanes lie close or far apart", "", uchar, short, int) {
  using T = TestType;
  const PlanScope plan(Plan::Cpu);
  const auto resample = kernel([](Uniform<int> step, Gather<T, 1, Wrap> table, Out<int, 1> result) {
    result = table[indexof(result) * step / 16];
  });
  const Buffer<T, 1> table = cast<T>(iota(101));
  Buffer<int, 1> out(Shape{320});
  for (const int step : {0, 1, 8, 15, 16, 17, 18, 40, -3}) {
    resample(step, table, out);
    CHECK(out.to_vector() == tabulate(320, [&](int i) { return (i * step / 16 % 101 + 101) % 101; }));
  }
}

TEST_CASE("a gather of whole records gives zeros in the lanes that are out of range", "[oclgrind]") {
  const PlanScope plan(Plan::Cpu);
  const int count = GENERATE(0, 1, 20);
  Buffer<Record, 1> records(count);
  records.fill({{1, 2, 3, 4, 5, 6, 7, 8}});
  Buffer<int, 1> values(tabulate(64, [](int i) { return i * 7 % 31 - 3; }));
  kernel([](Gather<Record, 1, Zero> table, InOut<int, 1> value) {
    Var total = 0;
    for (const int k : {1, 2, 3, 4, 6, 7}) total = 10 * total + table[value].words()[k];
    value = total;
  })(records, values);
  CHECK(values.to_vector() ==
        tabulate(64, [&](int i) { return i * 7 % 31 >= 3 && i * 7 % 31 < count + 3 ? 234578 : 0; }));
}

TEST_CASE("each instance sorts a short or a long array of its own") {
  const PlanScope plan(Plan::Cpu);
  const auto sorts = []<std::size_t Length>(std::array<int, Length> host) {
    Buffer<int, 1> out(Shape{200});
    kernel([](Out<int, 1> result) {
      Array<int, Length> cells;
      for (auto k : range(static_cast<int>(Length))) {
        const Value<int> next = (indexof(result) + 3) * (k + 1) * 37 % 101;
        Var j = k;
        while_([&] { return j > 0 && cells[j - 1] > next; },
               [&] {
                 cells[j] = cells[j - 1];
                 --j;
               });
        cells[j] = next;
      }
      result = cells[indexof(result) % 9];
    })(out);
    CHECK(out.to_vector() == tabulate(200, [&](int i) {
            for (std::size_t k = 0; k < Length; ++k) host[k] = (i + 3) * static_cast<int>(k + 1) * 37 % 101;
            std::ranges::sort(host);
            return host[static_cast<std::size_t>(i % 9)];
          }));
  };
  sorts(std::array<int, 9>{});
  sorts(std::array<int, 25>{});
}
