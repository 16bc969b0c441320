#include "support/catch.hpp"

#include <rill/testing/catch2.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

using namespace rill;
using namespace rill::testing;

namespace {

struct Probe {
  float2 at;
  std::array<std::int16_t, 2> ids;
  half weight;
};
RILL_STRUCT(Probe, at, ids, weight);

/// The message of the fault that the next wait throws.
std::string fault() {
  try {
    default_device().finish();
  } catch (const KernelFault& error) {
    return error.what();
  }
  return "none";
}

} // namespace

TEST_CASE("print writes every kind of value, in instance order", "[sanitize]") {
  const ConfigurationScope scope(GENERATE(every_configuration({default_device()})));
  const Buffer<Probe, 1> probes{{{0.1f, -2}, {-7, 8}, half(1.5)}};
  const PrintCapture capture;
  kernel([](Instance<2> at, Gather<Probe, 1> probe, Uniform<std::int64_t> big) {
    for (auto pass : range(at[1] % 3)) print("{}:{}", at, pass);
    if_(at[0] == 69 && at[1] == 38, [&] {
      const auto x = probe[0].at().x();
      print("{} {} {} {}", probe[0], big, cast<std::uint64_t>(big), x > 0);
      print("{{{:08.3f}}} {:x} {:4} {} {}\n", -x, at[0], cast<std::int8_t>(at[0] - 70), x / 0.0f,
            make<std::complex<float>>(x, 1));
      print("{} {} {}", "host", 0.1, int2{1, 2});
    });
  }).over(Shape{70, 40})(probes, std::numeric_limits<std::int64_t>::min());

  std::string expected;
  for (int row = 0; row < 70; ++row) {
    for (int col = 0; col < 40; ++col) {
      for (int pass = 0; pass < col % 3; ++pass)
        expected +=
            "{" + std::to_string(row) + ", " + std::to_string(col) + "}:" + std::to_string(pass) + "\n";
      if (row == 69 && col == 38)
        expected += "{at={0.1, -2}, ids={-7, 8}, weight=1.5} -9223372036854775808 9223372036854775808 true\n"
                    "{-000.100} 45   -1 inf (0.1, 1)\nhost 0.1 {1, 2}\n";
    }
  }
  CHECK(capture.text() == expected);
}

TEST_CASE("print keeps text on the host, and leaves a fault to the next wait", "[oclgrind]") {
  std::string format = "\"); */ %s %n \\ needle {}";
  const auto k = kernel([&](Stream<int, 1> x) {
    print(format, x);
    check(x != 2, "needle\"");
  });
  CHECK_THAT(k.source(), !ContainsSubstring("needle"));
  const Buffer<int, 1> x{1, 2};
  const PrintCapture capture;
  k(x);
  CHECK_THAT(fault(), ContainsSubstring("check failed: needle\""));
  const std::int64_t compiles = stats().compiles;
  format = "other {}";
  k(x.view({0, 1}));
  k(x.view({0, 0}));
  CHECK(capture.text() == "\"); */ %s %n \\ needle 1\n\"); */ %s %n \\ needle 2\nother 1\n");
  CHECK(stats().compiles == compiles);

  const auto refuses = [&](const char* bad, const char* message) {
    format = bad;
    CHECK_THROWS_WITH(k(x), ContainsSubstring(message));
  };
  refuses("{} {}", "more placeholders than arguments");
  refuses("x", "fewer placeholders than arguments");
  refuses("} {}", "lone }");
  refuses("{:.2f}", "does not suit");
  for (const char* bad : {"{", "{0}", "{:100}", "{:q}", "{:.}", "{:99999999999}"})
    refuses(bad, "does not know");
}

TEST_CASE("print works in the functions of lazy streams") {
  const auto show = [](const char* format) {
    return [format](const Value<int>& x) {
      print(format, x);
      return x + 1;
    };
  };
  const PrintCapture capture;
  CHECK_THAT(map(show("b{}"), map(show("a{}"), Buffer<int, 2>(Shape{2, 2}, {1, 3, 5, 7}))),
             equals({3, 5, 7, 9}));
  CHECK(capture.text() == "a1\nb2\na3\nb4\na5\nb6\na7\nb8\n");
  CHECK_THAT(Scalar(2.5f), equals(2.5));
}

TEST_CASE("print counts the lines that overflow") {
  constexpr std::int64_t instances = 100'000;
  constexpr std::int64_t words = 3 + 2 * 50;
  const PrintCapture capture;
  kernel([](Instance<1> /*at*/) {
    print("{}", Value<std::array<std::int64_t, 50>>());
  }).over(Shape{instances})();
  const std::int64_t kept = (ir::Printing::capacity + words - 1) / words;
  CHECK(std::count(capture.text().begin(), capture.text().end(), '\n') == kept + 1);
  CHECK_THAT(
      capture.text().substr(capture.text().size() - 200),
      ContainsSubstring("overflowed, and " + std::to_string(instances - kept) + " more lines were dropped"));
}

TEST_CASE("a race on a Scatter names both instances", "[sanitize]") {
  const ConfigurationScope scope(GENERATE(every_configuration({default_device()})));
  const auto put = kernel([](Stream<int, 2> place, Scatter<float2, 2> out) {
    for (int repeat = 0; repeat < 2; ++repeat) out[place / 50][place % 50] = make<float2>(1, repeat);
  });
  std::vector<int> places(2000);
  std::iota(places.rbegin(), places.rend(), 0);
  Buffer<int, 2> place(Shape{20, 100}, places);
  Buffer<float2, 2> out(Shape{40, 50});
  const std::string unchecked = put.source(place, out);
  {
    const RaceCheckScope checks;
    put(place, out);
    CHECK_THAT(out, equals(float2{1, 1}));
    CHECK_THAT(put.explain(place, out), ContainsSubstring("a race on parameter 2"));

    place.view({17, 18}, {3, 4}).fill(places[105]);
    put(place, out);
    CHECK_THAT(fault(),
               ContainsSubstring("instances {1, 5} and {17, 3} both write element {37, 44} of parameter 2"));

    place.view({17, 18}, {3, 4}).fill(-1);
    put(place, out);
    CHECK_THAT(fault(), ContainsSubstring("subscript -1 is out of range"));
  }
  CHECK(put.source(place, out) == unchecked);
}

TEST_CASE("writes to different components do not race") {
  const RaceCheckScope checks;
  const auto put = kernel([](Instance<1> i, Uniform<int> parts, Scatter<Probe, 1> out) {
    if_(i % 3 == 2, [&] { out[i / 3].weight() = 1; }).else_([&] { out[i / 3].ids()[i % 3 % parts] = 1; });
  });
  Buffer<Probe, 1> out(1);
  put.over(Shape{3})(2, out);
  CHECK(fault() == "none");
  put.over(Shape{3})(1, out);
  CHECK_THAT(fault(), ContainsSubstring("instances 0 and 1 both write element 0"));
}

TEST_CASE("a race on a Shared names both instances") {
  const ConfigurationScope scope(GENERATE(every_configuration({default_device()})));
  const RaceCheckScope checks;
  enum Mistake { None, WriteWrite, ReadWrite, WriteRead, ReadersThenWrite, AtomicRead };
  const auto k = kernel([](Group<4, 16> group, Uniform<int> mistake, Gather<int, 1> table, Out<int, 2> out) {
    Shared<int, 64> cells;
    Shared<int, 1> count;
    const Value<int> me = group.local_index();
    const auto only = [&](int which, int instance) {
      return Value<bool>(mistake == which && me == instance && group.id()[0] == 1 && group.id()[1] == 2);
    };
    Var<int> total = 0;
    for (auto pass : range(2)) {
      cells[me] = pass;
      cells[me] += 1;
      if_(only(WriteWrite, 3), [&] { cells[40] = 0; });
      total += select(only(ReadWrite, 3), cells[40], 0) + select(only(WriteRead, 40), cells[3], 0);
      // Neither the racing read nor the bad subscript is used.
      total += select(me < 0, cells[table[me + 1]] + cells[63 - me], 0);
      count.atomic()[0] += 1;
      group.barrier();
      total += cells[63 - me] + count[0];
      total += select(me == 3 || me == 40, cells[23], 0) * 0;
      if_(only(ReadersThenWrite, 40), [&] { cells[23] = 0; });
      if_(only(AtomicRead, 40), [&] { count.atomic()[0] += 0; });
      group.barrier();
    }
    out = group.reduce(total);
  });
  const Buffer<int, 1> table(1);
  Buffer<int, 2> out(Shape{8, 48});
  k(None, table, out);
  CHECK_THAT(out, equals(64 * (1 + 64 + 2 + 128)));
  for (const auto& [mistake, element] :
       {std::pair{WriteWrite, 40}, {ReadWrite, 40}, {WriteRead, 3}, {ReadersThenWrite, 23}}) {
    k(mistake, table, out);
    CHECK_THAT(fault(),
               ContainsSubstring("instances {4, 35} and {6, 40} use element " + std::to_string(element) +
                                 " of a Shared of shape {64} with no barrier"));
  }
  k(AtomicRead, table, out);
  CHECK_THAT(fault(), ContainsSubstring("{6, 40}") && ContainsSubstring("a Shared of shape {1}"));
}

TEST_CASE("a Shared that leaves no room for its shadow is checked too") {
  const auto k = kernel([](Group<32> group, Uniform<int> reach, Out<int, 1> out) {
    const Value<int> me = group.local();
    // Half of the device's memory for groups, whatever its size.
    for (std::int64_t bytes = 0; bytes < default_device().target().shared_bytes / 2; bytes += 32768) {
      Shared<int, 8192> cells;
      if (bytes + 32768 < default_device().target().shared_bytes / 2) continue;
      cells[me] = me;
      out = cells[select(group.id() == 2 && me == 5, me + reach, me)];
    }
  });
  const RaceCheckScope checks;
  Buffer<int, 1> out(128);
  k(0, out);
  CHECK(out.at(100) == 4);
  k(1, out);
  CHECK_THAT(fault(), ContainsSubstring("instances 69 and 70 use element 6"));
}

TEST_CASE("matchers show the count of mismatches and the first few", "[sanitize]") {
  Buffer<float, 2> a(Shape{3, 4});
  a.view({1, 3}, {2, 3}).fill(0.1f);
  const Matcher zero = equals(0);
  CHECK_FALSE(zero.match(a));
  CHECK(zero.toString() == "equals what is expected, but 2 of 12 elements differ\n"
                           "  at {1, 2}: 0.1, expected 0\n  at {2, 2}: 0.1, expected 0");
  CHECK_FALSE(zero.match(3));
  CHECK_THAT(zero.toString(), ContainsSubstring("it is 3, expected 0"));
  CHECK(Catch::Detail::stringify(a) == "the data of shape {3, 4}");
  CHECK_THAT(a.slice(1, 2), equals({0.0, 0.1, 0.1}) && !zero && within(0, 0.11) && !within(0, 0.09));
  CHECK_THAT(a, equals(a.clone()));
  CHECK(compare(a, a.transposed()).complaint == "its shape is {3, 4}, but {4, 3} was expected");
  CHECK(compare(a, {1, 2}).complaint == "its shape is {3, 4}, but {2} was expected");
  CHECK(compare(a, float2{}).complaint == "its elements have 1 components, but 2 were expected");
  const std::string many = compare(a, 1).complaint;
  CHECK_THAT(many,
             ContainsSubstring("12 of 12") && ContainsSubstring("{1, 3}") && !ContainsSubstring("{2, 0}"));
  CHECK(compare(Probe{{1, 2}, {3, 4}, half(5)}, Probe{{1, 2}, {3, 9}, half(5)}).complaint ==
        "it is {at={1, 2}, ids={3, 4}, weight=5}, expected {at={1, 2}, ids={3, 9}, weight=5}");

  using Limits = std::numeric_limits<float>;
  CHECK_THAT(1 + 2 * Limits::epsilon(), within_ulps(1, 2) && !within_ulps(1, 1));
  CHECK_THAT(-Limits::denorm_min(),
             within_ulps(Limits::denorm_min(), 2) && !within_ulps(Limits::denorm_min(), 1));
  CHECK_THAT(half(2050), within_ulps(2048, 1) && !equals(2048));
  CHECK_THAT(Limits::quiet_NaN(), equals(-Limits::quiet_NaN()) && !within(0, 1e30));
  CHECK_THAT(Limits::infinity(), equals(Limits::infinity()) && !within_ulps(Limits::max(), 5));
  CHECK_THAT(101, within(100, 0, 0.011) && !within(100, 0, 0.009) && !equals(101.5));
  CHECK_THAT(~std::uint64_t{0}, !equals(-1) && !equals(~std::uint64_t{1}));
}

TEST_CASE("a kernel is checked against a host lambda, and a helper on single values") {
  const auto shift = kernel([](Instance<1> i, Uniform<int> by, Gather<uchar, 1, Clamp> in,
                               InOut<int, 1> out) { out += in[i + by]; });
  const auto right = [](int i, int by, HostView<const uchar, 1> in, int& out) {
    out += in(std::min(i + by, in.extent(0) - 1));
  };
  CHECK(agrees_with_host(shift, right, {}, 2));
  const auto wrong_when_long = [&](int i, int by, HostView<const uchar, 1> in, int& out) {
    right(i, by, in, out);
    if (i == 256) ++out;
  };
  CHECK_THAT(agrees_with_host(shift, wrong_when_long, {.seed = 7}, 2).complaint,
             ContainsSubstring(
                 "with the shape {257} and the seed 7, in parameter 4, 1 of 257 elements differ\n  at 256"));
  CHECK_THROWS_WITH(agrees_with_host(shift, right, {}, -1), ContainsSubstring("the position {-1}"));

  const auto wraps = kernel([](Stream<uchar, 1> x, Out<uchar, 1> y) { y = cast<uchar>(x * 2); });
  CHECK(!agrees_with_host(wraps, [](uchar x, uchar& y) { y = static_cast<uchar>(std::min(x * 2, 255)); }));

  const auto invert = kernel([](Stream<int, 1> x, Out<int, 1> y) { y = 100 / x; });
  const auto on_host = [](int x, int& y) { y = 100 / x; };
  CHECK(agrees_with_host(invert, on_host, {.low = 1}));
  CHECK_THAT(agrees_with_host(invert, on_host, {.low = 0, .high = 0}).complaint,
             ContainsSubstring("division by zero"));

  const auto divides = [](const auto& a, const auto& b) { return b % a == 0; };
  CHECK(call_on_device(divides, 3, 12));
  CHECK_FALSE(call_on_device(divides, 5, 12));
  CHECK_THROWS_AS(call_on_device(divides, 0, 12), KernelFault);
}
