#pragma once

#include <rill/runtime/staging.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace rill::runtime {

namespace detail {

inline constexpr std::size_t page_bytes = 4096;

/// Deals out the pieces of a transfer to the threads that share it.
class Pieces {
public:
  Pieces(const Transfer& whole, std::size_t piece_bytes) : whole_(whole), piece_bytes_(piece_bytes) {}

  /// Has no bytes once all are dealt.
  Transfer next() {
    const std::size_t start = std::min(dealt_.fetch_add(piece_bytes_), whole_.bytes);
    return {whole_.direction, whole_.memory, whole_.offset + start,
            std::min(piece_bytes_, whole_.bytes - start), whole_.host + start};
  }

private:
  Transfer whole_;
  std::size_t piece_bytes_;
  std::atomic<std::size_t> dealt_{0};
};

inline std::size_t threads_for(const Transfer& transfer) {
  static const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
  return std::clamp<std::size_t>(transfer.bytes / (large_transfer / 2), 1,
                                 std::min(cores, Staging::max_threads));
}

/// Runs work(0) here and the others on as many threads as the system grants.
template <class Work>
void share(std::size_t threads, const Work& work) {
  std::vector<std::thread> helpers;
  helpers.reserve(threads);
  try {
    for (std::size_t index = 1; index < threads; ++index) helpers.emplace_back(work, index);
  } catch (const std::system_error&) {
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
}

inline void copy_piece(const Transfer& piece, std::byte* block) {
  std::memcpy(piece.is_upload() ? block : piece.host, piece.is_upload() ? piece.host : block, piece.bytes);
}

/// Moves pieces through two blocks in turn until none is left. Nothing is in flight when it returns.
inline cl_int pump(cl_command_queue queue, Pieces& pieces, std::byte* blocks) {
  std::array<Transfer, 2> in_flight{};
  std::array<cl_event, 2> events{};
  cl_int status = CL_SUCCESS;
  const auto note = [&](cl_int result) { status = status == CL_SUCCESS ? result : status; };
  std::size_t side = 0;
  do {
    std::byte* const block = blocks + side * Staging::block_bytes;
    if (events[side] != nullptr) {
      note(clWaitForEvents(1, &events[side]));
      clReleaseEvent(std::exchange(events[side], nullptr));
      if (!in_flight[side].is_upload()) copy_piece(in_flight[side], block);
    }
    Transfer piece = in_flight[side] = pieces.next();
    if (piece.bytes != 0 && status == CL_SUCCESS) {
      if (piece.is_upload()) copy_piece(piece, block);
      piece.host = block;
      note(piece.enqueue(queue, false, &events[side]));
      clFlush(queue);
    }
    side = 1 - side;
  } while (events[0] != nullptr || events[1] != nullptr);
  return status;
}

} // namespace detail

RILL_DECL cl_int Transfer::enqueue(cl_command_queue queue, bool blocking, cl_event* event) const {
  const cl_bool blocks = blocking ? CL_TRUE : CL_FALSE;
  return is_upload() ? clEnqueueWriteBuffer(queue, memory, blocks, offset, bytes, host, 0, nullptr, event)
                     : clEnqueueReadBuffer(queue, memory, blocks, offset, bytes, host, 0, nullptr, event);
}

RILL_DECL void transfer_mapped(cl_command_queue queue, const Transfer& transfer) {
  cl_int status = CL_SUCCESS;
  std::byte* const mapped = static_cast<std::byte*>(clEnqueueMapBuffer(
      queue, transfer.memory, CL_TRUE, transfer.is_upload() ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ,
      transfer.offset, transfer.bytes, 0, nullptr, nullptr, &status));
  require(status, "map a buffer");
  const std::size_t threads = detail::threads_for(transfer);
  // Large pieces, because memcpy bypasses the cache only for those.
  detail::Pieces pieces(transfer, transfer.bytes / threads + 1);
  if (mapped != transfer.host)
    detail::share(threads, [&](std::size_t) {
      for (Transfer piece = pieces.next(); piece.bytes != 0; piece = pieces.next())
        detail::copy_piece(piece, mapped + (piece.offset - transfer.offset));
    });
  require(clEnqueueUnmapMemObject(queue, transfer.memory, mapped, 0, nullptr, nullptr), "unmap a buffer");
}

RILL_DECL void touch_pages(std::byte* host, std::size_t bytes) {
  advise_huge_pages(host, bytes);
  const Transfer whole{.bytes = bytes, .host = host};
  detail::Pieces pieces(whole, Staging::block_bytes);
  detail::share(detail::threads_for(whole), [&](std::size_t) {
    for (Transfer piece = pieces.next(); piece.bytes != 0; piece = pieces.next())
      for (std::size_t at = 0; at < piece.bytes; at += detail::page_bytes) piece.host[at] = {};
  });
}

RILL_DECL std::byte* Outbox::keep(cl_command_queue queue, const std::byte* host, std::size_t bytes) {
  constexpr std::size_t half_bytes = 4 * max_bytes;
  Half& half = halves_[0];
  if (half.bytes.size() + bytes > half_bytes) {
    half.sent = marker(queue);
    if (halves_[1].sent) wait_for(halves_[1].sent.get());
    std::swap(half, halves_[1]);
    half.bytes.clear();
  }
  half.bytes.reserve(half_bytes);
  return &*half.bytes.insert(half.bytes.end(), host, host + bytes);
}

RILL_DECL bool Staging::transfer(cl_context context, cl_command_queue queue, const Transfer& transfer) {
  const std::lock_guard lock(mutex_);
  std::size_t threads = 0;
  for (; threads < detail::threads_for(transfer); ++threads) {
    Lane& lane = lanes_[threads];
    if (lane.blocks != nullptr) continue;
    lane.memory.reset(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, 2 * block_bytes, nullptr, nullptr));
    if (!lane.memory) break;
    lane.blocks = static_cast<std::byte*>(clEnqueueMapBuffer(queue, lane.memory.get(), CL_TRUE,
                                                             CL_MAP_READ | CL_MAP_WRITE, 0, 2 * block_bytes,
                                                             0, nullptr, nullptr, nullptr));
    if (lane.blocks == nullptr) break;
  }
  if (threads == 0) return false;

  // At least four pieces a thread, so that copying and sending overlap in a transfer of middling size too.

  detail::Pieces pieces(
      transfer,
      std::min(block_bytes, (transfer.bytes / threads / 4 / detail::page_bytes + 1) * detail::page_bytes));
  std::array<cl_int, max_threads> results{};
  detail::share(threads, [&](std::size_t index) {
    results[index] = detail::pump(queue, pieces, lanes_[index].blocks);
  });
  for (const cl_int result : results) require(result, "transfer a buffer");
  return true;
}

RILL_DECL void Staging::release(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  for (Lane& lane : lanes_) {
    if (lane.blocks != nullptr)
      clEnqueueUnmapMemObject(queue, lane.memory.get(), lane.blocks, 0, nullptr, nullptr);
    lane = {};
  }
}

} // namespace rill::runtime
