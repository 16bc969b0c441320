#pragma once

#include <rill/core/extents.hpp>
#include <rill/ir/node.hpp>
#include <rill/ir/printing.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace rill::ir {

/// How a kernel may touch a memory. All before `Array` are buffers that the launch supplies.
enum class Access : std::uint8_t { Stream, Out, InOut, Gather, Scatter, Atomic, Row, Array, Shared, Table };

/// What a subscript out of range does. `Unchecked` is for the library's own kernels.
enum class Edge : std::uint8_t { Checked, Clamp, Wrap, Mirror, Zero, Unchecked };

struct Memory {
  Access access = Access::Stream;
  Edge edge = Edge::Checked;
  /// 0 for a single value, such as a Scalar.
  std::uint8_t rank = 1;
  /// The kernel parameter that it belongs to, from 0, or -1. Used in messages.
  std::int32_t parameter = -1;
  /// Of one element, in bytes. `data_size` leaves out padding.
  std::int64_t size = 4;
  std::int64_t alignment = 4;
  std::int64_t data_size = 4;
  /// Of an Array, Shared or Table.
  core::Coordinates extents{};
  /// Hints from the library's own kernels: what lies this many bytes past each read is read next, and a
  /// Scatter is filled in whole cache lines, as an Out is.
  std::int64_t lookahead = 0;
  bool is_filled = false;
  /// Each instance of a work-item writes, if it does, just after the one before it that did. Those that do
  /// not know that place all the same.
  bool is_packed = false;
  /// Its scalars become addresses, so the driver must not read them as vectors; see `flag::scattered`.
  bool holds_indices = false;
  /// Unless it is -1, a Gather holds only the rows of the launch's Window and this many on each side. An
  /// instance may read no further than that from its own row.
  std::int32_t halo = -1;

  [[nodiscard]] bool has_halo() const { return halo >= 0; }
  [[nodiscard]] bool is_buffer() const { return access < Access::Array; }
  [[nodiscard]] bool is_read_only() const {
    return access == Access::Stream || access == Access::Gather || access == Access::Table;
  }
  /// Whether its shape is tied to the domain's.
  [[nodiscard]] bool follows_domain() const { return access <= Access::InOut || access == Access::Row; }
  [[nodiscard]] std::int64_t bytes() const { return core::Extents{rank, extents}.count() * size; }
  friend bool operator==(const Memory&, const Memory&) = default;
};

/// A kernel in structured SSA form: a flat list in which blocks are bracketed, and every operand stands
/// earlier in a block that is still open. Only variables and memory carry values out of a block.
struct Kernel {
  std::vector<Node> nodes{Node{}};
  std::vector<Memory> memories;
  /// Users' messages. They stay on the host and never reach generated code.
  std::vector<std::string> texts;
  /// The lanes that each Shuffle picks.
  std::vector<std::vector<int>> patterns;
  /// The contents of each Table; its Declare holds the index in `bits`.
  std::vector<std::vector<std::int64_t>> tables;
  /// The extents of a Group, of the domain's rank. Rank 0 if the kernel has none.
  core::Extents group;
  bool fast_math = false;
  Printing printing{};

  [[nodiscard]] Id size() const { return static_cast<Id>(nodes.size()); }
  const Node& operator[](Id id) const { return nodes[id]; }
};

inline bool have_same_nodes(const Kernel& a, const Kernel& b) {
  static_assert(std::has_unique_object_representations_v<Node>);
  return a.size() == b.size() && std::memcmp(a.nodes.data(), b.nodes.data(), a.size() * sizeof(Node)) == 0;
}

/// Whether all else that decides the program is the same in two traces.
inline bool have_same_frame(const Kernel& a, const Kernel& b) {
  return a.memories == b.memories && a.texts == b.texts && a.group == b.group && a.fast_math == b.fast_math;
}

} // namespace rill::ir
