#pragma once

#include <rill/runtime/crew.hpp>
#include <rill/runtime/relay.hpp>
#include <rill/runtime/staging.hpp>

#include <cstring>
#include <utility>

namespace rill::runtime {

namespace detail {

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t large_slice_bytes = std::size_t{2} << 20;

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
  std::byte* const to = transfer.is_upload() ? mapped : transfer.host;
  const std::byte* const from = transfer.is_upload() ? transfer.host : mapped;
  if (to != from)
    Errand(transfer.bytes, detail::large_slice_bytes,
           [=](std::size_t at, std::size_t length) { stream_bytes(to + at, from + at, length); });
  require(clEnqueueUnmapMemObject(queue, transfer.memory, mapped, 0, nullptr, nullptr), "unmap a buffer");
}

RILL_DECL void touch_pages(std::byte* host, std::size_t bytes) {
  refuse_if_forked();
  advise_huge_pages(host, bytes);
  Errand(bytes, detail::large_slice_bytes, [host](std::size_t start, std::size_t length) {
    for (std::size_t at = start; at < start + length; at += detail::page_bytes) host[at] = {};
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

RILL_DECL std::byte* Pinned::map(cl_context context, cl_command_queue queue, std::size_t bytes) {
  if (host_ != nullptr) return host_;
  memory_.reset(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr));
  if (memory_)
    host_ = static_cast<std::byte*>(clEnqueueMapBuffer(
        queue, memory_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, nullptr));
  return host_;
}

RILL_DECL void Pinned::release(cl_command_queue queue) {
  if (host_ != nullptr)
    clEnqueueUnmapMemObject(queue, memory_.get(), std::exchange(host_, nullptr), 0, nullptr, nullptr);
  memory_.reset();
}

RILL_DECL bool Staging::transfer(cl_context context, cl_command_queue queue, const Transfer& transfer) {
  if (transfer.bytes >= large_transfer) {
    const std::lock_guard lock(mutex_);
    std::byte* const ring = ring_.map(context, queue, blocks * block_bytes);
    if (ring != nullptr) require(Relay(queue, transfer, ring).run(), "transfer a buffer");
    return ring != nullptr;
  }
  // This is quicker than a blocking read into ordinary memory.
  if (transfer.is_upload() || transfer.bytes > tray_bytes) return false;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  Transfer staged = transfer;
  staged.host = lock ? tray_.map(context, queue, tray_bytes) : nullptr;
  if (staged.host == nullptr) return false;
  require(staged.enqueue(queue, false, nullptr), "transfer a buffer");
  require(clFinish(queue), "finish the queued work");
  std::memcpy(transfer.host, staged.host, transfer.bytes);
  return true;
}

RILL_DECL void Staging::release(cl_command_queue queue) {
  const std::lock_guard lock(mutex_);
  ring_.release(queue);
  tray_.release(queue);
}

} // namespace rill::runtime
