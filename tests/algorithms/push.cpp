#include "ordering.hpp"

#include <numeric>
#include <string>

using namespace rill;
using namespace ordering_tests;

TEST_CASE("a kernel pushes as the manual shows it", "[oclgrind][sanitize]") {
  const auto divisors = kernel([](Stream<int> n, Push<int> out) {
    for (auto d : range(1, n + 1)) if_(n % d == 0, [&] { out.push(d); });
  });
  Buffer<int> found;
  divisors(Buffer<int>{4, 0, 12}, found);
  CHECK(found.to_vector() == std::vector{1, 2, 4, 1, 2, 3, 4, 6, 12});
  divisors.frozen()(Buffer<int>{7}, found);
  CHECK(found.to_vector() == std::vector{1, 7});
  CHECK_THAT(divisors.source(), ContainsSubstring("kernel"));
}

TEST_CASE("several Push parameters pack any number of pushes in instance order") {
  const PlanScope plan(GENERATE(Plan::Plain, both_plans()));
  const auto spread =
      kernel([](Stream<int> count, Push<int> once, Push<int> thrice, Push<int2> many, Push<int> /*never*/) {
        const Value<int> i = indexof(count);
        if_(count % 2 == 1, [&] { once.push(i); });
        if_(count == 0, [&] { return_(); });
        for (const int k : {1, 2, 3}) if_(count % k == 0, [&] { thrice.push(i * 4 + k); });
        for (auto j : range(count - 1)) many.push(make<int2>(i, j));
        many.push(make<int2>(i, -1));
      });
  Buffer<int> once(7);
  Buffer<int> thrice;
  Buffer<int2> many;
  Buffer<int> never(3);
  for (const int length : lengths) {
    CAPTURE(length);
    std::vector<int> expected_once;
    std::vector<int> expected_thrice;
    std::vector<int2> expected_many;
    const Buffer<int> counts(table(length, [&](int i) {
      const int count = static_cast<int>(noise(i) % (i % 97 == 1 ? 300 : 7));
      if (count % 2 == 1) expected_once.push_back(i);
      for (const int k : {1, 2, 3})
        if (count != 0 && count % k == 0) expected_thrice.push_back(i * 4 + k);
      for (int j = 0; j < count; ++j) expected_many.push_back({i, j + 1 < count ? j : -1});
      return count;
    }));
    spread(counts, once, thrice, many, never);
    CHECK(difference(once, expected_once) == nowhere);
    CHECK(difference(thrice, expected_thrice) == nowhere);
    CHECK(difference(many, expected_many) == nowhere);
    CHECK(never.empty());
  }
}

TEST_CASE("effects happen once, also when the pushes outgrow their first room") {
  const PlanScope plan(GENERATE(both_plans()));
  const auto busy = kernel([](InOut<int> count, Stream<int> before, Out<int> after, Atomic<int> tickets,
                              Push<int> out, Reduce<int> total) {
    count += 1;
    total.combine(count);
    after = before * 2;
    // Which instance pushes how many depends on timing.
    const Value<int> ticket = tickets[0].fetch_add(1);
    for (auto j : range(count * ticket)) out.push(j * 0 + ticket);
    if_(ticket == 0, [&] { print("first"); });
  });
  for (const int count : {3, 100000}) {
    Buffer<int> counts(std::vector<int>(5, count - 1));
    Buffer<int> doubled{1, 2, 3, 4, 5};
    Buffer<int> tickets(1);
    Buffer<int> out;
    const PrintCapture printed;
    Scalar<int> total;
    busy(counts, doubled, doubled, tickets, out, total);
    CHECK(total.get() == 5 * count);
    CHECK(counts.to_vector() == std::vector<int>(5, count));
    CHECK(doubled.to_vector() == std::vector{2, 4, 6, 8, 10});
    CHECK(tickets.at(0) == 5);
    CHECK(printed.text() == "first\n");
    std::vector<int> pushed = out.to_vector();
    CHECK(std::ssize(pushed) == 10 * count);
    pushed.erase(std::unique(pushed.begin(), pushed.end()), pushed.end());
    std::ranges::sort(pushed);
    CHECK(pushed == std::vector{1, 2, 3, 4});
  }
}

TEST_CASE("a Push may replace a buffer that the kernel reads, and no other that it writes") {
  const auto twice = kernel([](Stream<int> x, Gather<int> all, Push<int> out) {
    out.push(x);
    out.push(all[0]);
  });
  Buffer<int> x{5, 6};
  twice(x, x, x);
  CHECK(x.to_vector() == std::vector{5, 5, 6, 5});

  const auto both = kernel([](InOut<int> y, Push<int> a, Push<int> b) {
    a.push(y);
    b.push(y);
  });
  Buffer<int> other(4);
  Buffer<int> third;
  CHECK_THROWS_WITH(both(x, x, other),
                    ContainsSubstring("parameter 1 (InOut) and parameter 2 (Push) overlap"));
  CHECK_THROWS_WITH(both(x, third, third), ContainsSubstring("two Push parameters"));
  CHECK_THROWS_AS(both.over(Shape{9})(x, other, third), ShapeError);
  CHECK(x.to_vector() == std::vector{5, 5, 6, 5});
  CHECK(other.size() == 4);
}

TEST_CASE("pushes follow row-major order in groups, in called kernels and beyond four") {
  const auto five = kernel([](Uniform<int> x, Push<int> out) {
    for (int k = 0; k < 5; ++k) out.push(x * 5 + k);
  });
  Buffer<int> out;
  kernel([&](Group<2, 4> group, Instance<2> at, Push<int> all) {
    group.barrier();
    five(at[0] * 12 + at[1], all);
  }).over(Shape{6, 12})(out);
  CHECK(difference(out, table(6 * 12 * 5, [](int i) { return i; })) == nowhere);
}

TEST_CASE("a fault in a kernel that pushes is reported once, and loses no push") {
  const auto read = kernel([](Instance<1> i, Gather<int> g, Push<int> out) {
    for (auto j : range(g[0])) out.push(g[i] + j * 0);
  });
  Buffer<int> out;
  read.over(Shape{2})(Buffer<int>{4}, out);
  CHECK_THROWS_WITH(out.to_vector(), ContainsSubstring("in instance 1 of {2}: subscript 1 is out of range"));
  CHECK(out.to_vector() == std::vector{4, 4, 4, 4, 0, 0, 0, 0});
  read.over(Shape{2})(Buffer<int>{300000}, out);
  CHECK_THROWS_WITH(default_device().finish(), !ContainsSubstring("Later launches"));
  CHECK(out.size() == 600000);
}

TEST_CASE("more than 2^31 instances push", "[.slow]") {
  constexpr std::int64_t length = (std::int64_t{1} << 31) + 9;
  Buffer<std::uint8_t> out;
  kernel([](Instance<1, std::int64_t> i, Push<std::uint8_t> kept) {
    if_((i & ((1 << 30) - 1)) == 5, [&] { kept.push(cast<std::uint8_t>(i >> 30)); });
  }).over(Shape{length})(out);
  CHECK(out.to_vector() == std::vector<std::uint8_t>{0, 1, 2});
}
