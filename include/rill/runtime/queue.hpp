#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/context.hpp>
#include <rill/runtime/fault_log.hpp>
#include <rill/runtime/opencl.hpp>
#include <rill/runtime/pool.hpp>
#include <rill/runtime/staging.hpp>
#include <rill/runtime/timeline.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

namespace rill::runtime {

/// An in-order command queue with its pool and its fault records: what a Device refers to.
class Queue : public std::enable_shared_from_this<Queue> {
  struct Key {};

public:
  /// Guards the order of commands, the fault log, and the state of every Storage on the queue. A function
  /// that takes one must be called with it held.
  using Lock = std::unique_lock<std::mutex>;

  /// Without `adopted`, a command queue is made on first use.
  RILL_DECL static std::shared_ptr<Queue> make(std::shared_ptr<Context> context,
                                               Handle<cl_command_queue> adopted = {});
  /// Every queue that exists, after adding `added`.
  RILL_DECL static std::vector<std::shared_ptr<Queue>> all(const std::shared_ptr<Queue>& added = nullptr);

  RILL_DECL Queue(Key key, std::shared_ptr<Context> context, Handle<cl_command_queue> adopted);
  RILL_DECL ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  Queue(Queue&&) = delete;
  Queue& operator=(Queue&&) = delete;

  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  [[nodiscard]] const Traits& traits() const { return context_->traits(); }
  [[nodiscard]] Pool& pool() { return pool_; }
  [[nodiscard]] FaultLog& faults(const Lock& /*lock*/) { return faults_; }
  /// These two are valid once `lock` has been called.
  [[nodiscard]] cl_command_queue handle() const { return handle_.get(); }
  [[nodiscard]] cl_context context_handle() const { return context_handle_; }

  RILL_DECL Lock lock();
  /// A number for the calling thread that no other thread will get.
  RILL_DECL static std::uint64_t this_thread();

  /// Throws DeviceError if there is no room even after every pool has been emptied.
  RILL_DECL std::shared_ptr<Block> allocate(const Lock& lock, std::int64_t bytes);

  /// Queues a command through `command(cl_event*)`, which gives the driver's status.
  template <class Command>
  void enqueue(const Lock& lock, const Activity& activity, const Command& command) {
    cl_event event = nullptr;
    cl_event* const wanted = timeline_ != nullptr ? &event : nullptr;
    const std::int64_t start = timeline_ != nullptr ? Timeline::now() : 0;
    cl_int status = command(wanted);
    if (is_out_of_memory(status)) {
      reclaim(lock);
      status = command(wanted);
    }
    if (status != CL_SUCCESS) fail(status, (std::string("queue the ") + activity.name).c_str());
    if (event != nullptr) timed_.push_back({activity, start, Handle<cl_event>(event)});
    pace(lock, activity);
  }

  /// Queues the transfer. Its host memory must last until it has run.
  RILL_DECL void enqueue(const Lock& lock, const Transfer& transfer);
  /// Returns once the host memory is free again. Releases the lock, so that other threads can go on queuing.
  RILL_DECL void transfer(Lock& lock, const Transfer& transfer);
  /// The launches that a wait by this thread for a result with these suspects must answer for. Call it before
  /// queuing the read of the result, so that one wait covers both, and give the answer to `report_faults`.
  RILL_DECL Suspects request_faults(const Lock& lock, const Suspects& of_result);
  RILL_DECL void report_faults(const Suspects& suspects);
  /// Waits for all the commands so far, and throws the faults of this thread's launches.
  RILL_DECL void finish();
  RILL_DECL void release_memory();

  /// As a thread-local, drains the queues when its thread ends. Drivers crash if the process exits under a
  /// running kernel, and `atexit` comes too late to prevent it.
  struct Drainer {
    RILL_DECL ~Drainer();
  };

private:
  struct Timed {
    Activity activity;
    std::int64_t queued;
    Handle<cl_event> event;
  };

  [[nodiscard]] bool is_closed() const {
    return are_drivers_closing.load(std::memory_order_relaxed) && !traits().outlives_statics;
  }
  RILL_DECL void open();
  RILL_DECL Handle<cl_mem> try_allocate(std::int64_t capacity);
  RILL_DECL void reclaim(const Lock& lock);
  RILL_DECL void pace(const Lock& lock, const Activity& activity);
  RILL_DECL void wait(Lock& lock);
  RILL_DECL void drain() noexcept;
  RILL_DECL void write_timeline(const Lock& lock);

  std::shared_ptr<Context> context_;
  std::mutex mutex_;
  cl_context context_handle_ = nullptr;
  Handle<cl_command_queue> handle_;
  Pool pool_;
  FaultLog faults_;
  Outbox outbox_;
  Staging staging_;
  std::uint64_t first_thread_ = 0;
  bool has_many_threads_ = false;
  std::uint64_t commands_ = 0;
  Handle<cl_event> milestone_;
  Timeline* timeline_ = nullptr;
  int track_ = 0;
  std::int64_t track_end_ = 0;
  std::vector<Timed> timed_;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/queue.ipp>
#endif
