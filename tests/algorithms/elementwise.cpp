#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <complex>
#include <sstream>
#include <type_traits>
#include <vector>

using namespace rill;

TEST_CASE("comparisons and functions of streams are lazy") {
  const Buffer<float> x{-1, 0, 4, 300};
  const Buffer<float> y{2, 0, 3, 400};
  const Buffer<std::complex<float>> z{{0, 1}, {0, 2}, {3, 4}, {0, 0}};
  const Scalar<float> two = 2.0f;
  const std::int64_t launches = stats().launches;
  using std::max;

  const Lazy<int> tests =
      cast<int>(x == y) + 2 * (0 < x && x <= y) + 4 * (!(x != 4) || x > two * 100) + 8 * (x >= two);
  const Lazy<float> chosen = select(x > 0, pow(x, 2), 0.5) + max(x, y);
  const Lazy<float> bounded = clamp(x, 0, two) + norm(z) + imag(conj(z));
  CHECK(stats().launches == launches);

  const auto together = [](auto a, auto b, auto c, auto d) { return make<float4>(a, b, c, d); };
  CHECK(map(together, tests, chosen, bounded, saturate<uchar>(x)).to_vector() ==
        std::vector<float4>{{0, 2.5f, 0, 0}, {1, 0.5f, 2, 0}, {12, 20, 23, 4}, {14, 90400, 2, 255}});
  const Buffer<uchar> mask = x > 0;
  CHECK(mask.to_vector() == std::vector<uchar>{0, 0, 1, 1});
}

TEST_CASE("the host compares and prints a Scalar") {
  const Scalar<float> half_way = 0.5f;
  STATIC_REQUIRE(std::is_same_v<decltype(half_way < 1), bool>);
  std::ostringstream text;
  text << half_way << ' ' << Scalar<int2>(int2{1, 2});
  CHECK(text.str() == "0.5 {1, 2}");
}
