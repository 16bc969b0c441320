#pragma once

#include <rill/launch/strided.hpp>

#include <rill/ir/builder.hpp>
#include <rill/launch/execute.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

namespace rill::launch {

namespace detail {

/// Reorders the dimensions of both so that the target is written in the order of its memory.
inline void simplify(core::Layout& source, core::Layout& target) {
  for (std::size_t end = 1; end < target.extents.rank; ++end)
    for (std::size_t d = end; d > 0 && target.strides[d - 1] < target.strides[d]; --d)
      for (core::Coordinates* numbers :
           {&source.extents.of, &source.strides, &target.extents.of, &target.strides})
        std::swap((*numbers)[d - 1], (*numbers)[d]);
  merge_dimensions(source, target);
}

/// Elements move as integers of their alignment, which keeps every bit.
inline std::int64_t word_size(ElementType type) { return std::min<std::int64_t>(type.alignment, 8); }

inline std::uint32_t add_buffer(ir::Builder& builder, ir::Access access, const Region& region,
                                ElementType type) {
  return builder.add_memory({.access = access,
                             .rank = static_cast<std::uint8_t>(region.layout.extents.rank),
                             .size = type.size,
                             .alignment = type.alignment,
                             .data_size = type.size});
}

} // namespace detail

RILL_DECL void merge_dimensions(core::Layout& a, core::Layout& b) {
  const core::Layout old_a = std::exchange(a, {.extents = {}, .offset = a.offset});
  const core::Layout old_b = std::exchange(b, {.extents = {}, .offset = b.offset});
  std::size_t rank = 0;
  for (std::size_t d = 0; d < old_a.extents.rank; ++d) {
    const std::int64_t extent = old_a.extents.of[d];
    if (extent == 1 && (rank != 0 || d + 1 != old_a.extents.rank)) continue;
    if (rank == 0 || a.strides[rank - 1] != extent * old_a.strides[d] ||
        b.strides[rank - 1] != extent * old_b.strides[d])
      a.extents.of[rank++] = 1;
    a.extents.of[rank - 1] *= extent;
    a.strides[rank - 1] = old_a.strides[d];
    b.strides[rank - 1] = old_b.strides[d];
  }
  a.extents.rank = rank;
  b.extents = a.extents;
}

RILL_DECL void copy_strided(Region source, Region target, ElementType type) {
  static KernelState& state = *new KernelState(nullptr, 0, &Stats::copies);
  detail::simplify(source.layout, target.layout);
  // A contiguous innermost dimension is a run of words, whatever the element.
  const std::int64_t word = detail::word_size(type);
  const std::size_t last = target.layout.extents.rank - 1;
  if (source.layout.strides[last] == type.size && target.layout.strides[last] == type.size) {
    for (core::Layout* layout : {&source.layout, &target.layout}) {
      layout->extents.of[last] *= type.size / word;
      layout->strides[last] = word;
    }
    type = {word, word};
  }

  const Placement placement = place(target.storage);
  ir::Builder builder(*placement.target);
  const ir::Ref from = builder.own(detail::add_buffer(builder, ir::Access::Stream, source, type));
  const ir::Ref to = builder.own(detail::add_buffer(builder, ir::Access::Out, target, type));
  for (std::int64_t offset = 0; offset < type.size; offset += word)
    builder.store(to, offset, builder.load(from, core::integer_type(static_cast<int>(word), false), offset));
  const std::array<Region, 2> regions{source, target};
  state.execute({placement, &builder.finish(), regions});
}

RILL_DECL void fill_strided(Region target, ElementType type, std::span<const std::byte> value) {
  static KernelState& state = *new KernelState(nullptr, 0, &Stats::fills);
  core::Layout same = target.layout;
  detail::simplify(same, target.layout);

  const Placement placement = place(target.storage);
  ir::Builder builder(*placement.target);
  const ir::Ref to = builder.own(detail::add_buffer(builder, ir::Access::Out, target, type));
  const std::int64_t word = detail::word_size(type);
  std::vector<std::int64_t> words;
  for (std::int64_t offset = 0; offset < type.size; offset += word) {
    std::memcpy(&words.emplace_back(), value.data() + offset, static_cast<std::size_t>(word));
    builder.store(to, offset, builder.argument(core::integer_type(static_cast<int>(word), false)));
  }
  state.execute({placement, &builder.finish(), {&target, 1}, words});
}

} // namespace rill::launch
