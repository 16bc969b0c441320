// The prices of European options, by Black and Scholes' formula.

#include "kernels/black_scholes.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

#include <cmath>
#include <numbers>

using namespace rill;
using support::expect;

namespace {

constexpr double rate = 0.02;
constexpr double volatility = 0.3;

void program(int count) {
  const std::vector<float> spot = support::random_numbers(count, 5.0f, 30.0f);
  const std::vector<float> strike = support::random_numbers(count, 1.0f, 100.0f);
  const std::vector<float> years = support::random_numbers(count, 0.25f, 10.0f);
  Buffer<float> call(count), put(count);
  kernels::black_scholes(rate, volatility, Buffer(spot), Buffer(strike), Buffer(years), call, put);

  const auto normal = [](double d) { return std::erfc(-d / std::numbers::sqrt2) / 2; };
  std::vector<double> calls, puts;
  for (std::size_t i = 0; i < spot.size(); ++i) {
    const double spread = volatility * std::sqrt(years[i]);
    const double discounted = strike[i] * std::exp(-rate * years[i]);
    const double d = std::log(spot[i] / discounted) / spread + spread / 2;
    calls.push_back(spot[i] * normal(d) - discounted * normal(d - spread));
    puts.push_back(discounted * normal(spread - d) - spot[i] * normal(-d));
  }
  expect("calls are right to a hundredth of a cent", call, calls, {.absolute = 1e-4});
  expect("and so are puts", put, puts, {.absolute = 1e-4});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the number of options", 10000, 1, 1 << 26}, program);
}
