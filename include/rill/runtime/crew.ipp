#pragma once

#include <rill/runtime/crew.hpp>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace rill::runtime {

namespace detail {

class Crew {
public:
  /// Never destroyed, since helpers may outlast the statics.
  static Crew& shared() {
    static Crew& crew = *new Crew();
    return crew;
  }

  void post(Errand& errand) {
    std::unique_lock lock(mutex_);
    open_.push_back(&errand);
    slices_ += (errand.bytes_ - 1) / errand.slice_bytes_ + 1;
    const std::size_t wanted = std::min(slices_.load(), Errand::threads() - 1);
    const std::size_t woken = std::min(wanted, asleep_);
    try {
      for (; helpers_ < wanted; ++helpers_) std::thread([this] { serve(); }).detach();
    } catch (const std::exception&) {
      // Whoever waits for the errand can do it alone.
    }
    lock.unlock();
    if (woken != 0) posted_.notify_all();
  }

  /// Does the oldest slice that nobody has taken. False if there is none.
  bool help() {
    if (slices_.load(std::memory_order_relaxed) == 0) return false;
    std::unique_lock lock(mutex_);
    if (open_.empty()) return false;
    Errand& errand = *open_.front();
    const std::size_t start = errand.dealt_;
    const std::size_t length = std::min(errand.slice_bytes_, errand.bytes_ - start);
    errand.dealt_ += length;
    if (errand.dealt_ == errand.bytes_) open_.pop_front();
    --slices_;
    lock.unlock();
    errand.work_(start, length);
    errand.done_ += length;
    return true;
  }

private:
  using Clock = std::chrono::steady_clock;
  /// The gaps between the errands of one transfer are shorter than it takes to wake a thread.
  static constexpr std::chrono::microseconds awake{300};
  static constexpr std::chrono::milliseconds asleep{200};

  void serve() {
    for (;;) {
      for (Clock::time_point busy = Clock::now(); Clock::now() - busy < awake;) {
        if (help())
          busy = Clock::now();
        else
          std::this_thread::yield();
      }
      std::unique_lock lock(mutex_);
      ++asleep_;
      const bool has_work = posted_.wait_for(lock, asleep, [&] { return !open_.empty(); });
      --asleep_;
      if (has_work) continue;
      --helpers_;
      return;
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  /// The errands with slices that nobody has taken, oldest first, and the number of those.
  std::deque<Errand*> open_;
  std::atomic<std::size_t> slices_{0};
  std::size_t helpers_ = 0;
  std::size_t asleep_ = 0;
};

} // namespace detail

RILL_DECL Errand::Errand(std::size_t bytes, std::size_t slice_bytes, Work work)
    : work_(std::move(work)), bytes_(bytes), slice_bytes_(slice_bytes) {
  if (bytes != 0) detail::Crew::shared().post(*this);
}

RILL_DECL Errand::~Errand() {
  while (done_ != bytes_)
    if (!detail::Crew::shared().help()) std::this_thread::yield();
}

RILL_DECL std::size_t Errand::threads() {
  // These fill a bus in both directions.
  constexpr std::size_t enough = 13;
  static const std::size_t cores = std::thread::hardware_concurrency();
  return std::clamp<std::size_t>(cores, 1, enough);
}

} // namespace rill::runtime
