#pragma once

// Sorts a launch into the form that its program must be made for.

#include <rill/launch/planner.hpp>
#include <rill/passes/facts.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/usage.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace rill::launch {

inline passes::BufferForm form_of(const ir::Memory& memory, const core::Layout& layout, bool is_flat,
                                  bool is_large) {
  passes::BufferForm form;
  std::int64_t all = memory.size | layout.offset;
  for (std::size_t d = 0; d < layout.extents.rank; ++d) all |= layout.strides[d];
  form.unit = std::max(memory.alignment, std::min<std::int64_t>(all & -all, 4));
  const bool is_empty = layout.extents.count() == 0;
  form.is_empty = is_empty && memory.edge >= ir::Edge::Clamp && memory.edge <= ir::Edge::Mirror;
  form.is_small = memory.access == ir::Access::Atomic &&
                  core::end_offset(layout, memory.size) - layout.offset <= passes::small_atomic_bytes;
  if (is_flat && memory.follows_domain()) {
    form.fixed_stride = memory.size;
    return form;
  }
  if (const std::size_t rank = layout.extents.rank; is_large && rank > 1) {
    const std::int64_t length = layout.extents.of[rank - 1];
    if (length <= passes::longest_short_row && layout.strides[rank - 2] == length * memory.size)
      form.row_length = length;
  }
  // The innermost dimension is the usual one; a transposed view has another, and a field view a short stride.
  for (std::size_t d = layout.extents.rank; d-- > 0 && form.fixed_stride != memory.size;) {
    const std::int64_t stride = is_empty || (layout.extents.of[d] == 1 && d + 1 == layout.extents.rank)
                                    ? memory.size
                                    : layout.strides[d];
    if (stride != memory.size && (d + 1 != layout.extents.rank || stride > 4 * memory.size)) continue;
    form.fixed_dimension = d;
    form.fixed_stride = stride;
  }
  return form;
}

/// Fills in `form` and the domain of `facts`, whose layouts are set.
inline void find_form(const passes::Usage& usage, const LaunchValues& values, Plan plan, passes::Form& form,
                      passes::Facts& facts) {
  const std::span<const ir::Memory> memories = facts.trace->memories;
  form.shares_memory = values.shares_memory;
  form.is_flat = values.domain.rank != 1 && !usage.needs_position && facts.trace->group.rank == 0;
  std::int64_t largest_index = values.domain.count();
  for (std::size_t slot = 0; slot < memories.size(); ++slot) {
    const ir::Memory& memory = memories[slot];
    if (!memory.is_buffer()) continue;
    const core::Layout& layout = *facts.layouts[slot];
    if (memory.follows_domain())
      form.is_flat =
          form.is_flat && memory.access != ir::Access::Row && core::is_contiguous(layout, memory.size);
    largest_index =
        std::max(largest_index, core::end_offset(layout, memory.size) / usage.memories[slot].smallest_scalar);
    for (const std::int64_t extent : layout.extents.of) largest_index = std::max(largest_index, extent);
  }
  form.index = largest_index < (1LL << 31) - 2 * passes::index_margin ? core::Type::I32 : core::Type::I64;
  form.rank = form.is_flat ? 1 : values.domain.rank;
  facts[passes::ParameterKind::Domain] =
      form.is_flat ? core::Coordinates{values.domain.count()} : values.domain.of;
  const bool is_large = plan != Plan::Plain && values.domain.count() >= passes::smallest_short_row_launch;
  std::int64_t& last = facts[passes::ParameterKind::Domain][form.rank - 1];
  const bool absorbs =
      is_large && form.rank > 1 && facts.trace->group.rank == 0 && last < passes::longest_short_row;
  form.absorbed_length = absorbs ? std::exchange(last, 0) : 0;
  form.rank -= absorbs ? 1 : 0;
  form.buffers.resize(memories.size());
  for (std::size_t slot = 0; slot < memories.size(); ++slot)
    if (memories[slot].is_buffer())
      form.buffers[slot] = form_of(memories[slot], *facts.layouts[slot], form.is_flat, is_large);
}

} // namespace rill::launch
