#pragma once

#include <rill/dsl/language.hpp>

#include <cstdint>
#include <type_traits>

namespace rill {

/// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011):
/// 128 random bits for each `uint4` counter and `uint2` key.
template <class Counter, class Key>
  requires std::is_same_v<dsl::TypeOf<Counter>, uint4> && std::is_same_v<dsl::TypeOf<Key>, uint2>
[[nodiscard]] auto philox(const Counter& counter, const Key& key) {
  using Word = std::remove_cvref_t<dsl::ItemOf<Counter>>;
  using Wide = std::conditional_t<sizeof(Word) == 4, std::uint64_t, void>;
  const Value<dsl::TypeOf<Key>> start = key;
  Value<dsl::TypeOf<Counter>> state = counter;
  for (Word round = 0; round < 10; ++round) {
    const Value<Wide> first = cast<Wide>(state.x()) * Wide{0xD2511F53};
    const Value<Wide> second = cast<Wide>(state.z()) * Wide{0xCD9E8D57};
    const Value<Word> x = cast<Word>(second >> 32) ^ state.y() ^ (start.x() + round * 0x9E3779B9U);
    const Value<Word> z = cast<Word>(first >> 32) ^ state.w() ^ (start.y() + round * 0xBB67AE85U);
    state.rill_leaves =
        make<dsl::TypeOf<Counter>>(x, cast<Word>(second), z, cast<Word>(first)).rill_value().rill_leaves;
  }
  return state;
}

} // namespace rill
