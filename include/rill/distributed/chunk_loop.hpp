#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/elements.hpp>
#include <rill/runtime/device.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace rill {

struct Chunking {
  /// The most bytes of the host's data that are on the device at once.
  std::int64_t budget = std::int64_t{256} << 20;
  /// Called on the caller's thread after each chunk, with the rows that are done and all the rows. It may
  /// throw to stop.
  std::function<void(std::int64_t done, std::int64_t total)> progress{};
};

namespace distributed {

/// Host elements in row-major order.
struct HostData {
  std::byte* first = nullptr;
  core::Extents extents{};
  launch::ElementType type{};
  /// They lie in a FileMapping.
  bool is_file = false;
  bool is_read = true;
  bool is_written = false;

  [[nodiscard]] std::int64_t bytes() const { return extents.count() * type.size; }
};

/// Takes host data through the default device, a run of rows at a time.
///
/// A CPU device works in the host's memory. Any other has several lanes, each a queue with its own buffers
/// and a thread for its transfers, so that one chunk is uploaded while another is computed and a third comes
/// back.
class ChunkLoop {
public:
  /// Queues the work on one chunk, which has elements for each `add`.
  using Start = std::function<void(std::size_t lane, Interval rows, std::span<const launch::Elements> chunk)>;

  RILL_DECL ChunkLoop();

  [[nodiscard]] const std::vector<Device>& lanes() const { return lanes_; }
  /// Gives the data's place in a chunk. Throws ShapeError for an overlap that would change the result.
  RILL_DECL std::size_t add(const HostData& data);
  /// All the data has `rows` rows. `done` is called for each chunk in order, before its lane starts another.
  RILL_DECL void run(const Chunking& chunking, std::int64_t rows, const Start& start,
                     const std::function<void()>& done) const;

private:
  struct Run;

  std::vector<Device> lanes_;
  std::vector<HostData> data_;
};

} // namespace distributed
} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/distributed/chunk_loop.ipp>
#endif
