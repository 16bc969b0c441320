// Every floating-point built-in against the host's long double.

#include "support.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <numbers>
#include <random>

using namespace rill;
using namespace language;

namespace {

using Wide = long double;
constexpr Wide pi = std::numbers::pi_v<Wide>;
/// A reference gives this where the result is left open.
constexpr Wide anything = 12345.678L;

template <class T>
struct Function {
  const char* name;
  /// OpenCL's bound. At 0 the sign of a zero counts too.
  double ulps;
  Value<T> (*device)(const Value<T>& x, const Value<T>& y);
  Wide (*host)(Wide x, Wide y);
};

#define ROW(device, ulps, host)                                                                              \
  {                                                                                                          \
    #device, ulps,                                                                                           \
        [](const Value<T>& x, [[maybe_unused]] const Value<T>& y) -> Value<T> {                              \
          [[maybe_unused]] Var<T> other;                                                                     \
          [[maybe_unused]] Var<int> n;                                                                       \
          return device;                                                                                     \
        },                                                                                                   \
        []([[maybe_unused]] Wide x, [[maybe_unused]] Wide y) -> Wide { return host; }                        \
  }
#define UNARY(name, ulps) ROW(name(x), ulps, std::name(x))
#define BINARY(name, ulps) ROW(name(x, y), ulps, std::name(x, y))

Wide sin_pi(Wide x) {
  const Wide turn = std::remainder(x, 2.0L);
  return std::sin(pi * (std::abs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}
Wide cos_pi(Wide x) { return sin_pi(0.5L - std::abs(std::remainder(x, 2.0L))); }
Wide ordered_min(Wide x, Wide y) { return x == y && std::signbit(x) ? x : x == y ? y : std::fmin(x, y); }
Wide ordered_max(Wide x, Wide y) { return -ordered_min(-x, -y); }
bool is_ordinary(Wide x) { return std::isfinite(x) && x != 0; }
bool is_moderate(Wide x) { return std::abs(x) > 1e-6L && std::abs(x) < 1e6L; }

/// Bits 0 to 6 and the sign of the quotient whose remainder `remainder` gives.
Wide low_quotient(Wide x, Wide y) {
  if (!std::isfinite(x) || !is_ordinary(y)) return anything;
  const Wide reduced = std::fmod(x, 128 * y);
  return static_cast<int>(std::rint((reduced - std::remainder(reduced, y)) / y)) % 128;
}

template <class T>
std::vector<Function<T>> driver_functions() {
  return {UNARY(acos, 4),
          UNARY(acosh, 4),
          UNARY(asin, 4),
          UNARY(asinh, 4),
          UNARY(atan, 5),
          UNARY(atanh, 5),
          UNARY(cbrt, 2),
          UNARY(cos, 4),
          UNARY(cosh, 4),
          UNARY(erf, 16),
          UNARY(erfc, 16),
          UNARY(exp, 3),
          UNARY(exp2, 3),
          UNARY(expm1, 3),
          UNARY(log, 3),
          UNARY(log2, 3),
          UNARY(log10, 3),
          UNARY(log1p, 2),
          UNARY(sin, 4),
          UNARY(sinh, 4),
          UNARY(sqrt, 3),
          UNARY(tan, 5),
          UNARY(tanh, 5),
          BINARY(atan2, 6),
          BINARY(hypot, 4),
          BINARY(pow, 16),
          ROW(tgamma(x), 16, std::abs(x) < 8 ? std::tgamma(x) : anything),
          ROW(lgamma(x), 64, x > 3 && x < 1e6L ? std::lgamma(x) : anything),
          ROW(acospi(x), 5, std::acos(x) / pi),
          ROW(asinpi(x), 5, std::asin(x) / pi),
          ROW(atanpi(x), 5, std::atan(x) / pi),
          ROW(atan2pi(x, y), 6, std::atan2(x, y) / pi),
          ROW(sinpi(x), 4, sin_pi(x)),
          ROW(cospi(x), 4, cos_pi(x)),
          ROW(tanpi(x), 6, cos_pi(x) == 0 ? anything : sin_pi(x) / cos_pi(x)),
          ROW(exp10(x), 3, std::pow(10.0L, x)),
          ROW(rsqrt(x), 2, 1 / std::sqrt(x)),
          ROW(powr(x, y), 16, x > 0 && std::isfinite(x) && std::isfinite(y) ? std::pow(x, y) : anything),
          ROW(pown(x, 3), 16, x * x * x),
          ROW(rootn(x, 3), 16, std::cbrt(x)),
          ROW(native_exp(x), 3, std::exp(x)),
          ROW(half_recip(x), 2.5, 1 / x),
          ROW(native_divide(x, y), 2.5, x / y),
          ROW(sincos(x, other), 4, std::sin(x)),
          ROW((sincos(x, &other), other), 4, std::cos(x))};
}

template <class T>
std::vector<Function<T>> exact_functions() {
  static constexpr Wide below_one = 1 - std::numeric_limits<T>::epsilon() / 2;
  return {UNARY(ceil, 0),
          UNARY(floor, 0),
          UNARY(rint, 0),
          UNARY(round, 0),
          UNARY(trunc, 0),
          UNARY(fabs, 0),
          UNARY(abs, 0),
          UNARY(logb, 0),
          UNARY(isnan, 0),
          UNARY(isinf, 0),
          UNARY(isfinite, 0),
          UNARY(signbit, 0),
          BINARY(copysign, 0),
          BINARY(fmod, 0),
          BINARY(remainder, 0),
          BINARY(fdim, 0.5),
          BINARY(isgreater, 0),
          BINARY(isgreaterequal, 0),
          BINARY(isless, 0),
          BINARY(islessequal, 0),
          BINARY(islessgreater, 0),
          BINARY(isunordered, 0),
          ROW(isordered(x, y), 0, !std::isunordered(x, y)),
          ROW(isequal(x, y), 0, x == y),
          ROW(isnotequal(x, y), 0, x != y),
          ROW(isnormal(x), 0, std::isnormal(T(x))),
          ROW(nextafter(x, y), 0, std::nextafter(T(x), T(y))),
          ROW(x / y, 2.5, x / y),
          ROW(fma(x, y, x), 0, std::fma(T(x), T(y), T(x))),
          ROW(mad(x, y, 1), 0, std::fma(T(x), T(y), T(1))),
          ROW(min(x, y), 0, ordered_min(x, y)),
          ROW(fmin(x, y), 0, ordered_min(x, y)),
          ROW(max(x, y), 0, ordered_max(x, y)),
          ROW(fmax(x, y), 0, ordered_max(x, y)),
          ROW(clamp(x, -1, 2), 0, std::isnan(x) ? -1 : std::clamp<Wide>(x, -1, 2)),
          ROW(minmag(x, y), 0,
              std::abs(x) < std::abs(y)   ? x
              : std::abs(y) < std::abs(x) ? y
                                          : ordered_min(x, y)),
          ROW(maxmag(x, y), 0,
              std::abs(x) > std::abs(y)   ? x
              : std::abs(y) > std::abs(x) ? y
                                          : ordered_max(x, y)),
          ROW(sign(x), 0,
              std::isnan(x) ? 0
              : x == 0      ? x
                            : std::copysign(1.0L, x)),
          ROW(step(x, y), 0, y < x ? 0 : 1),
          ROW(degrees(x), 2, x * 180 / pi),
          ROW(radians(x), 2, x * pi / 180),
          ROW(mix(x, 2 * x, 0.25), 1, is_moderate(x) ? 1.25L * x : anything),
          ROW(lerp(x, y, 1), 0.5, std::isfinite(x) ? y : anything),
          ROW(lerp(x, 2 * x, 0.25), 1, is_moderate(x) ? 1.25L * x : anything),
          ROW(smoothstep(0, 4, x), 4,
              x >= 4  ? 1
              : x > 0 ? x * x * (6 - x) / 32
                      : 0),
          ROW(frac(x), 0,
              x == 0 || std::isinf(x) ? std::copysign(0.0L, x)
                                      : std::min<Wide>(T(x) - std::floor(T(x)), below_one)),
          ROW((fract(x, other), other), 0, std::floor(x)),
          ROW(modf(x, other), 0, std::modf(x, &y)),
          ROW((modf(x, other), other), 0, std::trunc(x)),
          ROW(ldexp(x, -3), 0.5, x / 8),
          ROW(ilogb(x), 0, is_ordinary(x) ? std::ilogb(x) : anything),
          ROW(frexp(x, n), 0, is_ordinary(x) ? std::ldexp(x, -std::ilogb(x) - 1) : x),
          ROW((frexp(x, &n), n), 0, is_ordinary(x) ? std::ilogb(x) + 1 : 0),
          ROW((remquo(x, y, n), n), 0, low_quotient(x, y)),
          ROW((lgamma_r(x, n), n), 0,
              is_moderate(x) && !std::isnan(std::tgamma(x)) ? std::copysign(1.0L, std::tgamma(x)) : anything),
          ROW(bitselect(x, y, -0.0), 0, std::copysign(x, y)),
          ROW(nan(cast<int>(x)), 0, NAN),
          ROW(dot(make<Vector<T, 3>>(x, y, 1), make<Vector<T, 3>>(x, y, 2)), 2,
              is_moderate(x) && is_moderate(y) ? x * x + y * y + 2 : anything),
          ROW(cross(make<Vector<T, 3>>(x, y, 0), make<Vector<T, 3>>(0, 0, 2)).y(), 0.5,
              std::isfinite(y) ? -2 * x : anything),
          ROW(length(make<Vector<T, 2>>(x, y)), 3, std::sqrt(x * x + y * y)),
          ROW(distance(make<Vector<T, 4>>(x, 0, 0, 0), make<Vector<T, 4>>(0, 0, 0, y)), 4,
              std::sqrt(x * x + y * y)),
          ROW(fast_length(make<Vector<T, 2>>(x, y)), 3,
              is_moderate(x) && is_moderate(y) ? std::hypot(x, y) : anything),
          ROW(normalize(make<Vector<T, 2>>(x, y)).x(), 4,
              std::isunordered(x, y)    ? NAN
              : x == 0                  ? 0
              : std::isinf(x)           ? std::copysign(std::isinf(y) ? std::sqrt(0.5L) : 1, x)
              : std::abs(x / y) < 1e-6L ? anything
                                        : x / std::hypot(x, y))};
}

template <class T>
bool agrees(T got, Wide exact, double ulps) {
  using Limits = std::numeric_limits<T>;
  const T rounded = static_cast<T>(exact);
  if (exact == anything) return true;
  if (std::isnan(exact) || std::isnan(got)) return std::isnan(exact) && std::isnan(got);
  if (got == rounded) return ulps > 0 || std::signbit(got) == std::signbit(rounded);
  const int exponent = std::clamp(std::ilogb(exact), Limits::min_exponent - 1, Limits::max_exponent - 1);
  // The reference has a rounding error of its own.
  return std::abs(got - exact) <= ulps * 1.001L * std::ldexp(Wide{Limits::epsilon()}, exponent);
}

template <class T>
void check_functions(const std::vector<Function<T>>& functions) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges{Limits::quiet_NaN()};
  for (const T x : {T(0), T(1), T(0.5), T(2.5), T(3), T(1e-20), T(1000.25), Limits::denorm_min(),
                    Limits::min(), Limits::max(), Limits::infinity()})
    edges.insert(edges.end(), {x, -x});
  std::vector<Vector<T, 2>> inputs;
  for (const T x : edges)
    for (const T y : edges) inputs.push_back({x, y});
  std::mt19937 random(1);
  std::normal_distribution<T> normal(0, 4);
  for (int i = 0; i < 300; ++i) inputs.push_back({normal(random), normal(random)});

  on_both_plans([&] {
    Buffer<T, 2> results(Shape{inputs.size(), functions.size()});
    kernel([&](Stream<Vector<T, 2>, 1> in, Row<T, 2> row) {
      for (std::size_t f = 0; f < functions.size(); ++f) row[f] = functions[f].device(in.x(), in.y());
    })(Buffer<Vector<T, 2>, 1>(inputs), results);
    const std::vector<T> got = results.to_vector();
    for (std::size_t f = 0; f < functions.size(); ++f) {
      std::string wrong;
      for (std::size_t i = 0; i < inputs.size() && wrong.size() < 300; ++i) {
        const T result = got[i * functions.size() + f];
        const Wide exact = functions[f].host(inputs[i].x, inputs[i].y);
        if (agrees(result, exact, functions[f].ulps)) continue;
        std::array<char, 128> line{};
        std::snprintf(line.data(), line.size(), "(%.9g, %.9g) gave %.17g for %.17Lg; ", double{inputs[i].x},
                      double{inputs[i].y}, double{result}, exact);
        wrong += line.data();
      }
      INFO(functions[f].name << ": " << wrong);
      CHECK(wrong.empty());
    }
  });
}

} // namespace

TEMPLATE_TEST_CASE("the driver's math functions keep OpenCL's bounds", "", float, double) {
  check_functions(driver_functions<TestType>());
}

TEMPLATE_TEST_CASE("the exact and composed functions are right at the edges", "", float, double) {
  check_functions(exact_functions<TestType>());
}
