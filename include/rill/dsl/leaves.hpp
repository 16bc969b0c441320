#pragma once

// The untyped half of the DSL: values as lists of scalar leaves.
//
// Classes that users hold live in rill::dsl and functions in rill::dsl::emit, so that argument-dependent
// lookup never finds an internal function in place of a user's helper of the same name.

#include <rill/core/config.hpp>
#include <rill/ir/builder.hpp>
#include <rill/types/element.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace rill::dsl {

using ir::Ref;
using types::Description;
using types::Leaf;

/// Where one leaf is kept: `offset` bytes into the element `ref`, or in the variable `ref`.
struct Slot {
  static constexpr std::int64_t in_variable = -1;

  Ref ref;
  std::int64_t offset = in_variable;
};

/// One of a vector's components, picked by a kernel value. Unused while `count` is 0.
struct Choice {
  std::size_t count = 0;
  Ref index;
  std::array<Slot, 4> slots{};
};

namespace emit {

RILL_DECL Ref apply(ir::Op op, Ref a, Ref b = {}, Ref c = {});
RILL_DECL Ref constant(core::Type type, std::int64_t bits);
/// C++'s conversion between any two scalars, `bool` and `half` included.
RILL_DECL Ref convert_leaf(Ref value, Leaf from, Leaf to);
/// Reads the bytes of one list of leaves as another.
RILL_DECL void reinterpret(const Description& from, const Ref* value, const Description& to, Ref* result);

/// The bits of one leaf of the host object at `host`.
RILL_DECL std::int64_t host_bits(Leaf leaf, const void* host);
RILL_DECL void literals(const Description& type, const void* host, Ref* result);
RILL_DECL void zeros(const Description& type, Ref* result);

constexpr ir::Memory memory_of(const Description& type, ir::Access access, std::size_t rank,
                               ir::Edge edge = ir::Edge::Checked) {
  return {.access = access,
          .edge = edge,
          .rank = static_cast<std::uint8_t>(rank),
          .size = type.size,
          .alignment = type.alignment,
          .data_size = type.data_size};
}
/// Declares an Array or Shared.
RILL_DECL std::uint32_t declare_array(const Description& type, ir::Access access,
                                      const core::Extents& extents, std::uint8_t flags);
/// Declares a variable. Only one that is `in_memory` can take subscripts on its arrays.
RILL_DECL void declare_variable(const Description& type, bool in_memory, const Ref* initial, Slot* result);

/// The slots of the value that starts at `start` in memory.
RILL_DECL void locate(const Description& type, Slot start, Slot* result);
RILL_DECL void load(const Description& type, const Slot* slots, Ref* result);
RILL_DECL void load(const Description& type, Slot start, Ref* result);
RILL_DECL void store(const Description& type, const Slot* slots, const Ref* value);
/// Changes with each store that this thread traces.
RILL_DECL std::uint64_t& store_count();
RILL_DECL Ref load(const Description& type, const Choice& choice);
RILL_DECL void store(const Description& type, const Choice& choice, Ref value);

/// Item `index` of the array of `count` items that starts at `start` in memory.
RILL_DECL Slot locate_item(const Description& item, std::size_t count, Slot start, Ref index);
/// Item `index` of `count` items that are already values. Out of range it is zero, and faults if used.
RILL_DECL void choose(const Description& item, std::size_t count, const Ref* items, Ref index, Ref* result);

[[noreturn]] RILL_DECL void refuse_subscript(const char* what, std::int64_t index, std::size_t count);

} // namespace emit
} // namespace rill::dsl

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/dsl/leaves.ipp>
#endif
