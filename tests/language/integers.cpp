// Every integer operator and built-in, for each type, against exact arithmetic.

#include "support.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <random>

using namespace rill;
using namespace language;

namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

/// Both results are compared in T, modulo its width.
template <class T>
struct Function {
  const char* name;
  Value<T> (*device)(const Value<T>& x, const Value<T>& y);
  Wide (*host)(Wide x, Wide y);
};

#define INTEGER_ROW(device, host)                                                                            \
  {                                                                                                          \
    #device,                                                                                                 \
        [](const Value<T>& x, [[maybe_unused]] const Value<T>& y) -> Value<T> { return cast<T>(device); },   \
        [](Wide x, [[maybe_unused]] Wide y) -> Wide { return host; }                                         \
  }

Wide product(Wide x, Wide y) {
  return static_cast<Wide>(static_cast<UnsignedWide>(x) * static_cast<UnsignedWide>(y));
}

template <class T>
Wide saturated(Wide x) {
  return std::clamp<Wide>(x, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

template <class T>
std::vector<Function<T>> functions() {
  using Bits = std::make_unsigned_t<T>;
  constexpr int width = 8 * sizeof(T);
  constexpr int count_mask = width == 64 ? 63 : 31;
  std::vector<Function<T>> all{
      INTEGER_ROW(x + y, x + y),
      INTEGER_ROW(x - y, x - y),
      INTEGER_ROW(x * y, product(x, y)),
      INTEGER_ROW(-x, -x),
      INTEGER_ROW(~x, ~x),
      INTEGER_ROW(select(y != 0, x / y, 0), y != 0 ? x / y : 0),
      INTEGER_ROW(select(y != 0, x % y, 0), y != 0 ? x % y : 0),
      INTEGER_ROW((x & y) + (x | y) * 3 + (x ^ y) * 7, (x & y) + (x | y) * 3 + (x ^ y) * 7),
      INTEGER_ROW(x << y, product(x, Wide{1} << (y & count_mask))),
      INTEGER_ROW(x >> y, x >> (y & count_mask)),
      INTEGER_ROW((x < y) + 2 * (x >= y) + 4 * (x == y), (x < y) + 2 * (x >= y) + 4 * (x == y)),
      INTEGER_ROW(abs(x), x < 0 ? -x : x),
      INTEGER_ROW(sign(x), (x > 0) - (x < 0)),
      INTEGER_ROW(abs_diff(x, y), x < y ? y - x : x - y),
      INTEGER_ROW(min(x, y), std::min(x, y)),
      INTEGER_ROW(max(x, y), std::max(x, y)),
      INTEGER_ROW(clamp(x, 3, 100), std::clamp<Wide>(x, 3, 100)),
      INTEGER_ROW(add_sat(x, y), saturated<T>(x + y)),
      INTEGER_ROW(sub_sat(x, y), saturated<T>(x - y)),
      INTEGER_ROW(add_sat(x, 100), saturated<T>(x + 100)),
      INTEGER_ROW(mad_sat(x, y, y),
                  saturated<T>(product(x + 1, y) < 0 && std::is_unsigned_v<T> ? 2 * x : product(x + 1, y))),
      INTEGER_ROW(hadd(x, y), (x + y) >> 1),
      INTEGER_ROW(rhadd(x, y), (x + y + 1) >> 1),
      INTEGER_ROW(mul_hi(x, y), product(x, y) >> width),
      INTEGER_ROW(mad_hi(x, y, x), (product(x, y) >> width) + x),
      INTEGER_ROW(mul24(x, y), product(x, y)),
      INTEGER_ROW(mad24(x, y, 1), product(x, y) + 1),
      INTEGER_ROW(clz(x), std::countl_zero(static_cast<Bits>(x))),
      INTEGER_ROW(ctz(x), std::countr_zero(static_cast<Bits>(x))),
      INTEGER_ROW(popcount(x), std::popcount(static_cast<Bits>(x))),
      INTEGER_ROW(rotate(x, y), std::rotl(static_cast<Bits>(x), static_cast<int>(y & (width - 1)))),
      INTEGER_ROW(bitselect(x, y, cast<T>(0x5a)), (x & ~0x5a) | (y & 0x5a)),
      INTEGER_ROW(saturate<std::int8_t>(x), saturated<std::int8_t>(x)),
      INTEGER_ROW(saturate<unsigned>(x), saturated<unsigned>(x)),
      INTEGER_ROW(cast<T>(cast<double>(x >> 16) * 131072), saturated<T>((x >> 16) * 131072)),
      INTEGER_ROW(hadd(make<Vector<T, 2>>(x, y), y).x(), (x + y) >> 1)};
  if constexpr (width < 64)
    all.push_back(INTEGER_ROW(upsample(x, y) >> 4, (x * (Wide{1} << width) + static_cast<Bits>(y)) >> 4));
  return all;
}

} // namespace

TEMPLATE_TEST_CASE("integer operators and built-ins are exact", "", std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t) {
  using T = TestType;
  using Limits = std::numeric_limits<T>;
  const std::vector<T> edges{0,
                             1,
                             2,
                             9,
                             33,
                             T(-1),
                             T(-2),
                             Limits::min(),
                             T(Limits::min() + 1),
                             Limits::max(),
                             T(Limits::max() / 2 + 1)};
  std::vector<Vector<T, 2>> inputs;
  for (const T x : edges)
    for (const T y : edges) inputs.push_back({x, y});
  std::mt19937_64 random(1);
  for (unsigned i = 0; i < 200; ++i)
    inputs.push_back({static_cast<T>(random()), static_cast<T>(random() >> (i % 64))});

  const std::vector<Function<T>> all = functions<T>();
  on_both_plans([&] {
    Buffer<T, 2> results(Shape{inputs.size(), all.size()});
    kernel([&](Stream<Vector<T, 2>, 1> in, Row<T, 2> row) {
      for (std::size_t f = 0; f < all.size(); ++f) row[f] = all[f].device(in.x(), in.y());
    })(Buffer<Vector<T, 2>, 1>(inputs), results);
    const std::vector<T> got = results.to_vector();
    for (std::size_t f = 0; f < all.size(); ++f) {
      const auto wanted = [&](std::size_t i) {
        return static_cast<T>(all[f].host(inputs[i].x, inputs[i].y));
      };
      // The first input that disagrees, or else the last.
      std::size_t i = 0;
      while (i + 1 < inputs.size() && got[i * all.size() + f] == wanted(i)) ++i;
      INFO(all[f].name << " of " << inputs[i]);
      CHECK(+got[i * all.size() + f] == +wanted(i));
    }
  });
}
