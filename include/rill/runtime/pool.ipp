#pragma once

#include <rill/runtime/pool.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

namespace rill::runtime {

RILL_DECL std::uint64_t Allocation::next_serial() {
  static std::atomic<std::uint64_t> made{0};
  return ++made;
}

RILL_DECL std::int64_t Pool::capacity_for(std::int64_t bytes) {
  constexpr std::int64_t least_step = 256;
  constexpr std::int64_t greatest_step = std::int64_t{32} << 20;
  const std::int64_t power = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(bytes)));
  const std::int64_t step = std::clamp(power / 8, least_step, greatest_step);
  return std::max(step, (bytes + step - 1) / step * step);
}

RILL_DECL void Pool::grow(std::int64_t bytes) {
  constexpr std::int64_t least_limit = std::int64_t{64} << 20;
  usage_.in_use += bytes;
  usage_.limit = std::min(device_bytes_ / 4, std::max({usage_.limit, least_limit, 2 * usage_.in_use}));
}

RILL_DECL std::optional<Allocation> Pool::take(std::int64_t capacity) {
  const std::lock_guard lock(mutex_);
  // The newest is the likeliest to be in a cache still.
  for (std::size_t i = idle_.size(); i-- > 0;) {
    if (idle_[i].capacity < capacity || idle_[i].capacity > capacity + capacity / 4) continue;
    Allocation taken = std::move(idle_[i]);
    idle_.erase(idle_.begin() + static_cast<std::ptrdiff_t>(i));
    usage_.idle -= taken.capacity;
    grow(taken.capacity);
    return taken;
  }
  return std::nullopt;
}

RILL_DECL void Pool::give_back(Allocation allocation) {
  const std::lock_guard lock(mutex_);
  usage_.in_use -= allocation.capacity;
  if (allocation.capacity > usage_.limit) {
    usage_.released += allocation.capacity;
    return;
  }
  usage_.idle += allocation.capacity;
  idle_.push_back(std::move(allocation));
  while (usage_.idle > usage_.limit || idle_.size() > max_idle_count) {
    usage_.idle -= idle_.front().capacity;
    usage_.released += idle_.front().capacity;
    idle_.erase(idle_.begin());
  }
}

RILL_DECL void Pool::add_in_use(std::int64_t bytes) {
  const std::lock_guard lock(mutex_);
  grow(bytes);
}

RILL_DECL void Pool::release_idle() {
  const std::lock_guard lock(mutex_);
  idle_.clear();
  usage_.released += std::exchange(usage_.idle, 0);
}

RILL_DECL Pool::Usage Pool::usage() {
  const std::lock_guard lock(mutex_);
  return usage_;
}

RILL_DECL void Pool::forget_released() {
  const std::lock_guard lock(mutex_);
  usage_.released = 0;
}

RILL_DECL Block::~Block() {
  if (pool != nullptr && !is_forked.load(std::memory_order_relaxed)) pool->give_back(std::move(allocation));
}

} // namespace rill::runtime
