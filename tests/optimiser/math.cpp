// The elementary functions that the plan for CPUs spells out, against the host's wider ones.

#include "random.hpp"
#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdio>
#include <limits>
#include <numbers>
#include <vector>

namespace {

using namespace rill;

template <class T>
using Wider = std::conditional_t<sizeof(T) == 4, double, long double>;

template <class T>
struct Function {
  const char* name;
  /// OpenCL's bound.
  double ulps;
  Value<T> (*device)(const Value<T>& x, const Value<T>& y);
  Wider<T> (*host)(Wider<T> x, Wider<T> y);
};

#define FUNCTION(device, ulps, host)                                                                         \
  {                                                                                                          \
    #device, ulps, [](const Value<T>& x, [[maybe_unused]] const Value<T>& y) -> Value<T> { return device; }, \
        [](Wider<T> x, [[maybe_unused]] Wider<T> y) -> Wider<T> { return host; }                             \
  }
#define UNARY(name, ulps) FUNCTION(name(x), ulps, std::name(x))

template <class T>
T host_powr(T x, T y) {
  return std::isnan(y * std::log(x)) ? NAN : std::pow(std::abs(x), y);
}

template <class T>
std::vector<Function<T>> functions() {
  std::vector<Function<T>> all{UNARY(log2, 3),
                               UNARY(sin, 4),
                               UNARY(cos, 4),
                               UNARY(tan, 5),
                               FUNCTION(pow(x, y), 16, std::pow(x, y)),
                               FUNCTION(powr(x, y), 16, host_powr(x, y)),
                               FUNCTION(pow(x, T(3)), 16, std::pow(x, 3)),
                               FUNCTION(pown(x, -7), 16, std::pow(x, -7))};
  if constexpr (sizeof(T) == 4)
    all.insert(all.end(), {UNARY(erf, 16), UNARY(erfc, 16), UNARY(tanh, 5), UNARY(atan, 5),
                           FUNCTION(atan2(x, y), 6, std::atan2(x, y))});
  return all;
}

/// Infinite for a wrong NaN, infinity or sign.
template <class T>
double error_in_ulps(T got, Wider<T> exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(got) || std::isnan(exact)) return std::isnan(got) && std::isnan(exact) ? 0 : HUGE_VAL;
  if (std::signbit(got) != std::signbit(exact) || (exact == 0 && got != 0)) return HUGE_VAL;
  const Wider<T> overflow = std::ldexp(Wider<T>(1), Limits::max_exponent);
  if (std::abs(exact) >= overflow) return std::isinf(got) ? 0 : HUGE_VAL;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  const Wider<T> size = std::min<Wider<T>>(std::abs(got), overflow);
  return static_cast<double>(std::ldexp(std::abs(size - std::abs(exact)), Limits::digits - 1 - exponent));
}

/// Pairs of special values, and then random ones of each kind that is hard for some function.
template <class T>
std::vector<Vector<T, 2>> inputs(std::uint64_t seed, std::size_t count) {
  using Limits = std::numeric_limits<T>;
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  std::vector<T> edges{Limits::quiet_NaN()};
  for (const T x : {T(0), T(0.5), T(1), T(2), T(3), T(1e10), 1 / Limits::epsilon() + 1, Limits::denorm_min(),
                    Limits::min(), Limits::max(), Limits::infinity()})
    edges.insert(edges.end(), {x, -x});
  std::vector<Vector<T, 2>> pairs;
  for (const T x : edges)
    for (const T y : edges) pairs.push_back({x, y});
  fuzz::Random random(seed);
  const auto within = [&](double limit) {
    return static_cast<T>(static_cast<double>(static_cast<std::int64_t>(random.next())) * 0x1p-63 * limit);
  };
  const double widest = 0.75 * (Limits::max_exponent + Limits::digits);
  while (pairs.size() < count) {
    const T any = std::bit_cast<T>(static_cast<Bits>(random.next()));
    const T x = random.pick<T>({any, within(2), within(12), within(widest), 1 + within(0.01),
                                std::round(std::exp2(within(32))) * (std::numbers::pi_v<T> / 2)});
    pairs.push_back({x, random.pick<T>({within(widest) / std::log(std::abs(x)), std::round(within(40)),
                                        x * within(3), any})});
  }
  return pairs;
}

/// Raises `worst`, which has an entry for each function.
template <class T>
void check_bounds(const std::vector<Vector<T, 2>>& pairs, std::vector<double>& worst) {
  const std::vector<Function<T>> all = functions<T>();
  Buffer<T, 2> results(Shape{all.size(), pairs.size()});
  kernel([&](Stream<Vector<T, 2>, 1> in, Scatter<T, 2> out) {
    for (std::size_t f = 0; f < all.size(); ++f)
      out[static_cast<int>(f)][indexof(in)] = all[f].device(in.x(), in.y());
  })(Buffer<Vector<T, 2>, 1>(pairs), results);
  const std::vector<T> got = results.to_vector();
  worst.resize(all.size());
  for (std::size_t f = 0; f < all.size(); ++f)
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const T result = got[f * pairs.size() + i];
      const double error = error_in_ulps(result, all[f].host(pairs[i].x, pairs[i].y));
      if (error <= worst[f]) continue;
      worst[f] = error;
      INFO(all[f].name << std::hexfloat << " gave " << result << " for " << pairs[i].x << ", " << pairs[i].y);
      CHECK(error <= all[f].ulps);
    }
}

} // namespace

TEMPLATE_TEST_CASE("elementary functions keep OpenCL's bounds and special values", "", float, double) {
  std::vector<double> worst;
  check_bounds(inputs<TestType>(1, 20011), worst);
}

TEMPLATE_TEST_CASE("elementary functions keep their bounds at millions of points", "[.slow]", float, double) {
  std::vector<double> worst;
  for (std::uint64_t seed = 0; seed < (sizeof(TestType) == 4 ? 16U : 4U); ++seed)
    check_bounds(inputs<TestType>(seed, 1 << 20), worst);
  for (std::size_t f = 0; f < worst.size(); ++f)
    std::printf("%-14s %.2f ulp\n", functions<TestType>()[f].name, worst[f]);
}

TEST_CASE("fast_math does not undo the reduction of an argument") {
  Buffer<float, 1> x(std::vector<float>(100, 20.5F));
  kernel(fast_math, [](InOut<float, 1> value) { value = pow(value, 1.5F) + sin(value); })(x);
  CHECK(x.at(50) == Catch::Approx(std::pow(20.5, 1.5) + std::sin(20.5)).epsilon(1e-4));
}
