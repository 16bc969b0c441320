#pragma once

// The host's half of each schedule: it lays the tiles over one launch's domain. schedule.hpp is the other.

#include <rill/core/rounding.hpp>
#include <rill/core/target.hpp>
#include <rill/passes/facts.hpp>
#include <rill/passes/tile.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace rill::passes {

using core::divide_up;

namespace detail {

/// The first position from `from` on at which the lead buffer's first row is aligned, or else `from`.
inline std::int64_t next_aligned(const Facts& facts, const Tile& tile, std::int64_t from,
                                 std::int64_t alignment) {
  // A tile of one instance may have no edge version to run what is skipped.
  if (tile.lead < 0 || tile.is_spread || tile.instances() == 1) return from;
  const std::size_t lead = static_cast<std::size_t>(tile.lead);
  for (std::int64_t x = from; x < from + 2LL * tile.width(); ++x)
    if (((facts.layouts[lead]->offset + x * facts.trace->memories[lead].size) & (alignment - 1)) == 0)
      return x;
  return from;
}

/// Cuts a box down to whole tiles, unless they may overlap. Gives where the first whole tile starts.
inline std::int64_t fit(Box& box, std::size_t dimension, std::int64_t size, std::int64_t first,
                        bool may_overlap) {
  if (!may_overlap) {
    box.low[dimension] = first;
    box.high[dimension] -= std::max<std::int64_t>(box.high[dimension] - first, 0) % size;
  }
  if (box.high[dimension] - box.low[dimension] < size) box = {};
  return first;
}

inline void lay_out_blocks(Facts& facts, const Tile& tile, Box& box, const core::Target& target) {
  const std::size_t x = facts.form->rank - 1;
  const core::Coordinates& domain = facts[ParameterKind::Domain];
  const auto lay = [&](std::size_t d, std::int64_t size, std::int64_t first) {
    facts[ParameterKind::Origin][d] = -((size - fit(box, d, size, first, tile.may_overlap) % size) % size);
    return facts[ParameterKind::Tiles][d] = divide_up(domain[d] - facts[ParameterKind::Origin][d], size);
  };
  // Aligning costs up to one more tile in each row.
  const bool aligns = domain[x] >= (tile.may_overlap ? 8LL : 64LL) * tile.width();
  const std::int64_t columns =
      lay(x, tile.width(), aligns ? next_aligned(facts, tile, box.low[x], 64) : box.low[x]);
  std::int64_t bands = x > 0 ? lay(x - 1, tile.rows, box.low[x - 1]) : 1;
  for (std::size_t d = 0; d + 1 < x; ++d) bands *= domain[d];

  // Waking a thread costs about this many operations. More blocks than threads even out the load.
  constexpr double least_effort = 40000;
  const double most = (tile.effort > 256 ? 256.0 : 16.0) * target.compute_units;
  const double effort = static_cast<double>(facts.instances()) * tile.effort / tile.lanes;
  // PoCL builds a second version of a kernel for a range of 2^16 work-items or more.
  // A carried sum of more terms than this would lose digits.
  constexpr std::int64_t most_terms = 512;
  const std::int64_t least =
      tile.slots == 0 ? 1 : divide_up(facts.instances(), most_terms * tile.instances());
  const std::int64_t blocks = std::min<std::int64_t>(
      std::max(static_cast<std::int64_t>(std::min(effort / least_effort, most)), least), 16000);
  std::int64_t across = std::min(columns, divide_up(blocks, bands));
  if (tile.reuses_columns)
    across = std::max(across, std::min(blocks, tile.effort > 256 ? columns : divide_up(columns, 4)));
  facts[ParameterKind::BlockSize][1] = divide_up(columns, across);
  facts[ParameterKind::BlockSize][0] = divide_up(bands, divide_up(blocks, across));
  facts[ParameterKind::Blocks][1] = divide_up(columns, facts[ParameterKind::BlockSize][1]);
  facts[ParameterKind::Blocks][0] = divide_up(bands, facts[ParameterKind::BlockSize][0]);
  facts[ParameterKind::Groups][0] = facts[ParameterKind::Blocks][0] * facts[ParameterKind::Blocks][1];
}

inline void choose_streaming(Facts& facts, const Tile& tile, const core::Target& target) {
  // The ends of each row go through the cache, and hold up the stores that go past it.
  const bool has_short_rows = tile.schedule == Schedule::Blocks && tile.lead >= 0 && facts.form->rank > 1 &&
                              facts[ParameterKind::Domain][facts.form->rank - 1] < 48LL * tile.width();
  std::int64_t footprint = 0;
  for (std::size_t slot = 0; slot < facts.layouts.size(); ++slot)
    if (facts.layouts[slot] != nullptr)
      footprint += facts.layouts[slot]->extents.count() * facts.trace->memories[slot].size;
  // A larger cache is a server's, shared with other programs and little faster than memory.
  constexpr std::int64_t most_cache = 48 << 20;
  facts[ParameterKind::Streaming][0] =
      !has_short_rows && footprint > std::min(target.cache_bytes, most_cache) ? 1 : 0;
}

inline void lay_out_grid(Facts& facts, const Tile& tile, Box& box) {
  const std::size_t rank = facts.form->rank;
  const std::size_t x = rank - 1;
  // An edge that ends inside a 32-byte sector would make the memory system read it before writing it.
  const std::int64_t pair =
      tile.lead >= 0 && tile.instances() > 1 && box.high[x] >= 64LL * tile.columns ? 2 : 1;
  fit(box, x, pair * tile.columns, next_aligned(facts, tile, box.low[x], 16 * pair), false);
  if (x > 0) fit(box, x - 1, tile.rows, divide_up(box.low[x - 1], tile.rows) * tile.rows, false);
  if (box.count(rank) == 0) box = {};
  core::Coordinates& tiles = facts[ParameterKind::Tiles];
  for (std::size_t d = 0; d < rank; ++d)
    tiles[d] = (box.high[d] - box.low[d]) / (d == x ? tile.columns : d + 1 == x ? tile.rows : 1);

  const std::int64_t size = static_cast<std::int64_t>(tile.group_size);
  std::int64_t width = size;
  if (x > 0) {
    const std::int64_t preferred = !tile.reuses_columns ? size : tile.preferred_width;
    // Narrow or ragged rows would leave work-items idle; so would a group taller than the domain.
    while (width > 1 && size / width * 2 <= tiles[x - 1] &&
           (width > preferred || divide_up(tiles[x], width) * width * 7 > tiles[x] * 8))
      width /= 2;
  }
  facts[ParameterKind::RowShift][0] = std::countr_zero(static_cast<std::uint64_t>(width));

  std::int64_t groups = 1;
  for (std::size_t d = 0; d < rank; ++d)
    groups *= facts[ParameterKind::Blocks][d] = divide_up(tiles[d], d == x       ? width
                                                                    : d + 1 == x ? size / width
                                                                                 : 1);
  facts[ParameterKind::EdgeInstances][0] = facts.instances() - box.count(rank);
  facts[ParameterKind::EdgeGroups][0] = divide_up(facts[ParameterKind::EdgeInstances][0], size);
  facts[ParameterKind::Groups][0] = groups + facts[ParameterKind::EdgeGroups][0];
}

} // namespace detail

/// Fills in the geometry of `facts`. Tiles cover as much of `interior` as they can; gives how many instances.
inline std::int64_t lay_out(Facts& facts, const Tile& tile, Box interior, const core::Target& target) {
  const std::int64_t instances = facts.instances();
  if (interior.count(facts.form->rank) == 0) interior = {};
  switch (tile.schedule) {
  case Schedule::Blocks: detail::lay_out_blocks(facts, tile, interior, target); break;
  case Schedule::Grid: detail::lay_out_grid(facts, tile, interior); break;
  default:
    facts[ParameterKind::EdgeInstances][0] = instances;
    facts[ParameterKind::Groups][0] =
        divide_up(instances, static_cast<std::int64_t>(tile.group_size) * tile.lanes);
  }
  if (target.plan == Plan::Cpu) detail::choose_streaming(facts, tile, target);
  facts[ParameterKind::Low] = interior.low;
  facts[ParameterKind::High] = interior.high;
  return interior.count(facts.form->rank);
}

/// Work-groups with their own copy of an Atomic target take several turns each.
inline std::int64_t groups_to_launch(const Facts& facts, bool privatises, const core::Target& target) {
  const std::int64_t groups = facts[ParameterKind::Groups][0];
  return privatises ? std::min<std::int64_t>(groups, (target.is_cpu ? 4LL : 8LL) * target.compute_units)
                    : groups;
}

} // namespace rill::passes
