#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// The standard normal distribution function, by formula 26.2.17 of Abramowitz and Stegun.
inline Value<float> normal_cdf(Value<float> d) {
  Value<float> k = 1.0f / (1.0f + 0.2316419f * abs(d));
  Value<float> series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  Value<float> tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return select(d > 0.0f, 1.0f - tail, tail);
}

/// The prices of European call and put options.
inline const auto black_scholes =
    kernel([](Uniform<float> rate, Uniform<float> volatility, Stream<float, 1> spot, Stream<float, 1> strike,
              Stream<float, 1> years, Out<float, 1> call, Out<float, 1> put) {
      Value<float> spread = volatility * sqrt(years);
      Value<float> d1 = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
      Value<float> discounted = strike * exp(-rate * years);
      Value<float> price = spot * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
      call = price;
      put = price - spot + discounted;
    });

} // namespace kernels
