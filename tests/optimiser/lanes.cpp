// Kernels whose instances run side by side in the lanes of a CPU's vectors.

#include "support/catch.hpp"
#include "tables.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

using namespace rill;
using namespace tables;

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
  const Plan plan = GENERATE(Plan::Cpu, Plan::Gpu);
  const PlanScope scope(plan);
  // A GPU merges only what is aligned.
  const int length = plan == Plan::Cpu ? 37 : 36;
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
  CHECK_THAT(there_and_back.source(), ContainsSubstring(plan == Plan::Cpu ? "SHUFFLE" : "int4"));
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

TEST_CASE("a loop over a window makes its own passes, also if its bounds cross or wrap") {
  const PlanScope plan(Plan::Cpu);
  const auto window = kernel([](Uniform<int> before, Uniform<int> after, Out<int, 1> result) {
    const Value<int> i = indexof(result);
    Var total = 0;
    for (auto j : range(i - before, i + after)) {
      if_(j - (i - before) == i % 9, [] { break_(); });
      total += j & 1023;
    }
    result = total;
  });
  Buffer<int, 1> out(Shape{5000});
  for (const int2 reach : {int2{2, 4}, {0, 0}, {-3, 1}, {1, INT_MAX - 2500}, {INT_MAX, 9}}) {
    window(reach.x, reach.y, out);
    CHECK(out.to_vector() == tabulate(5000, [&](int i) {
            const int first = i - reach.x;
            const int limit = static_cast<int>(std::int64_t{i} + reach.y);
            int total = 0;
            for (int j = first; j < limit && j - first != i % 9; ++j) total += j & 1023;
            return total;
          }));
  }
}

TEST_CASE("lanes that update one element do so together, and draw different tickets", "[oclgrind]") {
  const PlanScope plan(Plan::Cpu);
  Buffer<int, 1> counts(3);
  Buffer<int, 1> drawn(1000);
  kernel([](Instance<1> i, Atomic<int, 1> count, Scatter<int, 1> tickets) {
    if_(i % 3 == 0, [&] {
      const Value<int> first = count[0].fetch_add(2);
      tickets[first] = i;
      tickets[first + 1] = i + 1;
    });
    count[1] ^= i;
    count[2].max(i % 701);
  }).over(Shape{1500})(counts, drawn);
  CHECK(counts.to_vector() == std::vector{1000, 0, 700});
  std::vector<int> tickets = drawn.to_vector();
  std::ranges::sort(tickets);
  CHECK(tickets == tabulate(1000, [](int k) { return k / 2 * 3 + k % 2; }));
}

TEST_CASE("a float extremum of many lanes skips NaN and tells the zeros apart") {
  const PlanScope plan(Plan::Cpu);
  std::vector<float> samples(100, NAN);
  samples[20] = 0.0F;
  samples[27] = -0.0F;
  Buffer extremes{1.0F, -1.0F};
  kernel([](Stream<float, 1> x, Atomic<float, 1> found) {
    found[0].min(x);
    found[1].max(x);
  })(Buffer<float, 1>(samples), extremes);
  CHECK(std::bit_cast<int>(extremes.at(0)) == INT_MIN);
  CHECK(std::bit_cast<int>(extremes.at(1)) == 0);
}

TEST_CASE("looking ahead in a Stream of places stays inside it, and raises no fault", "[oclgrind]") {
  const PlanScope plan(Plan::Cpu);
  constexpr int length = 600'000;
  const auto place_of = [](int k) { return k * 1999 % length; };
  const auto swap_out =
      kernel([](Stream<int, 2> place, Gather<int, 1> table, Out<int, 2> found, Atomic<int, 1> seen) {
        found = table[place];
        seen[place] += 1;
      });
  const Buffer<int, 1> table(counting(length));
  Buffer<int, 1> seen(Shape{length});
  const Shape shape{3, 100};
  std::vector<int> places = tabulate(300, place_of);
  Buffer<int, 2> found(shape);
  swap_out(Buffer<int, 2>(shape, places), table, found, seen);
  CHECK_THAT(swap_out.source(), ContainsSubstring("fetch_soon"));
  CHECK(found.to_vector() == places);
  CHECK(seen.at(place_of(299)) == 1);

  places[280] = INT_MAX;
  swap_out(Buffer<int, 2>(shape, places), table, found, seen);
  CHECK_THROWS_WITH(found.to_vector(), ContainsSubstring("instance {2, 80}"));
}
