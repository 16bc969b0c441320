HELPER float normal_cdf(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  const float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

KERNEL black_scholes(EXTENTS, UNIFORM float rate, UNIFORM float volatility, IN(float) spot, IN(float) strike,
                     IN(float) years, OUT(float) call, OUT(float) put) {
  EACH(i) {
    const float spread = volatility * sqrt(years[i]);
    const float d1 = (log(spot[i] / strike[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
    const float discounted = strike[i] * exp(-rate * years[i]);
    const float price = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    call[i] = price;
    put[i] = price - spot[i] + discounted;
  }
}
