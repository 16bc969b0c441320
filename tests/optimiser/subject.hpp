#pragma once

// A kernel under test, and the memory of one of its launches.

#include <rill/ir/kernel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace fuzz {

namespace core = rill::core;
namespace ir = rill::ir;
using core::Type;
using ir::Access;
using ir::Op;

struct Leaf {
  Type type = Type::Void;
  std::int64_t offset = 0;
};

struct Element {
  std::vector<Leaf> leaves;
  std::int64_t size = 0;
  std::int64_t alignment = 1;
  /// The first `items` leaves form an array, which may take a run-time subscript.
  std::uint32_t items = 0;

  void add(Type type) {
    const std::int64_t bytes = core::size_of(type);
    const std::int64_t end = leaves.empty() ? 0 : leaves.back().offset + core::size_of(leaves.back().type);
    leaves.push_back({type, (end + bytes - 1) / bytes * bytes});
    alignment = bytes > alignment ? bytes : alignment;
    size = (leaves.back().offset + bytes + alignment - 1) / alignment * alignment;
  }

  [[nodiscard]] ir::Memory memory(Access access, std::size_t rank) const {
    ir::Memory result{access, ir::Edge::Checked, static_cast<std::uint8_t>(rank), -1, size, alignment, 0};
    for (const Leaf& leaf : leaves) result.data_size += core::size_of(leaf.type);
    return result;
  }
};

/// What a dimension of a buffer is about as long as: `scale` times a dimension of the domain, or, if
/// `follows` is negative, the launch's first argument.
struct Axis {
  int follows = -1;
  std::int64_t scale = 1;
};

struct Operand {
  ir::Memory memory;
  Element element;
  std::array<Axis, core::max_rank> axes{};
  std::uint32_t slot = 0;
  /// A written buffer that this one may be passed in place of, or -1.
  int twin = -1;
  /// The one operation with which instances meet in an Atomic. With Load, each keeps to elements of its own.
  ir::AtomicOp combines = ir::AtomicOp::Load;
};

struct Subject {
  ir::Kernel trace;
  std::size_t rank = 1;
  std::vector<Operand> buffers;
  std::vector<Type> arguments;
  /// The last buffer is unused, and is passed a shape that only 64-bit indices can hold.
  bool has_wide_indices = false;
  /// A guess at the operations that one instance runs.
  std::int64_t effort = 0;
};

using Bytes = std::vector<std::byte>;

struct Input {
  /// The subject's, perhaps with other literals.
  ir::Kernel trace;
  core::Extents domain;
  std::vector<std::int64_t> arguments;
  std::vector<Bytes> storages;
  /// By buffer.
  std::vector<std::size_t> storage_of;
  std::vector<core::Layout> layouts;
};

inline std::int64_t offset_of(const core::Coordinates& position, const core::Layout& layout) {
  std::int64_t offset = layout.offset;
  for (std::size_t d = 0; d < layout.extents.rank; ++d) offset += position[d] * layout.strides[d];
  return offset;
}

} // namespace fuzz
