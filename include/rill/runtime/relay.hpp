#pragma once

// Moves one transfer through a ring of pinned blocks, a piece in each. The crew copies, and only the calling
// thread talks to the driver, which is slow when many do.

#include <rill/runtime/crew.hpp>
#include <rill/runtime/staging.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rill::runtime {

/// A copy that goes past the cache, which memcpy does only for blocks larger than the cache.
inline void stream_bytes(std::byte* to, const std::byte* from, std::size_t bytes) {
  std::size_t at = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  constexpr std::size_t lookahead = 4096;
  at = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  std::memcpy(to, from, at);
  for (; at + line <= bytes; at += line) {
    __builtin_prefetch(from + std::min(at + lookahead, bytes), 0, 2);
    for (std::size_t k = at; k < at + line; k += sizeof(__m128i))
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + k),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + k)));
  }
  _mm_sfence();
#endif
  std::memcpy(to + at, from + at, bytes - at);
}

class Relay {
public:
  Relay(cl_command_queue queue, const Transfer& whole, std::byte* ring)
      : queue_(queue), whole_(whole), ring_(ring),
        piece_bytes_(std::clamp(whole.bytes / Staging::blocks / slice_bytes * slice_bytes, 2 * slice_bytes,
                                Staging::block_bytes)) {}

  /// Each piece has two steps. The second starts `lag` pieces after the first, and ends when its block is
  /// needed again. Nothing is in flight on return.
  cl_int run() {
    const std::size_t count = (whole_.bytes - 1) / piece_bytes_ + 1;
    // Most of the ring serves the copies, since it takes several to keep the crew busy.
    const std::size_t lag = whole_.is_upload() ? Staging::blocks - 3 : 2;
    for (std::size_t next = 0; next < count + lag; ++next) {
      if (next < count) begin(next, whole_.is_upload());
      if (next >= lag) begin(next - lag, !whole_.is_upload());
    }
    for (Step& step : steps_) end(step);
    return status_;
  }

private:
  static constexpr std::size_t slice_bytes = std::size_t{256} << 10;

  /// What is happening to a block: a copy on the host, or a command of the driver's.
  struct Step {
    std::optional<Errand> copy;
    Handle<cl_event> command;
  };

  void note(cl_int result) { status_ = status_ == CL_SUCCESS ? result : status_; }

  void end(Step& step) {
    step.copy.reset();
    if (cl_event event = step.command.get()) note(clWaitForEvents(1, &event));
    step.command.reset();
  }

  void begin(std::size_t piece, bool is_copy) {
    Step& step = steps_[piece % Staging::blocks];
    end(step);
    if (status_ != CL_SUCCESS) return;
    const std::size_t start = piece * piece_bytes_;
    const std::size_t bytes = std::min(piece_bytes_, whole_.bytes - start);
    std::byte* const block = ring_ + piece % Staging::blocks * piece_bytes_;
    std::byte* const host = whole_.host + start;
    if (!is_copy) {
      const Transfer part{whole_.direction, whole_.memory, whole_.offset + start, bytes, block};
      cl_event event = nullptr;
      note(part.enqueue(queue_, false, &event));
      step.command.reset(event);
      clFlush(queue_);
    } else if (whole_.is_upload()) {
      // The device reads the block from the cache.
      step.copy.emplace(bytes, slice_bytes, [=](std::size_t at, std::size_t length) {
        std::memcpy(block + at, host + at, length);
      });
    } else {
      step.copy.emplace(bytes, slice_bytes, [=](std::size_t at, std::size_t length) {
        stream_bytes(host + at, block + at, length);
      });
    }
  }

  cl_command_queue queue_;
  Transfer whole_;
  std::byte* ring_;
  std::size_t piece_bytes_;
  std::array<Step, Staging::blocks> steps_;
  cl_int status_ = CL_SUCCESS;
};

} // namespace rill::runtime
