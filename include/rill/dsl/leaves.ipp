#pragma once

#include <rill/core/error.hpp>
#include <rill/dsl/leaves.hpp>

#include <algorithm>
#include <cstring>
#include <string>

namespace rill::dsl::emit {

namespace detail {

using core::Type;
using ir::Op;

inline Ref load_leaf(ir::Builder& builder, Leaf leaf, Slot slot) {
  if (slot.offset == Slot::in_variable) return builder.get(slot.ref);
  if (leaf.type != Type::Bool) return builder.load(slot.ref, leaf.type, slot.offset);
  return convert_leaf(builder.load(slot.ref, Type::U8, slot.offset), {Type::U8}, leaf);
}

inline void store_leaf(ir::Builder& builder, Leaf leaf, Slot slot, Ref value) {
  if (slot.offset == Slot::in_variable)
    builder.set(slot.ref, value);
  else
    builder.store(slot.ref, slot.offset,
                  leaf.type == Type::Bool ? convert_leaf(value, leaf, {Type::U8}) : value);
}

/// An index wide enough to be compared with any array's length.
inline Ref widened(ir::Builder& builder, Ref index) {
  return core::size_of(builder.type_of(index)) < 4 ? builder.convert(Type::I32, index) : index;
}

inline Ref compare(ir::Builder& builder, Op op, Ref index, std::size_t number) {
  return builder.apply(op, index,
                       builder.constant(builder.type_of(index), static_cast<std::int64_t>(number)));
}

/// The element of a new Array of one.
inline Ref declare_single(ir::Builder& builder, const Description& type, std::uint8_t flags) {
  const Ref whole = builder.whole(declare_array(type, ir::Access::Array, {1, {1}}, flags));
  return builder.subscript(whole, builder.constant(Type::I32, 0), ir::flag::unchecked);
}

template <class Bits>
std::int64_t read_bits(const void* address) {
  Bits bits = 0;
  std::memcpy(&bits, address, sizeof bits);
  return static_cast<std::int64_t>(bits);
}

} // namespace detail

RILL_DECL Ref apply(ir::Op op, Ref a, Ref b, Ref c) { return ir::Builder::current().apply(op, a, b, c); }

RILL_DECL Ref constant(core::Type type, std::int64_t bits) {
  return ir::Builder::current().constant(type, bits);
}

RILL_DECL Ref convert_leaf(Ref value, Leaf from, Leaf to) {
  using core::Type;
  if (from.type == to.type && from.is_half == to.is_half) return value;
  ir::Builder& builder = ir::Builder::current();
  if (from.is_half) return convert_leaf(builder.call(ir::Builtin::from_half, value), {Type::F32}, to);
  if (to.is_half)
    return builder.call(ir::Builtin::to_half,
                        core::is_float(from.type) ? value : convert_leaf(value, from, {Type::F32}));
  if (to.type == Type::Bool) return builder.apply(ir::Op::NotEqual, value, builder.constant(from.type, 0));
  if (from.type == Type::Bool) {
    const Ref one = builder.constant(Type::I32, 1);
    value = builder.apply(ir::Op::Select, value, one, builder.constant(Type::I32, 0));
  }
  return builder.convert(to.type, value);
}

RILL_DECL void reinterpret(const Description& from, const Ref* value, const Description& to, Ref* result) {
  using core::Type;
  ir::Builder& builder = ir::Builder::current();
  const auto bits_type = [](Leaf leaf) { return core::unsigned_type(leaf.type); };
  for (const Leaf target : to.leaves) {
    const Type wanted = bits_type(target);
    Ref joined;
    for (std::size_t i = 0; i < from.leaves.size(); ++i) {
      const Leaf source = from.leaves[i];
      const std::int64_t shift = 8 * (std::int64_t{source.offset} - std::int64_t{target.offset});
      if (shift >= core::bits_of(wanted) || -shift >= core::bits_of(source.type)) continue;
      // Devices are little-endian, as the host whose layout they share.
      Ref piece = source.type == Type::Bool ? convert_leaf(value[i], source, {Type::U8})
                                            : builder.bitcast(bits_type(source), value[i]);
      if (shift < 0) piece = builder.apply(ir::Op::Shr, piece, builder.constant(bits_type(source), -shift));
      piece = builder.convert(wanted, piece);
      if (shift > 0) piece = builder.apply(ir::Op::Shl, piece, builder.constant(wanted, shift));
      joined = joined.id == ir::none ? piece : builder.apply(ir::Op::Or, joined, piece);
    }
    if (joined.id == ir::none) joined = builder.constant(wanted, 0);
    *result++ = target.type == Type::Bool ? convert_leaf(joined, {wanted}, target)
                                          : builder.bitcast(target.type, joined);
  }
}

RILL_DECL std::int64_t host_bits(Leaf leaf, const void* host) {
  const void* address = static_cast<const std::byte*>(host) + leaf.offset;
  switch (core::size_of(leaf.type)) {
  case 1: return core::canonical(leaf.type, detail::read_bits<std::uint8_t>(address));
  case 2: return core::canonical(leaf.type, detail::read_bits<std::uint16_t>(address));
  case 4: return core::canonical(leaf.type, detail::read_bits<std::uint32_t>(address));
  default: return detail::read_bits<std::uint64_t>(address);
  }
}

RILL_DECL void literals(const Description& type, const void* host, Ref* result) {
  ir::Builder& builder = ir::Builder::current();
  for (const Leaf leaf : type.leaves) *result++ = builder.literal(leaf.type, host_bits(leaf, host));
}

RILL_DECL void zeros(const Description& type, Ref* result) {
  for (const Leaf leaf : type.leaves) *result++ = constant(leaf.type, 0);
}

RILL_DECL std::uint32_t declare_array(const Description& type, ir::Access access,
                                      const core::Extents& extents, std::uint8_t flags) {
  ir::Memory memory = memory_of(type, access, extents.rank);
  memory.extents = extents.of;
  return ir::Builder::current().add_memory(memory, flags);
}

RILL_DECL void declare_variable(const Description& type, bool in_memory, const Ref* initial, Slot* result) {
  ir::Builder& builder = ir::Builder::current();
  if (in_memory) {
    locate(type, {detail::declare_single(builder, type, ir::flag::uninitialised), 0}, result);
    store(type, result, initial);
  } else {
    for (std::size_t i = 0; i < type.leaves.size(); ++i) result[i] = {builder.variable(initial[i])};
  }
}

RILL_DECL void locate(const Description& type, Slot start, Slot* result) {
  for (const Leaf leaf : type.leaves) *result++ = {start.ref, start.offset + leaf.offset};
}

RILL_DECL void load(const Description& type, const Slot* slots, Ref* result) {
  ir::Builder& builder = ir::Builder::current();
  for (const Leaf leaf : type.leaves) *result++ = detail::load_leaf(builder, leaf, *slots++);
}

RILL_DECL void load(const Description& type, Slot start, Ref* result) {
  ir::Builder& builder = ir::Builder::current();
  for (const Leaf leaf : type.leaves)
    *result++ = detail::load_leaf(builder, leaf, {start.ref, start.offset + leaf.offset});
}

RILL_DECL std::uint64_t& store_count() {
  thread_local std::uint64_t count = 0;
  return count;
}

RILL_DECL void store(const Description& type, const Slot* slots, const Ref* value) {
  ++store_count();
  ir::Builder& builder = ir::Builder::current();
  for (const Leaf leaf : type.leaves) detail::store_leaf(builder, leaf, *slots++, *value++);
}

RILL_DECL Ref load(const Description& type, const Choice& choice) {
  std::array<Ref, 4> components{};
  for (std::size_t i = 0; i < choice.count; ++i) load(type, &choice.slots[i], &components[i]);
  Ref result;
  choose(type, choice.count, components.data(), choice.index, &result);
  return result;
}

RILL_DECL void store(const Description& type, const Choice& choice, Ref value) {
  ir::Builder& builder = ir::Builder::current();
  const Ref index = detail::widened(builder, choice.index);
  builder.check(detail::compare(builder, ir::Op::InRange, index, choice.count),
                "the subscript of a vector's component is out of range");
  for (std::size_t i = 0; i < choice.count; ++i) {
    builder.begin_if(detail::compare(builder, ir::Op::Equal, index, i));
    store(type, &choice.slots[i], &value);
    builder.end();
  }
}

RILL_DECL Slot locate_item(const Description& item, std::size_t count, Slot start, Ref index) {
  return {ir::Builder::current().member(start.ref, index, static_cast<std::uint32_t>(count), item.size),
          start.offset};
}

RILL_DECL void choose(const Description& item, std::size_t count, const Ref* items, Ref index, Ref* result) {
  using core::Type;
  ir::Builder& builder = ir::Builder::current();
  index = detail::widened(builder, index);
  // Only a load faults on use, so the last alternative is a zero loaded under the same subscript.
  const Ref probe = builder.member(detail::declare_single(builder, types::description<int>, 0), index,
                                   static_cast<std::uint32_t>(count), 0);
  const Ref zero = builder.load(probe, Type::I32, 0);
  const std::size_t width = item.leaves.size();
  for (std::size_t leaf = 0; leaf < width; ++leaf)
    result[leaf] = convert_leaf(zero, {Type::I32}, item.leaves[leaf]);
  for (std::size_t i = 0; i < count; ++i) {
    const Ref is_wanted = detail::compare(builder, ir::Op::Equal, index, i);
    for (std::size_t leaf = 0; leaf < width; ++leaf)
      result[leaf] = builder.apply(ir::Op::Select, is_wanted, items[i * width + leaf], result[leaf]);
  }
}

RILL_DECL void refuse_subscript(const char* what, std::int64_t index, std::size_t count) {
  throw TraceError(std::string(what) + " " + std::to_string(index) + " does not exist; there are " +
                   std::to_string(count) + ", counted from 0");
}

} // namespace rill::dsl::emit
