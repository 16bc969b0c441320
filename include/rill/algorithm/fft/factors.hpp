#pragma once

// How lengths are cut into radices. The transforms' tuning numbers stand here.

#include <algorithm>
#include <cstdint>
#include <vector>

namespace rill::fourier {

/// The longest butterfly. A length with a larger prime factor goes through Bluestein's convolution.
inline constexpr std::int64_t longest_butterfly = 32;
/// The longest butterfly whose points fit in registers.
inline constexpr std::int64_t usual_radix = 16;

/// On a CPU: the longest rows that take one lane each, and the longest that one kernel transforms.
inline constexpr std::int64_t longest_lane_row = 64;
inline constexpr std::int64_t longest_cached_row = 16384;
/// The bytes of one lane's transform, of which it keeps two copies on the stack.
inline constexpr std::int64_t lane_bytes = 16384;

/// On a GPU: the instances that a group should and may have, and the Shared memory that it may use.
inline constexpr std::int64_t usual_group = 128;
inline constexpr std::int64_t largest_group = 512;
inline constexpr std::int64_t group_bytes = 48 << 10;
/// The neighbouring bytes that a group must, and should, take from each row of a matrix.
inline constexpr std::int64_t least_run_bytes = 32;
inline constexpr std::int64_t usual_run_bytes = 128;

using Factors = std::vector<std::int64_t>;

/// Whether butterflies alone make up the length.
inline bool is_smooth(std::int64_t length) {
  for (std::int64_t factor = 2; factor <= longest_butterfly; ++factor)
    while (length % factor == 0) length /= factor;
  return length == 1;
}

/// `count` ascending factors of at most `limit`, the last as small as can be. Empty if there are none.
inline Factors even_factors(std::int64_t length, int count, std::int64_t limit) {
  if (count == 1) return length <= limit ? Factors{length} : Factors{};
  for (std::int64_t last = 2; last <= limit; ++last) {
    if (length % last != 0) continue;
    std::int64_t reach = 1;
    for (int k = 0; k < count && reach < length; ++k) reach *= last;
    Factors factors = reach < length ? Factors{} : even_factors(length / last, count - 1, last);
    if (factors.empty()) continue;
    factors.push_back(last);
    return factors;
  }
  return {};
}

/// The fewest ascending factors of a smooth length. Only a prime may exceed `limit`.
inline Factors fewest_factors(std::int64_t length, std::int64_t limit) {
  Factors primes;
  std::int64_t unsplit = length;
  for (std::int64_t prime = 2; prime <= longest_butterfly; ++prime)
    for (; unsplit % prime == 0; unsplit /= prime)
      if (prime > limit) primes.push_back(prime);
  for (const std::int64_t prime : primes) length /= prime;
  if (length == 1 && !primes.empty()) return primes;

  Factors factors;
  for (int count = 1; factors.empty(); ++count) factors = even_factors(length, count, limit);
  factors.insert(factors.end(), primes.begin(), primes.end());
  return factors;
}

inline Factors radices_of(std::int64_t length) {
  return length <= longest_butterfly ? Factors{length} : fewest_factors(length, usual_radix);
}

} // namespace rill::fourier
