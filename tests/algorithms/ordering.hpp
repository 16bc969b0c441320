#pragma once

// What the tests of scans, filters, sorts and pushes share.

#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

namespace ordering_tests {

/// Around the sizes of lanes, runs, tiles, chunks and batches of tiles on every plan, and some primes.
inline const std::vector<int> lengths{0,    1,    2,    15,   16,   17,    31,    33,    97,    255,   256,
                                      257,  511,  513,  1023, 1024, 1025,  2047,  2049,  3072,  3073,  4095,
                                      4097, 6145, 8191, 8192, 8193, 10007, 65535, 65536, 65537, 100003};
inline const std::vector<int> few_lengths{1, 257, 4099, 70001};

/// Well-mixed bits that depend only on `i`.
inline std::uint64_t noise(std::int64_t i) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 31U) * 0xd6e8feb86659fd93U;
  return bits ^ bits >> 32U;
}

template <class Make, class T = std::invoke_result_t<Make, int>>
std::vector<T> table(int length, Make make) {
  std::vector<T> items;
  items.reserve(static_cast<std::size_t>(length));
  for (int i = 0; i < length; ++i) items.push_back(make(i));
  return items;
}

/// The first position at which the bits differ or one of them ends, or `nowhere`.
inline constexpr std::int64_t nowhere = -1;
template <class T, std::size_t N>
std::int64_t difference(const rill::Buffer<T, N>& actual, const std::vector<T>& expected) {
  const std::vector<T> got = actual.to_vector();
  const std::size_t common = std::min(got.size(), expected.size());
  for (std::size_t i = 0; i < common; ++i)
    if (std::memcmp(&got[i], &expected[i], sizeof(T)) != 0) return static_cast<std::int64_t>(i);
  return got.size() == expected.size() ? nowhere : static_cast<std::int64_t>(common);
}

/// A CPU runs the GPU's plan too.
inline auto both_plans() {
  std::vector<rill::Plan> plans{rill::Plan::Gpu};
  if (rill::default_device().is_cpu()) plans.push_back(rill::Plan::Cpu);
  return Catch::Generators::from_range(plans.begin(), plans.end());
}

} // namespace ordering_tests
