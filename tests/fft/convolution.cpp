#include "reference.hpp"
#include "support/catch.hpp"

using namespace rill;
using namespace reference;

namespace {

using Complex = std::complex<float>;

/// Term by term. The taps' rows repeat if there are fewer.
Exact direct(const Exact& signal, std::size_t n, const Exact& taps, std::size_t m) {
  const std::size_t length = n + m - 1;
  Exact result(signal.size() / n * length);
  for (std::size_t at = 0; at < signal.size(); ++at) {
    const std::complex<double>* const row = &taps[at / n * m % taps.size()];
    std::complex<double>* const outputs = &result[at / n * length + at % n];
    for (std::size_t j = 0; j < m; ++j) outputs[j] += signal[at] * row[j];
  }
  return result;
}

template <class T, class Tap = T>
void check(std::size_t rows, std::size_t n, std::size_t m) {
  CAPTURE(rows, n, m, sizeof(T), sizeof(Tap));
  const Buffer<T, 2> signal = noise<T>(Shape{rows, n});
  const Buffer<Tap> taps = noise<Tap>(Shape{m}, 2);
  CHECK(error(convolve(signal, taps), direct(exact(signal), n, exact(taps), m)) < tolerance<T>);
}

} // namespace

TEST_CASE("convolve gives NumPy's full convolution", "[sanitize][oclgrind]") {
  const PlanScope plan(GENERATE(default_device().plan(), Plan::Gpu));
  const Buffer<float> result = convolve(Buffer<float>{1, 2, 3}, Buffer<float>{0, 1, 0.5F});
  CHECK(result.to_vector() == std::vector<float>{0, 1, 2.5, 4, 1.5});
  check<float>(1, 100, 9);
}

TEST_CASE("a few taps, or short rows, are summed term by term") {
  for (const std::size_t m : {1U, 2U, 8U, 40U})
    for (const std::size_t n : {1U, 3U, 24U, 1500U}) check<float>(3, n, m);
  check<Complex>(40000, 3, 3);
  check<float, Complex>(2, 100, 5);
  check<Complex, float>(2, 100, 5);
  const Buffer<double, 2> rows(Shape{2, 2}, {1, 2, 3, 4});
  CHECK(convolve(rows + 1, rows).to_vector() == std::vector<double>{2, 7, 6, 12, 31, 20});
}

TEST_CASE("convolve is right wherever a block ends") {
  check<float>(3, 1500, 17);
  check<Complex>(3, 1500, 17);
  check<float>(3, 60, 9);
  check<Complex>(3, 60, 9);
  const std::int64_t programs = stats().compiles + stats().cache_loads;
  for (const std::size_t m : {9U, 16U, 17U, 18U})
    for (const std::size_t n : {60U, 239U, 240U, 241U, 255U, 256U, 257U, 495U, 496U, 497U, 513U, 1500U}) {
      check<float>(3, n, m);
      check<Complex>(3, n, m);
    }
  check<float>(2, 5, 400);
  // Only a longer block needs further programs.
  CHECK(stats().compiles + stats().cache_loads - programs <= 4);
}

TEST_CASE("convolve mixes real and complex, in either precision") {
  check<float, Complex>(2, 100, 30);
  check<Complex, float>(2, 100, 30);
  check<double>(2, 700, 30);
}

TEST_CASE("convolve takes taps that are too long for one kernel") { check<float>(2, 40, 40000); }

TEST_CASE("the GPU plan convolves") {
  const PlanScope plan(Plan::Gpu);
  check<float>(19, 1500, 17);
}

TEST_CASE("each row may have its own taps, and disturbs no other row") {
  const Buffer<float, 3> signal = noise<float>(Shape{2, 3, 700});
  Buffer<float, 3> taps = noise<float>(Shape{2, 3, 20}, 2);
  const Exact expected = direct(exact(signal), 700, exact(taps), 20);
  CHECK(error(convolve(signal, taps), expected) < tolerance<float>);

  taps.view({1, 2}, {0, 3}, {0, 1}).fill(std::numeric_limits<float>::quiet_NaN());
  const Exact first_half(expected.begin(), expected.begin() + 3 * 719);
  CHECK(error(convolve(signal, taps).slice(0, 0), first_half) < tolerance<float>);
}

TEST_CASE("convolve is one kernel for the taps and one for a lazy signal") {
  const Buffer<float> signal = noise<float>(Shape{900});
  const Buffer<float> taps = noise<float>(Shape{9}, 2);
  const Stats before = stats();
  const Buffer<float> result = convolve(signal * signal, taps);
  CHECK(stats().launches - before.launches == 2);
  CHECK(error(result, direct(exact(signal * signal), 900, exact(taps), 9)) < tolerance<float>);
}

TEST_CASE("convolve refuses what does not fit", "[sanitize]") {
  const Buffer<float, 2> signal(Shape{3, 8});
  const Buffer<float> taps(2);
  CHECK_THROWS_AS(convolve(signal, Buffer<float>()), ShapeError);
  CHECK_THROWS_WITH(convolve(Buffer<float>(), taps),
                    ContainsSubstring("convolve needs a length of 1 or more"));
  CHECK_THROWS_WITH(convolve(signal, Buffer<float, 2>(Shape{2, 8})),
                    ContainsSubstring("one row of taps for all rows, or one for each"));
  CHECK_THROWS_WITH(convolve(resized(taps, Shape{1LL << 40}), taps), ContainsSubstring("shorter pieces"));
  CHECK_THROWS_WITH(convolve(signal, Buffer<float>(2, default_device().new_queue())),
                    ContainsSubstring("different devices or queues"));
  CHECK(convolve(signal.view({0, 0}, {0, 8}), taps).shape() == Shape{0, 9});
}

TEST_CASE("long convolutions match direct ones", "[.slow]") {
  check<float>(1, 100000, 300);
  check<Complex>(3, 600, 400);
  check<Complex>(2, 2048, 2048);
  check<std::complex<double>>(2, 2048, 2048);
  check<Complex>(2, 100, 20000);
  check<double>(1, 100, 70000);
}
