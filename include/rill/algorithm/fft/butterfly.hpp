#pragma once

// Short transforms as straight-line code.

#include <rill/algorithm/fft/complex.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::fourier {

using Points = std::vector<Complex>;

/// For an odd length. Outputs k and n - k share their products.
inline Points odd_butterfly(const Points& x) {
  const std::size_t n = x.size();
  Points sums(n);
  Points differences(n);
  Points y(n, x[0]);
  for (std::size_t j = 1; j <= n / 2; ++j) {
    sums[j] = x[j] + x[n - j];
    differences[j] = x[j] - x[n - j];
    y[0] = y[0] + sums[j];
  }
  for (std::size_t k = 1; k <= n / 2; ++k) {
    Complex even = x[0];
    Complex odd;
    for (std::size_t j = 1; j <= n / 2; ++j) {
      const std::complex<double> w = root(static_cast<std::int64_t>(j * k), static_cast<std::int64_t>(n));
      even = even + sums[j] * w.real();
      odd = odd + differences[j] * w.imag();
    }
    y[k] = {even.re - odd.im, even.im + odd.re};
    y[n - k] = {even.re + odd.im, even.im - odd.re};
  }
  return y;
}

/// The discrete Fourier transform of `x`, as `a` by `b` points. Coprime factors need no rotations between
/// them.
inline Points butterfly(const Points& x) {
  const std::size_t n = x.size();
  if (n == 1) return x;
  if (n == 2) return {x[0] + x[1], x[0] - x[1]};
  std::size_t prime = 2;
  while (n % prime != 0) ++prime;
  if (prime == n) return odd_butterfly(x);

  std::size_t a = prime;
  while (n % (a * prime) == 0) a *= prime;
  const bool is_coprime = a != n;
  if (!is_coprime) a = prime == 2 && n > 4 ? 4 : prime;
  const std::size_t b = n / a;

  std::vector<Points> rows(a, Points(b));
  for (std::size_t j = 0; j < b; ++j) {
    Points column(a);
    for (std::size_t i = 0; i < a; ++i) column[i] = x[(i * b + j * (is_coprime ? a : 1)) % n];
    column = butterfly(column);
    for (std::size_t i = 0; i < a; ++i)
      rows[i][j] =
          rotated(column[i], static_cast<std::int64_t>(is_coprime ? 0 : i * j), static_cast<std::int64_t>(n));
  }
  for (Points& row : rows) row = butterfly(row);
  Points y(n);
  for (std::size_t k = 0; k < n; ++k) y[k] = rows[k % a][is_coprime ? k % b : k / a];
  return y;
}

} // namespace rill::fourier
