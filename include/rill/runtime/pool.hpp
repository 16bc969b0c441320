#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/opencl.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

namespace rill::runtime {

/// One allocation of the driver's.
struct Allocation {
  Handle<cl_mem> memory;
  std::int64_t capacity = 0;
  /// Unlike a handle, never used again for another allocation.
  std::uint64_t serial = next_serial();

  RILL_DECL static std::uint64_t next_serial();
};

/// The idle allocations of one queue. The queue runs in order, so one can be reused while earlier commands on
/// it are still pending. Safe to use from many threads.
class Pool {
public:
  static constexpr std::size_t max_idle_count = 1024;

  explicit Pool(std::int64_t device_bytes) : device_bytes_(device_bytes) {}

  /// Rounds up by at most an eighth, so that requests of nearly one size share allocations.
  RILL_DECL static std::int64_t capacity_for(std::int64_t bytes);

  RILL_DECL std::optional<Allocation> take(std::int64_t capacity);
  RILL_DECL void give_back(Allocation allocation);
  /// Counts allocations that come into use, or leave it, without passing through the pool.
  RILL_DECL void add_in_use(std::int64_t bytes);
  RILL_DECL void release_idle();

  struct Usage {
    std::int64_t in_use = 0;
    std::int64_t idle = 0;
    /// The most that may be idle: twice the peak in use, within 64 MiB and a quarter of the device.
    std::int64_t limit = 0;
    /// Released since `forget_released`. The driver holds these until their commands have run.
    std::int64_t released = 0;
  };
  RILL_DECL Usage usage();
  RILL_DECL void forget_released();

private:
  RILL_DECL void grow(std::int64_t bytes);

  std::mutex mutex_;
  std::int64_t device_bytes_;
  Usage usage_;
  /// Oldest first.
  std::vector<Allocation> idle_;
};

/// An allocation in use. It returns to its pool, if it has one, when it is destroyed.
struct Block {
  Block(Allocation taken, Pool* owner) : allocation(std::move(taken)), pool(owner) {}
  RILL_DECL ~Block();
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  Block(Block&&) = delete;
  Block& operator=(Block&&) = delete;

  [[nodiscard]] cl_mem memory() const { return allocation.memory.get(); }

  Allocation allocation;
  Pool* pool;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/pool.ipp>
#endif
