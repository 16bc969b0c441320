#pragma once

#include <rill/dsl/leaves.hpp>
#include <rill/testing/compare.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace rill::testing {

namespace detail {

inline long double number_of(types::Leaf leaf, std::int64_t bits) {
  if (leaf.is_half) return static_cast<float>(half::from_bits(static_cast<std::uint16_t>(bits)));
  if (leaf.type == core::Type::F32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (leaf.type == core::Type::F64) return std::bit_cast<double>(bits);
  if (core::is_signed(leaf.type)) return static_cast<long double>(bits);
  return static_cast<long double>(static_cast<std::uint64_t>(bits));
}

inline std::int64_t float_bits(types::Leaf leaf, long double number) {
  if (leaf.is_half) return half(number).bits;
  if (leaf.type == core::Type::F32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  return std::bit_cast<std::int64_t>(static_cast<double>(number));
}

inline std::uint64_t steps_between(types::Leaf leaf, std::int64_t a, std::int64_t b) {
  const std::uint64_t sign = std::uint64_t{1} << (core::bits_of(leaf.type) - 1);
  const std::uint64_t from = static_cast<std::uint64_t>(a) & ~sign;
  const std::uint64_t to = static_cast<std::uint64_t>(b) & ~sign;
  return (static_cast<std::uint64_t>(a ^ b) & sign) != 0 ? from + to
                                                         : std::max(from, to) - std::min(from, to);
}

inline bool agrees(types::Leaf leaf, std::int64_t bits, long double expected, const Tolerance& tolerance) {
  const long double actual = number_of(leaf, bits);
  const bool is_float = leaf.is_half || core::is_float(leaf.type);
  const std::int64_t expected_bits = is_float ? float_bits(leaf, expected) : 0;
  if (is_float) expected = number_of(leaf, expected_bits);
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return true;
  if (!std::isfinite(actual) || !std::isfinite(expected)) return false;
  const long double error = std::abs(actual - expected);
  return error <= tolerance.absolute || error <= tolerance.relative * std::abs(expected) ||
         (is_float ? steps_between(leaf, bits, expected_bits) <= tolerance.ulps
                   : error <= static_cast<long double>(tolerance.ulps));
}

} // namespace detail

RILL_DECL std::int64_t Contents::bits(std::int64_t element, std::size_t leaf) const {
  return dsl::emit::host_bits(type_.leaves[leaf],
                              bytes_.data() + (form_ == Form::Single ? 0 : element * type_.size));
}

RILL_DECL std::string Contents::text(std::int64_t element) const {
  std::string result;
  for (std::size_t leaf = 0; leaf < type_.leaves.size(); ++leaf)
    result += pieces_[leaf] + types::leaf_text(type_.leaves[leaf], bits(element, leaf));
  return result + pieces_.back();
}

RILL_DECL Verdict Contents::compare(const Contents& expected, const Tolerance& tolerance) const {
  const std::size_t leaves = type_.leaves.size();
  if (expected.type_.leaves.size() != leaves)
    return {"its elements have " + std::to_string(leaves) + " components, but " +
            std::to_string(expected.type_.leaves.size()) + " were expected"};
  const std::int64_t count = extents_.count();
  if (expected.form_ != Form::Single &&
      (form_ == Form::Shaped && expected.form_ == Form::Shaped ? extents_ != expected.extents_
                                                               : count != expected.extents_.count()))
    return {"its shape is " + core::to_string(extents_) + ", but " + core::to_string(expected.extents_) +
            " was expected"};

  constexpr std::int64_t most_shown = 8;
  std::int64_t mismatches = 0;
  std::string shown;
  for (std::int64_t element = 0; element < count; ++element) {
    bool is_right = true;
    for (std::size_t leaf = 0; leaf < leaves && is_right; ++leaf)
      is_right = detail::agrees(type_.leaves[leaf], bits(element, leaf),
                                detail::number_of(expected.type_.leaves[leaf], expected.bits(element, leaf)),
                                tolerance);
    if (is_right || ++mismatches > most_shown) continue;
    const std::string values = text(element) + ", expected " + expected.text(element);
    if (form_ == Form::Single) return {"it is " + values};
    shown += "\n  at " + core::position_text(core::position_of(element, extents_)) + ": " + values;
  }
  if (mismatches == 0) return {};
  return {std::to_string(mismatches) + " of " + std::to_string(count) + " elements differ" + shown +
          (mismatches > most_shown ? "\n  ..." : "")};
}

} // namespace rill::testing
