#pragma once

#include <rill/core/error.hpp>
#include <rill/distributed/chunk_loop.hpp>
#include <rill/distributed/cluster.hpp>
#include <rill/distributed/mapped_file.hpp>
#include <rill/distributed/worker.hpp>
#include <rill/runtime/host_access.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

namespace rill::distributed {

namespace detail {

inline constexpr std::size_t chunk_lanes = 3;
/// Larger chunks gain nothing, and leave the first upload and the last download uncovered for longer.
inline constexpr std::int64_t largest_copied_chunk = std::int64_t{128} << 20;

/// A queue's pinned blocks take long to make, so the lanes of the latest device are kept.
inline std::vector<Device> lanes_of(const Device& device) {
  static std::mutex mutex;
  static std::vector<Device>& kept = *new std::vector<Device>();
  const std::lock_guard lock(mutex);
  if (!kept.empty() && kept[0].queue()->context() != device.queue()->context()) kept.clear();
  while (kept.size() < chunk_lanes) kept.push_back(device.new_queue());
  return kept;
}

} // namespace detail

struct ChunkLoop::Run {
  const std::vector<Device>& lanes;
  const std::vector<HostData>& data;
  const Chunking& chunking;
  std::int64_t rows;
  const Start& start;
  const std::function<void()>& done;
  std::int64_t chunk_rows = choose_rows();
  std::int64_t chunks = (rows - 1) / chunk_rows + 1;

  [[nodiscard]] std::int64_t choose_rows() const {
    std::int64_t row_bytes = 0;
    for (const HostData& each : data) row_bytes += each.bytes() / rows;
    const std::int64_t copies = static_cast<std::int64_t>(lanes.size());
    if (chunking.budget / copies < std::max<std::int64_t>(row_bytes, 1))
      throw ShapeError("a budget of " + std::to_string(chunking.budget) + " bytes is too small for rows of " +
                       std::to_string(row_bytes) + "; raise it to " +
                       std::to_string(std::max<std::int64_t>(row_bytes, 1) * copies) +
                       " or more, or give the data a shape with shorter rows");
    const std::int64_t bytes =
        std::min(chunking.budget / copies,
                 copies == 1 ? lanes[0].max_buffer_bytes() / 2 : detail::largest_copied_chunk);
    const std::int64_t most = row_bytes == 0 ? rows : std::max<std::int64_t>(bytes / row_bytes, 1);
    // Round chunks keep vectors aligned.
    constexpr std::int64_t round = 64;
    return most >= rows ? rows : most >= 16 * round ? most / round * round : most;
  }

  [[nodiscard]] Interval rows_of(std::int64_t chunk) const {
    return {std::min(chunk * chunk_rows, rows), std::min((chunk + 1) * chunk_rows, rows)};
  }
  [[nodiscard]] std::span<std::byte> bytes_of(const HostData& each, std::int64_t chunk) const {
    const std::int64_t row_bytes = each.bytes() / rows;
    return {each.first + rows_of(chunk).begin * row_bytes,
            static_cast<std::size_t>(rows_of(chunk).size() * row_bytes)};
  }
  [[nodiscard]] core::Extents extents_of(const HostData& each, std::int64_t chunk) const {
    core::Extents extents = each.extents;
    extents.of[0] = rows_of(chunk).size();
    return extents;
  }

  void advise(std::int64_t chunk, bool is_needed) const {
    for (const HostData& each : data)
      if (const std::span<std::byte> bytes = bytes_of(each, chunk);
          each.is_file && (each.is_read || !is_needed))
        FileMapping::advise(bytes.data(), bytes.size(), is_needed);
  }
  void retire(std::int64_t chunk) const {
    done();
    advise(chunk, false);
    if (chunking.progress) chunking.progress(rows_of(chunk).end, rows);
  }

  void in_place() const {
    for (std::int64_t chunk = 0; chunk < chunks; ++chunk) {
      std::deque<runtime::HostAlias> aliases;
      std::vector<launch::Elements> elements;
      for (const HostData& each : data) {
        const std::span<std::byte> bytes = bytes_of(each, chunk);
        if (bytes.empty()) {
          elements.emplace_back(lanes[0], extents_of(each, chunk), each.type);
          continue;
        }
        const runtime::HostAlias& alias =
            aliases.emplace_back(lanes[0].queue(), bytes.data(), std::ssize(bytes), each.is_written);
        elements.emplace_back(
            alias.storage(),
            launch::contiguous_layout(extents_of(each, chunk), each.type.size, alias.range().begin),
            each.type);
      }
      start(0, rows_of(chunk), elements);
      advise(chunk + 1, true);
      lanes[0].finish();
      elements.clear();
      aliases.clear();
      retire(chunk);
    }
  }

  /// Makes a lane's buffers fit the chunk, and fills those that are read.
  void upload(std::size_t lane, std::int64_t chunk, std::vector<launch::Elements>& elements) const {
    if (chunk >= chunks) return;
    advise(chunk + 1, true);
    for (std::size_t i = 0; i < data.size(); ++i) {
      const HostData& each = data[i];
      if (i == elements.size()) elements.emplace_back(lanes[lane], extents_of(each, chunk), each.type);
      elements[i] = {elements[i].storage(),
                     launch::contiguous_layout(extents_of(each, chunk), each.type.size), each.type};
      if (each.is_read)
        elements[i].upload(bytes_of(each, chunk).data(), static_cast<std::size_t>(elements[i].count()));
    }
  }

  void through_lanes() const {
    constexpr std::int64_t count = detail::chunk_lanes;
    std::array<std::vector<launch::Elements>, count> elements;
    std::array<Worker, count> workers;
    for (std::int64_t chunk = -count; chunk < chunks + count; ++chunk) {
      const std::size_t lane = static_cast<std::size_t>((chunk + count) % count);
      workers[lane].wait();
      if (chunk >= count) retire(chunk - count);
      if (chunk >= chunks) continue;
      if (chunk >= 0) start(lane, rows_of(chunk), elements[lane]);
      workers[lane].start([this, lane, chunk, &own = elements[lane]] {
        for (std::size_t i = 0; i < own.size(); ++i)
          if (data[i].is_written)
            own[i].download(bytes_of(data[i], chunk).data(), static_cast<std::size_t>(own[i].count()));
        upload(lane, chunk + count, own);
      });
    }
    for (const Device& lane : lanes) lane.finish();
  }
};

RILL_DECL ChunkLoop::ChunkLoop() {
  // The GPU plan takes a GPU's way on any device, so that it can be tested on any.
  const Device device = default_device();
  lanes_ = device.is_cpu() && device.plan() != Plan::Gpu ? std::vector{device} : detail::lanes_of(device);
}

RILL_DECL std::size_t ChunkLoop::add(const HostData& data) {
  std::size_t place = data_.size();
  for (std::size_t other = 0; other < data_.size(); ++other) {
    const HostData& known = data_[other];
    const bool is_same =
        known.first == data.first && known.extents == data.extents && known.type == data.type;
    const bool overlaps = std::less()(known.first, data.first + data.bytes()) &&
                          std::less()(data.first, known.first + known.bytes());
    if (overlaps && (is_same ? known.is_written && data.is_written : known.is_written || data.is_written))
      throw ShapeError(
          "two host ranges overlap, and one of them is written; pass the very same range to read and to "
          "write it, or ranges with no element in common");
    if (is_same) place = other;
  }
  if (place == data_.size()) data_.push_back(data);
  data_[place].is_read = data_[place].is_read || data.is_read;
  data_[place].is_written = data_[place].is_written || data.is_written;
  return place;
}

RILL_DECL void ChunkLoop::run(const Chunking& chunking, std::int64_t rows, const Start& start,
                              const std::function<void()>& done) const {
  if (rows == 0) return;
  const Run run{lanes_, data_, chunking, rows, start, done};
  try {
    lanes_.size() == 1 ? run.in_place() : run.through_lanes();
  } catch (...) {
    // Faults of the other chunks in flight belong to this call, and must not reach a later one.
    if (lanes_.size() > 1)
      for (const Device& lane : lanes_) Attempt()([&] { lane.finish(); });
    throw;
  }
}

} // namespace rill::distributed
