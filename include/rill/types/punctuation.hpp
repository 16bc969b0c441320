#pragma once

#include <rill/core/number_text.hpp>
#include <rill/types/element.hpp>

#include <boost/hana/unpack.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

namespace rill::types {

/// Writes T as text in which each leaf ends one piece and starts the next: `{pos={`, `, `, `}, mass=`, `}`.
template <value T>
void punctuate(std::vector<std::string>& pieces) {
  if constexpr (kind_of<T> == Kind::Scalar) {
    pieces.emplace_back();
  } else if constexpr (kind_of<T> == Kind::Struct) {
    const char* lead = "{";
    const auto add = [&]<class F>(const F& field) {
      pieces.back().append(lead).append(field.name).append("=");
      punctuate<typename F::Type>(pieces);
      lead = ", ";
    };
    hana::unpack(fields<T>, [&](const auto&... each) { (add(each), ...); });
    pieces.back() += "}";
  } else {
    for (std::size_t i = 0; i < Structure<T>::items; ++i) {
      pieces.back() += i != 0 ? ", " : kind_of<T> == Kind::Complex ? "(" : "{";
      punctuate<Item<T>>(pieces);
    }
    pieces.back() += kind_of<T> == Kind::Complex ? ")" : "}";
  }
}

/// One leaf with these canonical bits, as text.
inline std::string leaf_text(Leaf leaf, std::int64_t bits, const core::NumberStyle& style = {}) {
  if (!leaf.is_half) return core::number_text(leaf.type, bits, style);
  const float value = half::from_bits(static_cast<std::uint16_t>(bits));
  return core::number_text(core::Type::F32, std::bit_cast<std::uint32_t>(value), style);
}

} // namespace rill::types
