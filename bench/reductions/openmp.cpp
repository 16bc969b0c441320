#include "problems.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace bench {
namespace {

std::vector<float> samples(int n) {
  std::vector<float> values(static_cast<std::size_t>(n));
  for (std::uint32_t i = 0; i < values.size(); ++i) values[i] = sample(i);
  return values;
}

/// Loops over blocks vectorise, and keep a float sum's digits.
constexpr int block = 4096;

Run sum_of(int n) {
  return [n, values = samples(n)] {
    const float* x = values.data();
    double total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int first = 0; first < n; first += block) {
      float part = 0;
      for (int i = first, end = std::min(first + block, n); i < end; ++i) part += x[i];
      total += part;
    }
    return Results{total};
  };
}

Run argmin_of(int n) {
  return [n, values = samples(n)] {
    const float* x = values.data();
    std::pair<float, int> best{x[0], 0};
#pragma omp parallel
    {
      std::pair<float, int> own{x[0], 0};
#pragma omp for nowait
      for (int first = 0; first < n; first += block) {
        float least = x[first];
        for (int i = first, end = std::min(first + block, n); i < end; ++i) least = std::min(least, x[i]);
        own = std::min(own, {least, first});
      }
#pragma omp critical
      best = std::min(best, own);
    }
    return Results{static_cast<double>(std::find(x + best.second, x + n, best.first) - x)};
  };
}

} // namespace

Library with_openmp() { return {sum_of, argmin_of}; }

} // namespace bench
