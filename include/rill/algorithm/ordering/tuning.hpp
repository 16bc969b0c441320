#pragma once

// The tuning numbers of scans, filters, sorts and histograms.

#include <rill/core/rounding.hpp>
#include <rill/core/target.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace rill::ordering {

using core::divide_up;
using core::power_within;

enum class Style : std::uint8_t {
  Serial,   ///< A group is the lanes of one CPU thread, and works through a long chunk.
  Portable, ///< Groups share memory and meet at barriers, and never wait for each other.
  Warps,    ///< Warp instructions exist, and a group may wait for one that started before it.
};

inline Style style_of(const core::Target& target) {
  if (target.plan == Plan::Cpu || (target.plan == Plan::Plain && target.is_cpu) ||
      target.max_group_size < core::warp_size)
    return Style::Serial;
  return target.has_ptx && target.plan == Plan::Gpu ? Style::Warps : Style::Portable;
}

/// The size of a group in the serial style, which the optimiser turns into a single work-item.
inline std::int64_t serial_lanes(const core::Target& target) {
  return target.plan != Plan::Cpu
             ? 1
             : power_within(std::max(target.lanes, 8), 1, std::min<std::int64_t>(16, target.max_group_size));
}

namespace tuning {

/// Waking a CPU thread costs about as much as this many elements.
inline constexpr std::int64_t shortest_chunk = 1 << 15;
/// More chunks than threads even out the load.
inline constexpr std::int64_t chunks_for_each_thread = 4;
/// Bytes to prefetch. A CPU thread reads tiles in bursts, between which the hardware's prefetcher rests.
inline constexpr std::int64_t lookahead = 4096;
/// Shared memory that is left for padding and a few counters.
inline constexpr std::int64_t spare_shared_bytes = 2048;

/// Scans. An instance holds this many 32-bit words of a tile, in each style.
inline constexpr std::int64_t serial_scan_words = 8;
inline constexpr std::int64_t portable_scan_words = 8;
inline constexpr std::int64_t warp_scan_words = 32;
inline constexpr std::int64_t portable_group = 64;
inline constexpr std::int64_t warp_group = 256;
/// Each group folds the totals of the chunks before it, and many short chunks keep float sums accurate.
inline constexpr std::int64_t most_scan_chunks = 512;

/// Elements that a CPU thread's lanes prepare before it goes through them one by one.
inline constexpr std::int64_t serial_tile = 1024;
/// Vectors pack a tile so quickly that reads and writes overlap only if it is short.
inline constexpr std::int64_t packed_tile = 256;
inline constexpr std::int64_t serial_batch = 8;

/// Radix sort. A CPU thread gathers this many bytes of keys for each digit before it writes them.
inline constexpr std::int64_t radix_line_bytes = 128;
inline constexpr std::int64_t radix_batch = 4;
/// One thread sorts so few keys alone, and the buckets of so many still fit a cache.
inline constexpr std::int64_t longest_single_sort = 1 << 16;
inline constexpr std::int64_t longest_spread_sort = 1 << 27;
/// Each chunk leaves a partial line for each digit.
inline constexpr std::int64_t radix_chunks_for_each_thread = 2;
/// Words of keys, and of values, that an instance holds on a GPU.
inline constexpr std::int64_t radix_words = 24;
inline constexpr std::int64_t radix_pair_words = 20;
inline constexpr std::int64_t portable_radix_words = 12;
/// Larger values stay where they are while their positions are sorted.
inline constexpr std::int64_t largest_moved_value = 8;
inline constexpr std::size_t most_moved_leaves = 4;

/// Merge sort.
inline constexpr std::int64_t serial_merge_tile = 2048;
inline constexpr std::int64_t merge_group = 128;
inline constexpr std::int64_t merge_items = 8;

/// Histograms. A CPU thread keeps copies of so few bins, so that equal samples do not wait for each other.
inline constexpr std::int64_t few_bins = 2048;
inline constexpr std::int64_t bin_copies = 4;
/// On a GPU, as many groups count as its units hold at once.
inline constexpr std::int64_t tally_group = 512;
inline constexpr std::int64_t tally_groups_for_each_unit = 4;
inline constexpr std::int64_t tally_words = 16;
/// Shared counters that suffice unless there are more bins: a copy of 256 bins, and of none, for each lane.
inline constexpr std::int64_t tally_cells = 257 * std::int64_t{core::warp_size};

/// Elements for which each instance has its own room when it pushes in a loop, and the least that it takes at
/// a time from the common room.
inline constexpr std::int64_t own_pushes = 4;
inline constexpr std::int64_t push_block = 8;
/// The common room of a first attempt has four blocks for each instance, within these bounds.
inline constexpr std::int64_t least_push_bytes = 1 << 20;
inline constexpr std::int64_t most_push_bytes = 128 << 20;

} // namespace tuning

inline std::int64_t usable_shared_bytes(const core::Target& target) {
  return std::min<std::int64_t>(target.shared_bytes, 256 << 10) - tuning::spare_shared_bytes;
}

} // namespace rill::ordering
