#include "streams.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

using namespace rill;
using namespace streams;

TEST_CASE("a chain of maps is one launch, and keeps its inputs and captures", "[sanitize][oclgrind]") {
  Buffer<float, 2> a(Shape{2, 3}, {1, 2, 3, 4, 5, 6});
  float gain = 2;
  const Lazy<float, 2> d = map([&](auto x, auto y) { return (x - y) * gain; }, a * 2 + a, a.clone());
  gain = 100;
  a.fill(0);
  Buffer<float, 2> kept;
  CHECK(launches_in([&] { kept = d; }) == 1);
  CHECK(kept.to_vector() == std::vector<float>{4, 8, 12, 16, 20, 24});
  CHECK(launch::in_order(kept.transposed()).to_vector() == std::vector<float>{4, 16, 8, 20, 12, 24});

  const View<float, 2> alias = kept.view();
  const Lazy<float, 2> before = kept;
  kept -= d / 4;
  CHECK(alias.to_vector() == std::vector<float>{3, 6, 9, 12, 15, 18});
  copy(before, a);
  CHECK(a.at(1, 2) == 24);
  CHECK_THROWS_WITH(a + a.transposed(), ContainsSubstring("{2, 3} and {3, 2}"));
  CHECK_THROWS_WITH(copy(d, a.transposed()), ContainsSubstring("{2, 3} to the shape {3, 2}"));
}

TEST_CASE("a map may branch, loop, use arrays and fault") {
  const auto digits = [](const Value<int>& number) {
    Array<int, 10> seen;
    Var<int> rest = number;
    while_([&] { return rest > 0; },
           [&] {
             seen[rest % 10] += 1;
             rest /= 10;
           });
    check(number != 666, "an unlucky number");
    return seen[1];
  };
  Buffer<int> numbers{0, 11, 2121, 111};
  CHECK((map(digits, numbers) + map(digits, numbers * 10 + 1)).to_vector() == std::vector{1, 5, 5, 7});
  numbers.fill(666);
  CHECK_THROWS_WITH((map(digits, numbers) + map(digits, numbers * 10 + 1)).to_vector(),
                    ContainsSubstring("an unlucky number"));
  const auto leaves = [](auto x) {
    return_();
    return x;
  };
  CHECK_THROWS_WITH(map(leaves, numbers), ContainsSubstring("without a result"));
}

TEST_CASE("iota, linspace and resized follow from positions") {
  STATIC_REQUIRE(std::is_same_v<decltype(iota(std::uint8_t{3})), Lazy<std::uint8_t, 1>>);
  CHECK(resized(iota(3), Shape{5}).to_vector() == std::vector{0, 0, 1, 1, 2});
  CHECK(iota(0).to_vector().empty());
  CHECK_THROWS_WITH(iota(-1), ContainsSubstring("negative extent"));
  CHECK_THROWS_WITH(resized(iota(0), Shape{1}), ContainsSubstring("no element to repeat"));

  const std::vector<float> points = linspace(0.1F, 0.7F, 1001).to_vector();
  CHECK(points.front() == 0.1F);
  CHECK(points.back() == 0.7F);
  CHECK(points[250] == Catch::Approx(0.25));
  CHECK(std::ranges::is_sorted(points));
  CHECK(linspace(3.0F, 9.0F, 1).to_vector() == std::vector{3.0F});

  const Buffer<int, 2> row(Shape{1, 4}, {1, 2, 3, 4});
  const Buffer<int, 2> grid(Shape{2, 2}, {10, 20, 30, 40});
  CHECK((resized(row, Shape{2, 2}) + grid).to_vector() == std::vector{11, 23, 31, 43});
}

TEST_CASE("a lazy stream feeds a Stream, and a Gather with any edge", "[sanitize]") {
  const auto read = kernel([](Stream<int> i, Gather<int, 1, Clamp> clamped, Gather<int, 1, Wrap> wrapped,
                              Gather<int, 1, Mirror> mirrored, Gather<int, 1, Zero> padded,
                              Gather<int> checked, Out<int> out) {
    out = clamped[i] * 10000 + wrapped[i] * 1000 + mirrored[i] * 100 + padded[i] * 10 +
          select(i >= 0 && i < 5, checked[i], 0);
  });
  const Buffer<int> stored{1, 2, 3, 4, 5};
  const Lazy<int> lazy = iota(5) + 1;
  const Lazy<int> places = iota(41) - 20;
  Buffer<int> expected(41);
  Buffer<int> out(41);
  read(places, stored, stored, stored, stored, stored, expected);
  CHECK(launches_in([&] { read(places, lazy, lazy, lazy, lazy, lazy, out); }) == 1);
  CHECK(out.to_vector() == expected.to_vector());

  read(places, lazy, lazy, lazy, lazy, iota(4) + 1, out);
  CHECK_THROWS_WITH(
      out.to_vector(),
      ContainsSubstring("subscript 4 is out of range for parameter 6 (Gather), whose extent is 4"));
  CHECK_THROWS_AS(read(iota(40), lazy, lazy, lazy, lazy, lazy, out), ShapeError);

  Buffer<int> shifted{1, 2, 3};
  const auto rotate = kernel([](Gather<int, 1, Wrap> in, Out<int> next) { next = in[indexof(next) + 1]; });
  rotate(shifted * 2, shifted);
  rotate.frozen()(shifted * 2, shifted);
  CHECK(shifted.to_vector() == std::vector{12, 4, 8});
}

TEST_CASE("long chains are split, and shared parts are computed once") {
  const Buffer<unsigned> one{1U, 1U};
  Lazy<unsigned> total = one;
  const std::int64_t compiles = stats().compiles;
  const std::int64_t launches = launches_in([&] {
    for (int step = 0; step < 1000; ++step) total = total + one;
    CHECK(total.to_vector() == std::vector{1001U, 1001U});
  });
  CHECK(launches <= 10);
  CHECK(stats().compiles - compiles <= 3);

  Lazy<unsigned> doubled = one;
  CHECK(launches_in([&] {
          for (int step = 0; step < 31; ++step) doubled = doubled + doubled;
          CHECK(doubled.to_vector() == std::vector{1U << 31U, 1U << 31U});
        }) == 1);
}

TEST_CASE("a chain that uses each step twice is reduced in linear time") {
  Lazy<int> x = iota(4) * sum<int>(Buffer{1});
  for (int step = 0; step < 50; ++step) x = x | x;
  CHECK(sum(x).get() == 6);
}

TEST_CASE("a lazy stream takes another shape") {
  const Buffer<int, 2> grid = iota(6).reshaped(Shape{2, 3}) << 1;
  CHECK(grid.at(1, 0) == 6);
  CHECK((grid.transposed() >> 1).reshaped(Shape{6}).to_vector() == std::vector{0, 3, 1, 4, 2, 5});
  CHECK_THROWS_WITH(iota(6).reshaped(Shape{4}),
                    "rill: cannot reshape {6} to {4}: their numbers of elements differ");
}

TEST_CASE("a chain that is consumed as it grows needs few programs", "[.slow]") {
  Lazy<int> x = iota(2);
  const std::int64_t compiles = stats().compiles;
  for (int step = 1; step <= 100; ++step) {
    x = x + 1;
    CHECK(x.to_vector() == std::vector{step, step + 1});
  }
  CHECK(stats().compiles - compiles <= 16);
}

TEST_CASE("a Scalar is a value that feeds kernels with no wait", "[sanitize]") {
  CHECK(Scalar<float>().get() == 0);
  const Buffer<float> x{1, 2, 3, 4};
  Scalar<float> total = sum(x);
  const Scalar<float> first = total;
  total += 30;
  Buffer<float> out(4);
  const auto scale =
      kernel([](Uniform<float> gain, Stream<float> in, Out<float> scaled) { scaled = gain * in; });
  CHECK(launches_in([&] { scale(first / first, x * first, out); }) == 1);
  CHECK(out.to_vector() == std::vector<float>{10, 20, 30, 40});
  const float ratio = total / first;
  CHECK(ratio == 4);
  CHECK(first < 11);
  STATIC_REQUIRE(std::is_same_v<decltype(Scalar<std::int64_t>() / 1e9), Scalar<double>>);
}

TEST_CASE("Philox matches its published vectors") {
  const Buffer<uint4> counters{uint4{0, 0, 0, 0}, uint4{~0U, ~0U, ~0U, ~0U},
                               uint4{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
  const Buffer<uint2> keys{uint2{0, 0}, uint2{~0U, ~0U}, uint2{0xa4093822, 0x299f31d0}};
  const std::vector<uint4> expected{{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
                                    {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
                                    {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}};
  CHECK(map([](auto counter, auto key) { return philox(counter, key); }, counters, keys).to_vector() ==
        expected);
  CHECK(random_uniform<unsigned>(4, 0).to_vector() ==
        std::vector{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U});
}

TEST_CASE("random streams have the same bits everywhere, and the right moments") {
  const PlanScope plan(GENERATE(from_range(all_plans())));
  constexpr int count = 1 << 18;
  constexpr std::uint64_t seed = 0x1234567890;
  Buffer<double4> drawn(count);
  kernel([](Stream<float> uniform, Stream<float> normal, Stream<double> wide, Out<double4> out) {
    out = make<double4>(uniform, normal, wide, random_uniform<double>(indexof(out), seed));
    check(random_normal<float>(indexof(out), seed) == normal, "a kernel draws what the stream holds");
  })(random_uniform<float>(count, seed), random_normal<float>(Shape{count}, seed),
     random_normal<double>(count, seed), drawn);

  std::uint64_t hash = 0;
  std::array<std::array<double, 3>, 4> moments{};
  double neighbours = 0;
  double previous = 0;
  for (const double4& draws : drawn.to_vector()) {
    for (std::size_t k = 0; k < 4; ++k) {
      hash = hash * 1099511628211U + std::bit_cast<std::uint64_t>(draws[k]);
      hash ^= hash >> 29U;
      moments[k][0] += draws[k] / count;
      moments[k][1] += std::pow(draws[k], 2) / count;
      moments[k][2] += std::pow(draws[k], 4) / count;
    }
    neighbours += draws.y * std::exchange(previous, draws.y) / count;
  }
  for (std::size_t k = 0; k < 4; ++k) {
    const bool is_normal = k == 1 || k == 2;
    CHECK(moments[k][0] == Catch::Approx(is_normal ? 0 : 0.5).margin(0.008));
    CHECK(moments[k][1] == Catch::Approx(is_normal ? 1 : 1.0 / 3).epsilon(0.01));
    CHECK(moments[k][2] == Catch::Approx(is_normal ? 3 : 0.2).epsilon(0.025));
  }
  CHECK(std::abs(neighbours) < 0.008);
  // Programs rely on a seed's stream, so it may never change.
  CHECK(hash == 0x8e34d7daab9d7dc2U);
}

TEST_CASE("a long random stream is stored whole, in place too") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Gpu));
  constexpr int length = 70003;
  const auto mix_in = kernel([](InOut<uint> word) { word ^= random_uniform<uint>(indexof(word), 5); });
  Buffer<uint> words = iota(uint{length + 2});
  const View<uint> middle = words.view({1, length + 1});
  copy(middle ^ random_uniform<uint>(length, 5), middle);
  CHECK(words.at(length) != length);
  mix_in(middle);
  CHECK((words.to_vector() == tabulated(length + 2, [](int i) { return static_cast<uint>(i); })));

  const Buffer<uint> quotients = random_uniform<uint>(length, 5) / (iota(uint{length}) ^ 4001U);
  CHECK_THROWS_WITH(quotients.to_vector(), ContainsSubstring("instance 4001"));

  const std::int64_t copies = stats().copies;
  middle += random_uniform<uint>(length, 5);
  CHECK(stats().copies == copies);
}

TEMPLATE_TEST_CASE("normal values are Box and Muller's, to the last digits", "", float, double) {
  using Variates = algorithm::Variates<TestType>;
  using Word = typename Variates::Word;
  const std::vector<Word> words = tabulated(4000, [](int i) {
    return i < 64 ? static_cast<Word>(~Word{0} >> (i % Variates::width))
                  : static_cast<Word>(static_cast<Word>(i) * 0x9E3779B97F4A7C15U);
  });
  const auto draw = [](const Value<Word>& word) { return Variates::normal(word, word * Word{77}, false); };
  const std::vector<TestType> drawn = map(draw, Buffer<Word>(words)).to_vector();
  long double worst = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word second = words[i] * Word{77};
    const TestType uniform =
        std::ldexp(static_cast<TestType>(words[i] >> 1U) + TestType{0.5}, 1 - Variates::width);
    const long double angle =
        std::ldexp(std::numbers::pi_v<long double> * (static_cast<typename Variates::Signed>(second) >> 2),
                   1 - Variates::width);
    const long double exact = std::sqrt(-2 * std::log(static_cast<long double>(uniform))) *
                              ((second & 1U) != 0 ? std::sin(angle) : std::cos(angle)) *
                              ((second & 2U) != 0 ? -1 : 1);
    worst = std::max(worst, std::abs(drawn[i] - exact) / std::max(std::abs(exact), 1.0L));
  }
  CHECK(worst < 4 * std::numeric_limits<TestType>::epsilon());
}
