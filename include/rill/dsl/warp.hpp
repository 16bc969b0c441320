#pragma once

// Sub-group operations, for targets that have them. The whole sub-group must reach each one.

#include <rill/dsl/cast.hpp>
#include <rill/dsl/control.hpp>
#include <rill/dsl/variable.hpp>

#include <cstddef>

namespace rill::dsl::emit {

/// Whether groups of this size consist of whole sub-groups.
inline bool has_warps(std::size_t group_size) {
  const core::Target& target = ir::Builder::current().target();
  return target.has_ptx && target.plan == Plan::Gpu && group_size % core::warp_size == 0;
}

inline Ref shuffle_leaf(Ref value, core::Type type, Ref lane) {
  using core::Type;
  ir::Builder& builder = ir::Builder::current();
  if (core::size_of(type) == 4) return builder.warp(ir::Op::WarpShuffle, value, lane);
  if (core::size_of(type) < 4)
    return convert_leaf(shuffle_leaf(convert_leaf(value, {type}, {Type::I32}), Type::I32, lane), {Type::I32},
                        {type});
  const Ref bits = builder.bitcast(Type::U64, value);
  std::array<Ref, 2> words{};
  reinterpret(types::description<ulong>, &bits, types::description<uint2>, words.data());
  for (Ref& word : words) word = shuffle_leaf(word, Type::U32, lane);
  Ref joined;
  reinterpret(types::description<uint2>, words.data(), types::description<ulong>, &joined);
  return builder.bitcast(type, joined);
}

/// `value` as lane `lane`, from 0 to 31, holds it.
template <class T>
Value<T> warp_shuffle(const Value<T>& value, const Value<int>& lane) {
  Value<T> result{Unset{}};
  for (std::size_t i = 0; i < types::leaf_count<T>; ++i)
    result.rill_leaves[i] =
        emit::shuffle_leaf(value.rill_leaves[i], types::leaves<T>[i].type, lane.rill_leaves[0]);
  return result;
}

/// The inclusive scan of the first `count` lanes. `op` sees no value of another lane.
template <class T, class Op>
Value<T> warp_scan(const Value<T>& value, const Value<int>& lane, int count, const Op& op) {
  Var<T> total = value;
  for (int distance = 1; distance < count; distance *= 2) {
    const Value<T> before = emit::warp_shuffle<T>(total, (lane - distance) & (core::warp_size - 1));
    const Value<bool> has_before = lane >= distance;
    if_(count == core::warp_size ? has_before : Value<bool>(has_before & (lane < count)),
        [&] { total = op(before, total.rill_value()); });
  }
  return total;
}

} // namespace rill::dsl::emit
