#pragma once

#include <rill/runtime/pinning.hpp>

#ifdef __linux__
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include <sched.h>
#endif

namespace rill::runtime {

#ifdef __linux__

namespace detail {

/// Holds the threads that run it until all are there, which proves that each is another one.
class Muster {
public:
  explicit Muster(int threads) : threads_(threads) {}

  static void CL_CALLBACK attend(void* argument) { (*static_cast<Muster**>(argument))->take_place(); }

private:
  void take_place() {
    std::unique_lock lock(mutex_);
    int rank = arrived_++;
    all_there_.notify_all();
    if (!all_there_.wait_until(lock, deadline_, [&] { return arrived_ == threads_; })) is_off_ = true;
    cpu_set_t allowed;
    if (is_off_ || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) != threads_)
      return;
    std::size_t processor = 0;
    while (!CPU_ISSET(processor, &allowed) || rank-- > 0) ++processor;
    CPU_ZERO(&allowed);
    CPU_SET(processor, &allowed);
    sched_setaffinity(0, sizeof allowed, &allowed);
  }

  int threads_;
  int arrived_ = 0;
  bool is_off_ = false;
  std::chrono::steady_clock::time_point deadline_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  std::mutex mutex_;
  std::condition_variable all_there_;
};

} // namespace detail

RILL_DECL void pin_driver_threads(cl_context context, const Traits& traits) {
  const int threads = traits.usual_target.compute_units;
  if (!traits.has_loose_threads || threads == 1 || !environment("POCL_AFFINITY").empty()) return;
  detail::Muster muster(threads);
  detail::Muster* argument = &muster;
  // A native kernel is a host function that runs on a thread of the driver. A queue runs one at a time.
  std::vector<Handle<cl_command_queue>> queues(static_cast<std::size_t>(threads));
  for (Handle<cl_command_queue>& queue : queues) {
    queue.reset(clCreateCommandQueue(context, traits.id, 0, nullptr));
    if (!queue) break;
    clEnqueueNativeKernel(queue.get(), detail::Muster::attend, &argument, sizeof(void*), 0, nullptr, nullptr,
                          0, nullptr, nullptr);
    clFlush(queue.get());
  }
  for (const Handle<cl_command_queue>& queue : queues)
    if (queue) clFinish(queue.get());
}

#else

RILL_DECL void pin_driver_threads(cl_context /*context*/, const Traits& /*traits*/) {}

#endif

} // namespace rill::runtime
