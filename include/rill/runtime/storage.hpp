#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/queue.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rill::runtime {

/// The bytes from `begin` up to `end` of a storage.
struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - begin; }
  friend bool operator==(const ByteRange&, const ByteRange&) = default;
};

inline Transfer make_transfer(Transfer::Direction direction, const Block& block, ByteRange range,
                              const std::byte* host) {
  return {direction, block.memory(), static_cast<std::size_t>(range.begin),
          static_cast<std::size_t>(range.size()), const_cast<std::byte*>(host)};
}

/// The memory that a buffer and its views share. It is zeroed only if something could see that it was not,
/// and moves to another block when a write would disturb a snapshot.
class Storage {
public:
  RILL_DECL Storage(std::shared_ptr<Queue> queue, std::int64_t bytes);
  /// On a block that already holds the contents.
  RILL_DECL Storage(std::shared_ptr<Queue> queue, std::int64_t bytes, std::shared_ptr<Block> block);

  [[nodiscard]] Queue& queue() const { return *queue_; }
  [[nodiscard]] ByteRange whole() const { return {0, bytes_}; }

  /// The block, ready for a command that reads it.
  RILL_DECL const std::shared_ptr<Block>& for_reading(const Queue::Lock& lock);
  /// The block, ready for a command that writes within `range`. With `replaces` the command writes all of the
  /// range and reads none. Call `written` once it is queued.
  RILL_DECL const std::shared_ptr<Block>& for_writing(const Queue::Lock& lock, ByteRange range,
                                                      bool replaces);
  /// Notes that a command with these suspects has been queued.
  RILL_DECL void written(const Queue::Lock& lock, ByteRange range, bool replaces, const Suspects& suspects);
  [[nodiscard]] const Suspects& suspects(const Queue::Lock& /*lock*/) const { return suspects_; }

  /// A storage, only to be read, in which `range` keeps its present contents. It costs nothing until this one
  /// is written there. Null if this one is pinned.
  RILL_DECL std::shared_ptr<Storage> snapshot(ByteRange range);
  /// Takes over the contents of `other`, of the same size, without a copy. False if this one is pinned.
  RILL_DECL bool try_take(Storage& other);

  /// Keeps the storage on its block, with no snapshot, for someone who writes there without telling it.
  RILL_DECL const std::shared_ptr<Block>& pin(const Queue::Lock& lock, bool replaces_all = false);
  void unpin() { --pins_; }
  /// Continues in a block from the pool, with a copy of `range`.
  RILL_DECL void relocate(const Queue::Lock& lock, ByteRange range);
  /// Counts the host's mappings. A command that would conflict with one throws DeviceError.
  void add_mapping(bool is_writable, int count) { (is_writable ? writing_maps_ : reading_maps_) += count; }
  /// Changes with every write.
  [[nodiscard]] std::uint64_t version(const Queue::Lock& /*lock*/) const { return version_; }

  RILL_DECL void upload(ByteRange range, const std::byte* host);
  /// Throws KernelFault, after moving the bytes, if a fault touched them or concerns this thread.
  RILL_DECL void download(ByteRange range, std::byte* host);
  /// The same, but leaves any fault for a later call to report.
  RILL_DECL void peek(ByteRange range, std::byte* host);
  /// Forgets all but the first bytes. Nothing else may refer to the rest.
  void truncate(std::int64_t bytes) { bytes_ = bytes; }
  /// The pattern's size is a power of two up to 128 that divides both ends of the range.
  RILL_DECL void fill(ByteRange range, std::span<const std::byte> pattern);
  /// The source may be on any queue. On one storage, the ranges must not overlap.
  RILL_DECL void copy_from(Storage& source, ByteRange from, std::int64_t to);

private:
  [[noreturn]] RILL_DECL static void refuse_while_mapped();
  RILL_DECL void enqueue_fill(const Queue::Lock& lock, const Block& block, ByteRange range,
                              std::span<const std::byte> pattern);
  RILL_DECL void enqueue_copy(const Queue::Lock& lock, const Block& source, ByteRange from,
                              const Block& target, std::int64_t to);
  RILL_DECL void copy_through_host(Storage& source, ByteRange from, std::int64_t to);

  struct Snapshot {
    std::weak_ptr<Storage> storage;
    ByteRange range;
  };

  /// Before the block, which returns to this queue's pool.
  std::shared_ptr<Queue> queue_;
  std::int64_t bytes_;
  std::shared_ptr<Block> block_;
  /// Takes the block's place once the command that fills it is queued, so that a failure loses nothing.
  std::shared_ptr<Block> replacement_;
  bool needs_zeros_ = false;
  std::atomic<int> pins_{0};
  std::atomic<int> reading_maps_{0};
  std::atomic<int> writing_maps_{0};
  std::uint64_t version_ = 0;
  /// Those that share the block.
  std::vector<Snapshot> snapshots_;
  Suspects suspects_;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/storage.ipp>
#endif
