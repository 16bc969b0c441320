#include "samples.hpp"

#include <memory>

namespace bench {
namespace {

using namespace rill;

Run sum_of(int n) {
  return [x = samples(n).view()] { return Results{sum(x).get()}; };
}

Run argmin_of(int n) {
  return [x = samples(n).view()] { return Results{static_cast<double>(argmin(x).get().index[0])}; };
}

Run distances(int n) {
  return [x = samples(n).view(), y = samples(n, n).view(), z = samples(n, 2 * n).view()] {
    const auto moments = [](auto a, auto b, auto c) {
      const auto distance = sqrt(a * a + b * b + c * c);
      return make<float3>(distance, distance * distance, distance);
    };
    const auto merge = [](auto a, auto b) { return make<float3>(a.xy() + b.xy(), max(a.z(), b.z())); };
    const float3 all = reduce(map(moments, x, y, z), merge);
    return Results{all.x, all.y, all.z};
  };
}

Run monte_carlo(int n) {
  return [n] {
    const auto payoff = [](auto z) { return max(exp(drift + volatility * z) - strike, 0.0F); };
    return Results{sum(map(payoff, random_normal<float>(n, 1))).get() / static_cast<double>(n)};
  };
}

Run conjugate_gradients(int side) {
  const auto apply = kernel([](Gather<float, 2, Wrap> p, Out<float, 2> q, Reduce<float> pq) {
    const auto [row, col] = indexof(q);
    const auto product =
        diagonal * p[row][col] - p[row - 1][col] - p[row + 1][col] - p[row][col - 1] - p[row][col + 1];
    q = product;
    pq.combine(p[row][col] * product);
  });
  const auto step = kernel([](Uniform<float> alpha, Stream<float, 2> p, Stream<float, 2> q, InOut<float, 2> x,
                              InOut<float, 2> r, Reduce<float> rr) {
    x += alpha * p;
    r -= alpha * q;
    rr.combine(r * r);
  });
  const Shape shape{side, side};
  Buffer<float, 2> b(shape);
  kernel([](Gather<float, 2, Wrap> tile, Out<float, 2> all) { all = tile[indexof(all)]; })(
      samples(period * period).reshaped(Shape{period, period}), b);

  return [=, b = b.view()] {
    Buffer<float, 2> x(shape);
    Buffer<float, 2> q(shape);
    Buffer<float, 2> r = b.clone();
    Buffer<float, 2> p = b.clone();
    Scalar<float> rr = sum(r * r);
    for (int i = 0; i < iterations; ++i) {
      Scalar<float> pq;
      Scalar<float> next;
      apply(p, q, pq);
      step(rr / pq, p, q, x, r, next);
      p = r + next / rr * p;
      rr = next;
    }
    return Results{rr.get() / static_cast<double>(shape.count())};
  };
}

} // namespace

Library with_rill() { return {sum_of, argmin_of, distances, monte_carlo, conjugate_gradients}; }

} // namespace bench
