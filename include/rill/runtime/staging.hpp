#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/opencl.hpp>
#include <rill/runtime/timeline.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

namespace rill::runtime {

/// One move of bytes between the host and an allocation.
struct Transfer {
  enum class Direction : bool { Upload, Download };

  Direction direction = Direction::Upload;
  cl_mem memory = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  /// Only read by an upload.
  std::byte* host = nullptr;

  [[nodiscard]] bool is_upload() const { return direction == Direction::Upload; }
  [[nodiscard]] Activity activity() const {
    return {is_upload() ? "upload" : "download", static_cast<std::int64_t>(bytes)};
  }
  /// Hands the whole transfer to the driver.
  RILL_DECL cl_int enqueue(cl_command_queue queue, bool blocking, cl_event* event) const;
};

/// One thread cannot fill a bus or the memory channels, so transfers from these sizes on use several.
inline constexpr std::size_t large_transfer = std::size_t{4} << 20;
inline constexpr std::size_t large_cpu_transfer = std::size_t{16} << 20;

/// For a device that uses the host's memory: maps the allocation and copies with several threads.
RILL_DECL void transfer_mapped(cl_command_queue queue, const Transfer& transfer);

/// Takes the page faults of fresh host memory early, in huge pages and on several threads.
RILL_DECL void touch_pages(std::byte* host, std::size_t bytes);

/// Holds the bytes of small uploads until they are sent, so that their callers need not wait for the queue.
class Outbox {
public:
  static constexpr std::size_t max_bytes = std::size_t{64} << 10;

  /// A copy of the bytes that lasts until the next command on `queue` has run.
  RILL_DECL std::byte* keep(cl_command_queue queue, const std::byte* host, std::size_t bytes);

private:
  struct Half {
    std::vector<std::byte> bytes;
    /// Completes when the half may be filled again.
    Handle<cl_event> sent;
  };

  std::array<Half, 2> halves_;
};

/// Host memory that a device reads and writes directly.
class Pinned {
public:
  /// Allocates at the first call. Null if the driver has none to give.
  RILL_DECL std::byte* map(cl_context context, cl_command_queue queue, std::size_t bytes);
  RILL_DECL void release(cl_command_queue queue);

private:
  Handle<cl_mem> memory_;
  std::byte* host_ = nullptr;
};

/// Takes transfers to a device that has memory of its own through pinned memory.
class Staging {
public:
  static constexpr std::size_t block_bytes = std::size_t{4} << 20;
  static constexpr std::size_t blocks = 8;
  static constexpr std::size_t tray_bytes = std::size_t{16} << 10;

  /// False, with nothing moved, if the transfer is better left to the driver.
  RILL_DECL bool transfer(cl_context context, cl_command_queue queue, const Transfer& transfer);
  RILL_DECL void release(cl_command_queue queue);

private:
  std::mutex mutex_;
  /// For large transfers, and for small downloads.
  Pinned ring_;
  Pinned tray_;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/staging.ipp>
#endif
