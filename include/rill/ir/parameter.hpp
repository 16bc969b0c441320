#pragma once

#include <rill/core/extents.hpp>
#include <rill/ir/node.hpp>

#include <cstddef>
#include <cstdint>

namespace rill::ir {

/// A value that the host supplies at each launch, as an Op::Parameter holds it.
struct Parameter {
  enum class Kind : std::uint8_t {
    Argument, ///< the host scalar `index`
    Literal,  ///< the trace's literal node `index`
    Offset,   ///< of memory `index`; Offset, Stride and Span count the units of its BufferForm
    Stride,
    Span,
    Extent,
    FaultSlot,

    // The geometry of the launch, by dimension.
    Domain,
    Low, ///< Low and High bound the interior
    High,
    Origin,    ///< where the grid of tiles starts
    Tiles,     ///< tiles in the interior
    Blocks,    ///< work-groups that cover the tiles
    BlockSize, ///< tiles for each work-group

    // The geometry of the launch as a whole.
    EdgeInstances,
    EdgeGroups,
    Groups,
    Launched,
    RowShift, ///< a work-group is 2^RowShift tiles wide
    Streaming,
    Count,
  };

  Kind kind = Kind::Argument;
  std::size_t index = 0;
  std::size_t dimension = 0;
  Type type = Type::I32;

  [[nodiscard]] Node node() const {
    return {.op = Op::Parameter,
            .type = type,
            .slot = static_cast<std::uint32_t>(kind),
            .bits = static_cast<std::int64_t>(index * core::max_rank + dimension)};
  }
  static Parameter of(const Node& node) {
    const std::size_t packed = static_cast<std::size_t>(node.bits);
    return {static_cast<Kind>(node.slot), packed / core::max_rank, packed % core::max_rank, node.type};
  }
  friend bool operator==(const Parameter&, const Parameter&) = default;
};

} // namespace rill::ir
