#pragma once

// Chooses the tile for a kernel on a target. The tuning numbers of the optimiser stand here.

#include <rill/core/target.hpp>
#include <rill/passes/facts.hpp>
#include <rill/passes/merge.hpp>
#include <rill/passes/profile.hpp>
#include <rill/passes/tile.hpp>
#include <rill/passes/usage.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>

namespace rill::passes {

struct Tuning {
  /// The most operations that a fully unrolled loop, and a whole tile, may have.
  std::int64_t unrolled_size;
  std::int64_t tile_size;
};
inline constexpr Tuning cpu_tuning{.unrolled_size = 320, .tile_size = 320};
inline constexpr Tuning gpu_tuning{.unrolled_size = 1600, .tile_size = 3200};

/// A kernel with more nodes than this gets one version and no tile, since drivers are slow to build it.
inline constexpr std::size_t largest_tuned_kernel = 30000;
/// A tile with this many more nodes than the plain kernel roughly doubles the driver's build time.
inline constexpr std::size_t costly_tile_size = 600;
/// The shape of a smaller launch does not limit the tile, unless its instances loop.
inline constexpr std::int64_t smallest_telling_launch = 4096;

namespace detail {

/// The first dense buffer of own elements, a written one if there is any.
inline int lead_memory(const Usage& usage, const Facts& facts) {
  int lead = -1;
  for (std::size_t slot = 0; slot < usage.memories.size(); ++slot) {
    const ir::Memory& memory = facts.trace->memories[slot];
    if (memory.access > ir::Access::InOut || usage.memories[slot].leaves.empty()) continue;
    const BufferForm& form = facts.form->buffers[slot];
    if (form.fixed_dimension + 1 != facts.form->rank || form.fixed_stride != memory.size) continue;
    if (usage.memories[slot].is_written) return static_cast<int>(slot);
    if (lead < 0) lead = static_cast<int>(slot);
  }
  return lead;
}

/// Halves the tile until its code is small enough, it fits the domain, and there are `wanted` tiles.
inline void shrink(Tile& tile, const Profile& profile, const Facts& facts, std::int64_t budget,
                   std::int64_t wanted) {
  const std::size_t rank = facts.form->rank;
  const core::Coordinates& domain = facts[ParameterKind::Domain];
  const bool is_telling = profile.has_loop || (rank > 1 && facts.instances() >= smallest_telling_launch);
  // Without overlap, what is left over after the last tile runs slowly and must be a small part.
  const std::int64_t slack = tile.may_overlap ? 1 : 8;
  const auto fits = [&](std::int64_t extent, int size) {
    return !is_telling || extent % size == 0 || extent >= slack * size + 2;
  };
  if (rank == 1) tile.rows = 1;
  while (tile.rows > 1 && !fits(domain[rank - 2], tile.rows)) tile.rows /= 2;
  while (tile.columns > 1 && !fits(domain[rank - 1], tile.width())) tile.columns /= 2;
  while (tile.rows * tile.columns > 1 &&
         (profile.size * tile.rows * tile.columns > budget || profile.private_bytes != 0 ||
          (profile.has_loop && facts.instances() / tile.instances() < wanted)))
    (tile.rows >= tile.columns ? tile.rows : tile.columns) /= 2;
  while (tile.lanes > 1 && is_telling && domain[rank - 1] < tile.lanes)
    tile.lanes = tile.lanes > 4 ? tile.lanes / 2 : 1;
}

inline void tune_for_cpu(Tile& tile, const Profile& profile, const Facts& facts, const core::Target& target) {
  const int lanes = vector_lanes(target);
  const core::Extents& group = facts.trace->group;
  const bool gains =
      profile.vector_effort < profile.effort * lanes && profile.private_bytes * lanes <= max_stack_bytes / 2;
  if (group.rank != 0) {
    const int common = static_cast<int>(std::gcd<std::int64_t>(group.of[group.rank - 1], lanes));
    tile.lanes = gains && common >= 4 ? common : 1;
    tile.group_size = static_cast<std::size_t>(group.count() / tile.lanes);
    return;
  }
  tile.may_overlap = profile.is_repeatable && !facts.form->shares_memory;
  if (!gains) return;
  tile.lanes = lanes;
  if (profile.walks_rows) {
    tile.unroll = static_cast<int>(std::clamp<std::int64_t>(cpu_tuning.tile_size / profile.size, 4, lanes));
    tile.unroll = static_cast<int>(std::bit_floor(static_cast<unsigned>(tile.unroll)));
    // The rows of a tile share each transposition.
    if (profile.shares_across && profile.shares_down) {
      tile.rows = 8;
      tile.reuses_columns = true;
    }
  } else if (profile.transposes) {
    tile.rows = 8;
    tile.reuses_columns = true;
  } else if (profile.shares_across && profile.shares_down) {
    tile.rows = 4;
    tile.columns = lanes / 4;
    tile.reuses_columns = true;
  } else if (profile.has_loop) {
    // Independent vectors hide the latency of a chain of dependent operations.
    tile.columns = profile.size <= (profile.has_divergent_loop ? 48 : 24) ? 4 : 2;
  } else if (profile.neighbour_reads >= 3) {
    // Prefetching runs along a row, and must reach past the tile's own rows.
    const bool is_narrow = facts.instances() >= smallest_telling_launch &&
                           facts[ParameterKind::Domain][facts.form->rank - 1] < 512;
    tile.rows = is_narrow ? 1 : 4;
  } else if (tile.lead >= 0) {
    // Stores fill whole cache lines.
    tile.columns = static_cast<int>(
        64 /
        std::gcd<std::int64_t>(64, lanes * facts.trace->memories[static_cast<std::size_t>(tile.lead)].size));
  }
  shrink(tile, profile, facts, cpu_tuning.tile_size, target.compute_units);
}

/// Instances side by side that make 16-byte accesses. Larger elements coalesce better one to a work-item.
inline int columns_for_wide_access(const Facts& facts) {
  std::int64_t largest = 0;
  for (const ir::Memory& memory : facts.trace->memories)
    if (memory.access <= ir::Access::InOut)
      largest = std::max(largest, memory.size * std::max<std::int64_t>(facts.form->absorbed_length, 1));
  return largest > 8 ? 1
                     : static_cast<int>(widest_access /
                                        std::gcd<std::int64_t>(widest_access, largest == 0 ? 4 : largest));
}

inline void choose_gpu_shape(Tile& tile, const Profile& profile, const Facts& facts,
                             const core::Target& target) {
  // Masks cost a GPU registers, and it handles divergence well by itself.
  if (profile.has_divergent_loop || (profile.divergent_size > 64 && !profile.shares_across)) return;
  // More rows in flight would only push each other out of the cache.
  if (profile.updates_rows) return;
  std::int64_t budget = gpu_tuning.tile_size;
  tile.columns = columns_for_wide_access(facts);
  if (profile.shares_across && profile.shares_down) {
    tile.rows = 8;
  } else if (profile.transposes) {
    tile.rows = tile.columns = std::min(tile.columns, 4);
  } else if (profile.walks_rows) {
    tile.columns = 1;
  } else if (profile.gathers && facts.form->rank > 1 && tile.columns <= 4) {
    // Neighbouring instances tend to gather from neighbouring places, so they belong in one warp.
    tile.rows = 2;
    tile.columns = 1 + (profile.shares_across ? 1 : 0);
  } else if (profile.shares_across) {
    tile.rows = facts.form->rank > 1 ? 2 : 1;
    tile.columns = 4 / tile.rows;
  } else if (profile.neighbour_reads >= 3 && !profile.has_loop) {
    // Much of a stencil's tile is shared.
    tile.rows = 2;
    budget *= 3;
  }
  shrink(tile, profile, facts, budget, 384LL * target.compute_units);
}

inline void tune_for_gpu(Tile& tile, const Profile& profile, const Facts& facts, const core::Target& target) {
  const std::size_t rank = facts.form->rank;
  choose_gpu_shape(tile, profile, facts, target);
  if (!profile.walking_loops.empty() && !profile.has_divergent_loop && profile.size <= 64)
    tile.unroll = profile.walks_rows ? (profile.size <= 16 && !profile.updates_rows ? 64 : 16)
                  : tile.rows > 1    ? 4
                                     : 16;
  tile.reuses_columns =
      rank > 1 && (profile.transposes || profile.shares_down || profile.neighbour_reads >= 3 ||
                   profile.has_divergent_loop || profile.gathers);
  tile.preferred_width = profile.has_divergent_loop ? 8 : tile.rows >= 4 || profile.gathers ? 16 : 32;
  if (rank > 1 && tile.lead >= 0 && tile.rows < 4) {
    const core::Layout& layout = *facts.layouts[static_cast<std::size_t>(tile.lead)];
    tile.is_spread = tile.columns > 1 && layout.strides[rank - 2] % widest_access != 0;
  }
  const std::int64_t for_each_unit = facts.instances() / tile.instances() / target.compute_units;
  std::int64_t group = !profile.has_loop                              ? 256
                       : for_each_unit < 256                          ? 32
                       : for_each_unit < 4096 || tile.instances() > 1 ? 128
                                                                      : 256;
  // Neighbours that share one unit's cache reuse what their scattered reads bring in.
  if (profile.has_divergent_loop && profile.gathers && profile.size <= 64 && for_each_unit >= 2048)
    group = 512;
  tile.group_size = target.is_cpu
                        ? std::min(tile.group_size, static_cast<std::size_t>(group))
                        : std::bit_floor(static_cast<std::size_t>(std::min(group, target.max_group_size)));
}

} // namespace detail

/// One instance for each work-item, in groups as large as the stack of a CPU thread allows.
inline Tile plain_tile(const Usage& usage, const Kernel& trace, const core::Target& target) {
  if (trace.group.rank != 0)
    return {.schedule = Schedule::Groups, .group_size = static_cast<std::size_t>(trace.group.count())};
  const std::int64_t stack_limit = max_stack_bytes / 4 / std::max<std::int64_t>(usage.private_bytes, 1);
  const std::int64_t size =
      std::min({std::int64_t{256}, target.max_group_size, target.is_cpu ? stack_limit : 256});
  return {.group_size = std::bit_floor(static_cast<std::size_t>(size))};
}

inline Tile choose_tile(const Profile& profile, const Usage& usage, const Facts& facts,
                        const core::Target& target) {
  Tile tile = plain_tile(usage, *facts.trace, target);
  tile.lead = detail::lead_memory(usage, facts);
  tile.effort = profile.effort;

  if (target.plan == Plan::Cpu) {
    if (tile.schedule == Schedule::Plain) {
      tile.schedule = Schedule::Blocks;
      tile.group_size = 1;
    }
    detail::tune_for_cpu(tile, profile, facts, target);
  } else if (tile.schedule == Schedule::Plain) {
    tile.schedule = Schedule::Grid;
    detail::tune_for_gpu(tile, profile, facts, target);
  }
  return tile;
}

} // namespace rill::passes
