#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>

namespace rill {

/// What the process has done so far, on all devices and threads.
struct Stats {
  /// Programs built from source.
  std::int64_t compiles = 0;
  /// Programs taken from the cache on disk.
  std::int64_t cache_loads = 0;
  /// Kernels queued, not counting those behind `fill` and `copy`.
  std::int64_t launches = 0;
  /// Copies from one buffer to another, asked for or made by Rill.
  std::int64_t copies = 0;
  /// Fills, asked for or made to zero a new buffer.
  std::int64_t fills = 0;
  std::int64_t uploads = 0;
  std::int64_t downloads = 0;
  /// Blocks that came from the driver and not from the pool.
  std::int64_t allocations = 0;
};

namespace runtime {

inline Stats counters;

inline void count(std::int64_t Stats::*counter) {
  std::atomic_ref(counters.*counter).fetch_add(1, std::memory_order_relaxed);
}

} // namespace runtime

inline Stats stats() {
  Stats result;
  for (std::int64_t Stats::*counter :
       {&Stats::compiles, &Stats::cache_loads, &Stats::launches, &Stats::copies, &Stats::fills,
        &Stats::uploads, &Stats::downloads, &Stats::allocations})
    result.*counter = std::atomic_ref(runtime::counters.*counter).load(std::memory_order_relaxed);
  return result;
}

} // namespace rill
