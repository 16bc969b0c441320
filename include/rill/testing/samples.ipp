#pragma once

#include <rill/testing/samples.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>

namespace rill::testing {

RILL_DECL std::vector<core::Extents> awkward_shapes(std::size_t rank) {
  const std::vector<std::vector<core::Coordinates>> by_rank{
      {{0}, {1}, {2}, {3}, {15}, {16}, {17}, {63}, {65}, {255}, {256}, {257}, {1023}, {4099}, {70001}},
      {{0, 3}, {3, 0}, {1, 1}, {1, 37}, {37, 1}, {3, 5}, {16, 16}, {17, 33}, {67, 131}},
      {{2, 0, 3}, {1, 1, 1}, {19, 1, 1}, {1, 19, 1}, {1, 1, 19}, {3, 5, 7}, {4, 16, 16}, {5, 17, 67}},
      {{2, 3, 0, 1}, {1, 1, 1, 1}, {7, 1, 3, 1}, {2, 3, 5, 7}, {2, 2, 16, 16}, {3, 5, 9, 35}}};
  std::vector<core::Extents> shapes;
  for (const core::Coordinates& extents : by_rank.at(rank - 1)) shapes.push_back({rank, extents});
  return shapes;
}

namespace detail {

/// The bits of the value at `fraction`, in [0, 1), of the way from `low` to `high`.
inline std::int64_t bits_between(types::Leaf leaf, double low, double high, double fraction) {
  const double real = std::lerp(low, high, fraction);
  if (leaf.is_half) return half(real).bits;
  if (leaf.type == core::Type::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(real));
  if (leaf.type == core::Type::F64) return std::bit_cast<std::int64_t>(real);
  const bool is_signed = core::is_signed(leaf.type);
  const double limit =
      std::ldexp(1.0, leaf.type == core::Type::Bool ? 1 : core::bits_of(leaf.type) - (is_signed ? 1 : 0));
  const double largest = std::floor(std::nextafter(limit, 0.0));
  const double first = std::clamp(std::ceil(low), is_signed ? -limit : 0, largest);
  const double last = std::clamp(std::floor(high), first, largest);
  const double whole = std::min(std::floor(std::lerp(first, last + 1, fraction)), last);
  return is_signed ? static_cast<std::int64_t>(whole)
                   : static_cast<std::int64_t>(static_cast<std::uint64_t>(whole));
}

} // namespace detail

RILL_DECL void fill_at_random(void* elements, std::size_t count, const types::Description& type,
                              std::optional<double> low, std::optional<double> high, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::byte* element = static_cast<std::byte*>(elements);
  for (std::size_t i = 0; i < count; ++i, element += type.size) {
    for (const types::Leaf leaf : type.leaves) {
      const double reach = core::size_of(leaf.type) < 4 && !leaf.is_half ? 65535 : 100;
      const std::int64_t bits = detail::bits_between(leaf, low.value_or(-reach), high.value_or(reach),
                                                     static_cast<double>(random() >> 11U) * 0x1p-53);
      std::memcpy(element + leaf.offset, &bits, static_cast<std::size_t>(core::size_of(leaf.type)));
    }
  }
}

} // namespace rill::testing
