#pragma once

#include "problems.hpp"

#include "harness/bytes.hpp"
#include "harness/suite.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <string>

// The right answers, in double precision on the host.

namespace bench::reference {

/// The sum of `term(i)` for i below n.
template <class Term>
double total(int n, const Term& term) {
  std::mutex mutex;
  double all = 0;
  in_blocks(static_cast<std::size_t>(n), [&](std::size_t begin, std::size_t end) {
    double part = 0;
    for (std::size_t i = begin; i < end; ++i) part += term(static_cast<std::uint32_t>(i));
    const std::lock_guard lock(mutex);
    all += part;
  });
  return all;
}

/// The least `term(i)`, and the first i that gives it.
template <class Term>
std::pair<double, std::size_t> least(int n, const Term& term) {
  std::mutex mutex;
  std::pair<double, std::size_t> all{term(0), 0};
  in_blocks(static_cast<std::size_t>(n), [&](std::size_t begin, std::size_t end) {
    std::pair<double, std::size_t> part{term(0), 0};
    for (std::size_t i = begin; i < end; ++i) part = std::min(part, {term(static_cast<std::uint32_t>(i)), i});
    const std::lock_guard lock(mutex);
    all = std::min(all, part);
  });
  return all;
}

inline Results sum(int n) { return {total(n, sample)}; }
inline Results argmin(int n) { return {static_cast<double>(least(n, sample).second)}; }

inline Results distances(int n) {
  const auto square = [step = static_cast<std::uint32_t>(n)](std::uint32_t i) {
    const double x = sample(i);
    const double y = sample(i + step);
    const double z = sample(i + 2 * step);
    return x * x + y * y + z * z;
  };
  return {total(n, [&](std::uint32_t i) { return std::sqrt(square(i)); }), total(n, square),
          std::sqrt(-least(n, [&](std::uint32_t i) { return -square(i); }).first)};
}

/// Black and Scholes's formula.
inline Results monte_carlo(int /*n*/) {
  const auto below = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  const double edge = (drift - std::log(double{strike})) / volatility;
  return {std::exp(drift + volatility * volatility / 2.0) * below(edge + volatility) - strike * below(edge)};
}

/// Every period of the square behaves alike.
inline Results conjugate_gradients(int /*side*/) {
  constexpr std::size_t side = period;
  constexpr std::size_t n = side * side;
  std::vector<double> r(n);
  for (std::uint32_t i = 0; i < n; ++i) r[i] = sample(i);
  std::vector<double> p = r;
  std::vector<double> q(n);
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  for (int step = 0; step < iterations; ++step) {
    for (std::size_t i = 0; i < n; ++i)
      q[i] = diagonal * p[i] - p[(i + side) % n] - p[(i + n - side) % n] -
             p[i / side * side + (i + 1) % side] - p[i / side * side + (i + side - 1) % side];
    const double rr = dot(r, r);
    const double alpha = rr / dot(p, q);
    for (std::size_t i = 0; i < n; ++i) r[i] -= alpha * q[i];
    const double beta = dot(r, r) / rr;
    for (std::size_t i = 0; i < n; ++i) p[i] = r[i] + beta * p[i];
  }
  return {dot(r, r) / n};
}

inline void require_near(const Results& results, const Results& expected, double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i)
    if (!(std::abs(results.at(i) - expected[i]) <= tolerance * std::abs(expected[i])))
      throw std::runtime_error("gave " + std::to_string(results[i]) + " for " + std::to_string(expected[i]));
}

} // namespace bench::reference
