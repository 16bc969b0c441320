#include "ordering.hpp"

#include <cmath>
#include <limits>
#include <numeric>

using namespace rill;
using namespace ordering_tests;

namespace {

/// The positions from `first` up to `limit`.
struct Stretch {
  int first, limit;
};
RILL_STRUCT(Stretch, first, limit);

/// Faults on anything but two stretches in order, so it notices padding and a swap alike.
const auto join = [](auto a, auto b) {
  check(a.limit() == b.first(), "neighbours");
  return make<Stretch>(a.first(), b.limit());
};
Lazy<Stretch> unit_stretches(int length) {
  return map([](auto i) { return make<Stretch>(i + 1, i + 2); }, iota(length));
}

std::vector<std::uint32_t> random_words(int length) {
  return table(length, [](int i) { return static_cast<std::uint32_t>(noise(i)); });
}

void check_sums(int length) {
  CAPTURE(length);
  std::vector<std::uint32_t> words = random_words(length);
  const Buffer<std::uint32_t> sums = inclusive_scan(Buffer(words));
  std::inclusive_scan(words.begin(), words.end(), words.begin());
  CHECK(difference(sums, words) == nowhere);
}

void check_filter(int length, std::uint32_t limit) {
  CAPTURE(length, limit);
  std::vector<std::uint32_t> words = random_words(length);
  const Buffer<std::uint32_t> kept = filter(Buffer(words), [&](auto x) { return x < limit; });
  std::erase_if(words, [&](std::uint32_t x) { return x >= limit; });
  CHECK(difference(kept, words) == nowhere);
}

/// `exact(x)` gives a sample's bin, or any other number.
template <class T, class Low, class High, class Exact>
void check_histogram(const std::vector<T>& samples, int bins, Low low, High high, Exact exact) {
  CAPTURE(samples.size(), bins, low, high);
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(bins));
  for (const T sample : samples)
    if (const auto bin = exact(sample); bin >= 0 && bin < bins) ++counts[static_cast<std::size_t>(bin)];
  CHECK(difference(histogram(Buffer(samples), bins, low, high), counts) == nowhere);
}

/// Random samples, the extremes, and those on either side of each edge.
template <class T, class Low, class High>
void check_integer_histogram(int bins, Low low, High high) {
  using ordering::Wide;
  const Wide first = static_cast<Wide>(low);
  const Wide width = static_cast<Wide>(high) - first;
  std::vector<T> samples = table(5000, [](int i) { return static_cast<T>(noise(i)); });
  samples.insert(samples.end(), {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()});
  for (int bin = 0; bin <= bins; ++bin)
    for (const int step : {-1, 0, 1}) samples.push_back(static_cast<T>(first + width * bin / bins + step));
  check_histogram(samples, bins, low, high, [&](T x) { return x < first ? -1 : (x - first) * bins / width; });
}

} // namespace

TEST_CASE("scans, filters and runs as the manual shows them", "[oclgrind][sanitize]") {
  const Buffer<int> x{3, 3, 1, 4, 4, 4};
  const Buffer<int> offsets = exclusive_scan(x, 0);
  const Buffer<int> peaks = inclusive_scan(x, Max{});
  const Buffer<int> odd = filter(x, [](auto v) { return v % 2 == 1; });
  const auto [keys, totals] = reduce_by_key(x, iota(6), Sum{});
  const Buffer<std::uint64_t> counts = histogram(x, 3, 0, 6);
  CHECK(offsets.to_vector() == std::vector{0, 3, 6, 7, 11, 15});
  CHECK(peaks.to_vector() == std::vector{3, 3, 3, 4, 4, 4});
  CHECK(odd.to_vector() == std::vector{3, 3, 1});
  CHECK(keys.to_vector() == std::vector{3, 1, 4});
  CHECK(totals.to_vector() == std::vector{1, 2, 12});
  CHECK(counts.to_vector() == std::vector<std::uint64_t>{1, 2, 3});
}

TEST_CASE("every length is scanned and filtered by the same programs") {
  const PlanScope plan(GENERATE(Plan::Plain, both_plans()));
  check_sums(5);
  for (const std::uint32_t limit : {1U, 2U}) check_filter(5, limit);
  const std::int64_t compiles = stats().compiles;
  for (const int length : lengths) {
    check_sums(length);
    for (const std::uint32_t limit : {0U, 1U << 22U, 1U << 31U, ~0U}) check_filter(length, limit);
  }
  CHECK(stats().compiles == compiles);
}

TEST_CASE("a scan's operator sees only neighbours from the input, in order") {
  const PlanScope plan(GENERATE(both_plans()));
  for (const int length : lengths) {
    CAPTURE(length);
    CHECK(difference(exclusive_scan(unit_stretches(length), Stretch{0, 1}, join), table(length, [](int i) {
                       return Stretch{0, i + 1};
                     })) == nowhere);
  }
  for (const int length : {32 * 4096, 64 * 4096 + 1, 5000011})
    CHECK(inclusive_scan(unit_stretches(length), join).at(length - 1).limit == length + 1);
}

TEST_CASE("a scan multiplies matrices in the row-major order of a view") {
  const PlanScope plan(GENERATE(both_plans()));
  constexpr int rows = 1201;
  constexpr int columns = 251;
  // Determinants of 1 keep the products from wrapping to zero.
  const auto matrix = [](int i) {
    const std::uint32_t a = static_cast<std::uint32_t>(noise(i));
    return i % 3 == 0 ? uint4{1, a, 0, 1} : uint4{1, 0, a, 1};
  };
  const Buffer<uint4, 2> matrices(Shape{rows, columns}, table(rows * columns, matrix));
  const Buffer<uint4, 2> products = inclusive_scan(
      matrices.transposed(), [](auto a, auto b) { return a.xxzz() * b.xyxy() + a.yyww() * b.zwzw(); });
  uint4 p{1, 0, 0, 1};
  CHECK(products.shape() == Shape{columns, rows});
  CHECK(difference(products, table(rows * columns, [&](int i) {
                     const uint4 m = matrix(i % rows * columns + i / rows);
                     return p = {p.x * m.x + p.y * m.z, p.x * m.y + p.y * m.w, p.z * m.x + p.w * m.z,
                                 p.z * m.y + p.w * m.w};
                   })) == nowhere);
}

TEST_CASE("a scan keeps its element's type and takes a Scalar") {
  CHECK(exclusive_scan(Buffer<std::uint8_t>{200, 100, 1}, 7.9).to_vector() ==
        std::vector<std::uint8_t>{7, 207, 51});
  CHECK(exclusive_scan(Buffer<double>{0.5, 1}, Scalar<int>(2) + 1).to_vector() == std::vector{3.0, 3.5});
}

TEST_CASE("long float scans are accurate, repeat bit for bit and allocate nothing new") {
  constexpr int length = (1 << 24) + 1;
  const std::vector<float> host =
      table(length, [](int i) { return static_cast<float>(noise(i) >> 40U) * 0x1p-24F; });
  const Buffer<float> x(host);
  const std::vector<float> sums = inclusive_scan(x).to_vector();
  double exact = 0;
  double worst = 0;
  for (std::size_t i = 0; i < host.size(); ++i) {
    exact += host[i];
    worst = std::max(worst, std::abs(sums[i] - exact) / exact);
  }
  CHECK(worst < 2e-6);
  const std::int64_t allocations = stats().allocations;
  for (int run = 0; run < 3; ++run) CHECK(difference(inclusive_scan(x), sums) == nowhere);
  CHECK(stats().allocations == allocations);
  check_filter(length, 1U << 30U);
}

TEST_CASE("runs of equal elements are found and folded in order") {
  const PlanScope plan(GENERATE(both_plans()));
  for (const int length : lengths) {
    for (const std::uint64_t typical_run : {1U, 3U, 20000U}) {
      CAPTURE(length, typical_run);
      std::vector<std::int64_t> firsts;
      std::vector<Stretch> runs;
      const Buffer<std::int64_t> keys(table(length, [&](int i) {
        if (i == 0 || noise(i) % typical_run == 0) {
          firsts.push_back(std::ssize(firsts) % 3 << 40);
          runs.push_back({i + 1, i + 1});
        }
        ++runs.back().limit;
        return firsts.back();
      }));
      const auto [found, folds] = reduce_by_key(keys, unit_stretches(length), join);
      CHECK(difference(found, firsts) == nowhere);
      CHECK(difference(folds, runs) == nowhere);
      CHECK(difference(unique(keys), firsts) == nowhere);
    }
  }
  CHECK_THROWS_WITH(reduce_by_key(iota(3), iota(4)),
                    ContainsSubstring("keys of shape {3} and values of shape {4}"));
}

TEST_CASE("unique compares floats as == does, in every component") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Buffer<float2> points{{-0.0F, 1}, {0, 1}, {0, 2}, {nan, 2}, {nan, 2}};
  CHECK(difference(unique(points), {{-0.0F, 1}, {0, 2}, {nan, 2}, {nan, 2}}) == nowhere);
}

TEST_CASE("a filter keeps bytes of a window in row-major order") {
  const std::vector<std::uint8_t> bytes = table(300 * 70, [](int i) { return static_cast<std::uint8_t>(i); });
  std::vector<std::uint8_t> expected;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    if (i % 70 >= 1 && bytes[i] != 9) expected.push_back(bytes[i]);
  const Buffer<std::uint8_t, 2> image(Shape{300, 70}, bytes);
  CHECK(difference(filter(image.view({0, 300}, {1, 70}), [](auto x) { return x != 9; }), expected) ==
        nowhere);
}

TEST_CASE("a fault in a predicate names the call") {
  CHECK_THROWS_WITH(filter(iota(9), [](auto i) { return 8 / i > 1; }),
                    ContainsSubstring("scan_and_filter.cpp") && ContainsSubstring("division by zero"));
}

TEST_CASE("a histogram of integers has exact edges") {
  const PlanScope plan(GENERATE(both_plans()));
  using Int = std::numeric_limits<int>;
  using Long = std::numeric_limits<std::int64_t>;
  check_integer_histogram<std::uint8_t>(256, 0, 256);
  check_integer_histogram<std::uint8_t>(7, -100, 1000);
  check_integer_histogram<std::uint8_t>(3, 300, 400);
  check_integer_histogram<int>(7, -50, 49);
  check_integer_histogram<int>(1000, 3, 10);
  check_integer_histogram<int>(1000, Int::min(), std::int64_t{1} << 31);
  check_integer_histogram<int>(997, Int::min(), Int::max());
  check_integer_histogram<int>(100003, -1000000, 1000000.0);
  check_integer_histogram<std::int64_t>(10, Long::min(), Long::max());
  check_integer_histogram<std::int64_t>(7, Long::max() - 100, 0x1p63);
  check_integer_histogram<std::int64_t>(11, -5, std::numeric_limits<std::uint64_t>::max());
}

TEST_CASE("a histogram of floats leaves out NaN and all else outside its range") {
  const PlanScope plan(GENERATE(both_plans()));
  using Limits = std::numeric_limits<float>;
  for (const int length : lengths) {
    const std::vector<float> samples = table(length, [](int i) {
      const float whole = static_cast<float>(noise(i) % 60) - 9;
      const std::array choices{whole,
                               std::nextafter(whole, -100.0F),
                               Limits::quiet_NaN(),
                               Limits::infinity(),
                               -Limits::max(),
                               whole + 0.37F};
      return choices[static_cast<std::size_t>(i) % choices.size()];
    });
    for (const double low : {-7.0, 0.0, 0.1, -1e300})
      check_histogram(samples, 7, low, 49, [&](float x) {
        return x < low || !(x < 49) ? -1 : std::min(6.0, std::floor((x - low) * 7 / (49 - low)));
      });
    check_histogram(samples, 128, 0, 32, [](float x) { return std::floor(x * 4.0); });
  }
}

TEST_CASE("a histogram takes any rank, fractional bounds and a single full bin") {
  const Buffer<int, 2> image(Shape{4097, 4096});
  CHECK(histogram(image, 2, -0.5, 1.5).to_vector() == std::vector<std::uint64_t>{4097 * 4096, 0});
  CHECK(histogram(image, 1 << 20, -5, (1 << 20) - 5).at(5) == 4097 * 4096);
  CHECK_THROWS_WITH(histogram(image, 0, 0, 1), ContainsSubstring("from 1 to 2^30 bins"));
  CHECK_THROWS_WITH(histogram(image, 4, 1, 1), ContainsSubstring("the lower one first"));
  CHECK_THROWS_AS(histogram(image, 4, 0, HUGE_VAL), ShapeError);
}

TEST_CASE("scans, filters and histograms go past 2^31 elements", "[.slow]") {
  constexpr std::int64_t length = (std::int64_t{1} << 31) + 1001;
  const Lazy<std::uint8_t> bytes = map([](auto i) { return cast<std::uint8_t>(i); }, iota(length));
  const Buffer<std::uint8_t> sums = inclusive_scan(bytes);
  for (const std::uint64_t i : {std::uint64_t{12345}, std::uint64_t{length - 1}})
    CHECK(sums.at(i) == static_cast<std::uint8_t>(i * (i + 1) / 2));
  CHECK(filter(iota(length), [](auto i) { return (i & ((1 << 30) - 1)) == 7; }).to_vector() ==
        std::vector<std::int64_t>{7, (1 << 30) + 7, (std::int64_t{1} << 31) + 7});
  const Buffer<std::uint8_t> most = filter(bytes, [](auto x) { return x >= 0; });
  CHECK(most.size() == length);
  CHECK(most.at(length - 1) == 1000 % 256);
  CHECK(histogram(bytes, 1, 0, 256).at(0) == length);
}
