#pragma once

#include <rill/runtime/stats.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace rill::runtime {

RILL_DECL Storage::Storage(std::shared_ptr<Queue> queue, std::int64_t bytes)
    : queue_(std::move(queue)), bytes_(bytes), block_(queue_->allocate(queue_->lock(), bytes)),
      needs_zeros_(bytes != 0) {}

RILL_DECL Storage::Storage(std::shared_ptr<Queue> queue, std::int64_t bytes, std::shared_ptr<Block> block)
    : queue_(std::move(queue)), bytes_(bytes), block_(std::move(block)) {}

RILL_DECL void Storage::refuse_while_mapped() {
  throw DeviceError(
      "the buffer is mapped to the host; let the Mapped object end before using the buffer again");
}

RILL_DECL void Storage::enqueue_fill(const Queue::Lock& lock, const Block& block, ByteRange range,
                                     std::span<const std::byte> pattern) {
  const auto fill_part = [&](ByteRange part, std::span<const std::byte> repeated) {
    // NVIDIA's fill counts bytes in 32 bits, and past that ruins the context. So it gets sub-buffers.
    constexpr std::int64_t reach = std::int64_t{1} << 30;
    for (std::int64_t begin = part.begin, end = 0; begin < part.end; begin = end) {
      const std::int64_t origin = begin / reach * reach;
      end = std::min(part.end, origin + reach);
      const cl_buffer_region region{static_cast<std::size_t>(origin), static_cast<std::size_t>(end - origin)};
      const Handle<cl_mem> window =
          origin == 0 ? nullptr
                      : create("fill a large buffer", clCreateSubBuffer, block.memory(), cl_mem_flags{0},
                               cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region);
      queue_->enqueue(lock, {"fill", end - begin}, [&](cl_event* event) {
        return clEnqueueFillBuffer(queue_->handle(), window ? window.get() : block.memory(), repeated.data(),
                                   repeated.size(), static_cast<std::size_t>(begin - origin),
                                   static_cast<std::size_t>(end - begin), 0, nullptr, event);
      });
    }
  };
  // Drivers store one pattern at a time, except that those for CPUs have memset for single bytes.
  constexpr std::int64_t wide = 16;
  const bool is_cpu = queue_->traits().is_cpu;
  const std::int64_t worth_three_commands = is_cpu ? 64 << 10 : 16 << 20;
  if (is_cpu && std::ranges::count(pattern, pattern[0]) == std::ssize(pattern)) {
    fill_part(range, pattern.first(1));
  } else if (std::ssize(pattern) < wide &&
             ((range.begin | range.end) % wide == 0 || range.size() >= worth_three_commands)) {
    std::array<std::byte, wide> widened{};
    for (std::size_t i = 0; i < widened.size(); ++i) widened[i] = pattern[i % pattern.size()];
    const ByteRange middle{(range.begin + wide - 1) / wide * wide, range.end / wide * wide};
    fill_part({range.begin, middle.begin}, pattern);
    fill_part(middle, widened);
    fill_part({middle.end, range.end}, pattern);
  } else {
    fill_part(range, pattern);
  }
  count(&Stats::fills);
}

RILL_DECL void Storage::enqueue_copy(const Queue::Lock& lock, const Block& source, ByteRange from,
                                     const Block& target, std::int64_t to) {
  queue_->enqueue(lock, {"copy", 2 * from.size()}, [&](cl_event* event) {
    return clEnqueueCopyBuffer(queue_->handle(), source.memory(), target.memory(),
                               static_cast<std::size_t>(from.begin), static_cast<std::size_t>(to),
                               static_cast<std::size_t>(from.size()), 0, nullptr, event);
  });
  count(&Stats::copies);
}

RILL_DECL const std::shared_ptr<Block>& Storage::for_reading(const Queue::Lock& lock) {
  if (writing_maps_.load(std::memory_order_relaxed) != 0) refuse_while_mapped();
  if (needs_zeros_) {
    // A pooled block has room for the last whole pattern.
    constexpr std::array<std::byte, 16> zeros{};
    enqueue_fill(lock, *block_, {0, (bytes_ + 15) / 16 * 16}, zeros);
    needs_zeros_ = false;
  }
  return block_;
}

RILL_DECL const std::shared_ptr<Block>& Storage::for_writing(const Queue::Lock& lock, ByteRange range,
                                                             bool replaces) {
  if (reading_maps_.load(std::memory_order_relaxed) + writing_maps_.load(std::memory_order_relaxed) != 0)
    refuse_while_mapped();
  const bool keeps_nothing = replaces && range == whole();
  replacement_.reset();
  if (!keeps_nothing) for_reading(lock);
  if (snapshots_.empty()) return block_;
  std::erase_if(snapshots_, [](const Snapshot& snapshot) { return snapshot.storage.expired(); });
  const auto is_hit = [&](const Snapshot& snapshot) {
    return snapshot.range.begin < range.end && range.begin < snapshot.range.end;
  };
  if (std::ranges::none_of(snapshots_, is_hit)) return block_;
  if (keeps_nothing) return replacement_ = queue_->allocate(lock, bytes_);
  relocate(lock, whole());
  return block_;
}

RILL_DECL void Storage::relocate(const Queue::Lock& lock, ByteRange range) {
  std::shared_ptr<Block> fresh = queue_->allocate(lock, bytes_);
  enqueue_copy(lock, *for_reading(lock), range, *fresh, range.begin);
  block_ = std::move(fresh);
  snapshots_.clear();
}

RILL_DECL void Storage::written(const Queue::Lock& /*lock*/, ByteRange range, bool replaces,
                                const Suspects& suspects) {
  needs_zeros_ = false;
  ++version_;
  if (replacement_) {
    block_ = std::move(replacement_);
    snapshots_.clear();
  }
  if (replaces && range == whole()) suspects_.clear();
  if (!suspects.empty()) suspects_.add(suspects);
}

RILL_DECL std::shared_ptr<Storage> Storage::snapshot(ByteRange range) {
  const Queue::Lock lock = queue_->lock();
  if (pins_ != 0) return nullptr;
  if (!snapshots_.empty() && snapshots_.back().range == range)
    if (std::shared_ptr<Storage> same = snapshots_.back().storage.lock()) return same;
  std::shared_ptr<Storage> made = std::make_shared<Storage>(queue_, bytes_, for_reading(lock));
  made->suspects_ = suspects_;
  if (snapshots_.size() == snapshots_.capacity())
    std::erase_if(snapshots_, [](const Snapshot& snapshot) { return snapshot.storage.expired(); });
  snapshots_.push_back({made, range});
  return made;
}

RILL_DECL bool Storage::try_take(Storage& other) {
  const Queue::Lock lock = queue_->lock();
  if (pins_ != 0 || reading_maps_ != 0) return false;
  block_.swap(other.block_);
  snapshots_.swap(other.snapshots_);
  std::swap(needs_zeros_, other.needs_zeros_);
  std::swap(suspects_, other.suspects_);
  return true;
}

RILL_DECL const std::shared_ptr<Block>& Storage::pin(const Queue::Lock& lock, bool replaces_all) {
  for_writing(lock, whole(), replaces_all);
  written(lock, whole(), replaces_all, {});
  ++pins_;
  return block_;
}

RILL_DECL void Storage::upload(ByteRange range, const std::byte* host) {
  if (range.size() == 0) return;
  Queue::Lock lock = queue_->lock();
  // The transfer runs without the lock, while other threads may write other parts.
  const std::shared_ptr<Block> block = pin(lock, range == whole());
  const std::unique_ptr<Storage, void (*)(Storage*)> pinned(this, [](Storage* self) { self->unpin(); });
  queue_->transfer(lock, make_transfer(Transfer::Direction::Upload, *block, range, host));
}

RILL_DECL void Storage::download(ByteRange range, std::byte* host) {
  if (range.size() == 0) return queue_->finish();
  Queue::Lock lock = queue_->lock();
  const std::shared_ptr<Block> block = for_reading(lock);
  const Suspects suspects = queue_->request_faults(lock, suspects_);
  queue_->transfer(lock, make_transfer(Transfer::Direction::Download, *block, range, host));
  queue_->report_faults(suspects);
}

RILL_DECL void Storage::peek(ByteRange range, std::byte* host) {
  Queue::Lock lock = queue_->lock();
  const std::shared_ptr<Block> block = for_reading(lock);
  queue_->transfer(lock, make_transfer(Transfer::Direction::Download, *block, range, host));
}

RILL_DECL void Storage::fill(ByteRange range, std::span<const std::byte> pattern) {
  const Queue::Lock lock = queue_->lock();
  enqueue_fill(lock, *for_writing(lock, range, true), range, pattern);
  written(lock, range, true, {});
}

RILL_DECL void Storage::copy_from(Storage& source, ByteRange from, std::int64_t to) {
  if (source.queue_ != queue_) return copy_through_host(source, from, to);
  const ByteRange range{to, to + from.size()};
  const Queue::Lock lock = queue_->lock();
  const Block& target = *for_writing(lock, range, true);
  enqueue_copy(lock, *source.for_reading(lock), from, target, to);
  written(lock, range, true, &source == this ? Suspects() : source.suspects_);
}

RILL_DECL void Storage::copy_through_host(Storage& source, ByteRange from, std::int64_t to) {
  constexpr std::int64_t piece_bytes = std::int64_t{64} << 20;
  std::vector<std::byte> piece(static_cast<std::size_t>(std::min(piece_bytes, from.size())));
  for (std::int64_t done = 0; done < from.size(); done += piece_bytes) {
    const std::int64_t end = std::min(done + piece_bytes, from.size());
    source.download({from.begin + done, from.begin + end}, piece.data());
    upload({to + done, to + end}, piece.data());
  }
  count(&Stats::copies);
}

} // namespace rill::runtime
