#pragma once

#include <rill/runtime/queue.hpp>
#include <rill/runtime/stats.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace rill::runtime {

RILL_DECL Queue::Queue(Key /*key*/, std::shared_ptr<Context> context, Handle<cl_command_queue> adopted)
    : context_(std::move(context)), handle_(std::move(adopted)), pool_(traits().memory_bytes),
      faults_(traits()) {}

RILL_DECL std::shared_ptr<Queue> Queue::make(std::shared_ptr<Context> context,
                                             Handle<cl_command_queue> adopted) {
  watch_process();
  this_thread();
  std::shared_ptr<Queue> queue = std::make_shared<Queue>(Key(), std::move(context), std::move(adopted));
  all(queue);
  return queue;
}

RILL_DECL Queue::~Queue() {
  if (is_forked || is_closed() || !handle_) return;
  staging_.release(handle());
  drain();
}

RILL_DECL std::vector<std::shared_ptr<Queue>> Queue::all(const std::shared_ptr<Queue>& added) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<Queue>>& known = *new std::vector<std::weak_ptr<Queue>>();
  std::vector<std::shared_ptr<Queue>> alive;
  const std::lock_guard lock(mutex);
  if (added) known.push_back(added);
  for (const std::weak_ptr<Queue>& entry : known)
    if (std::shared_ptr<Queue> queue = entry.lock()) alive.push_back(std::move(queue));
  known.assign(alive.begin(), alive.end());
  return alive;
}

RILL_DECL Queue::Drainer::~Drainer() {
  thread_local bool has_drained = false;
  if (is_forked || std::exchange(has_drained, true)) return;
  const bool is_last = is_main_thread();
  for (const std::shared_ptr<Queue>& queue : all()) {
    queue->drain();
    if (is_last) queue->context_->save_programs();
  }
  if (is_last) is_exiting = true;
}

namespace detail {
/// The main thread must drain even if only other threads use Rill.
inline const bool main_thread_drains = [] {
  thread_local const Queue::Drainer drainer;
  return true;
}();
} // namespace detail

RILL_DECL std::uint64_t Queue::this_thread() {
  static std::atomic<std::uint64_t> threads{0};
  thread_local std::uint64_t number = 0;
  if (number == 0) {
    number = ++threads;
    // A driver may make thread-locals at a thread's first call, as Oclgrind does. They must outlive the
    // drainer.
    cl_uint platforms = 0;
    clGetPlatformIDs(0, nullptr, &platforms);
    thread_local const Drainer drainer;
  }
  return number;
}

RILL_DECL void Queue::open() {
  Timeline* const timeline = Timeline::active();
  cl_context context = context_->handle();
  if (!handle_) {
    const SignalGuard guard;
    const cl_command_queue_properties properties = timeline != nullptr ? CL_QUEUE_PROFILING_ENABLE : 0;
    // The application may have chosen headers that deprecate this call, but OpenCL 1.2 has no other.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    handle_ = create("make a queue", clCreateCommandQueue, context, traits().id, properties);
#pragma GCC diagnostic pop
  }
  if (timeline != nullptr) track_ = timeline->add_track(traits().name);
  timeline_ = timeline;
  context_handle_ = context;
  first_thread_ = this_thread();
}

RILL_DECL Queue::Lock Queue::lock() {
  refuse_if_forked();
  if (is_closed())
    throw DeviceError("the driver of " + traits().name +
                      " has shut down, since the process is exiting; do this before main "
                      "returns, or call default_device() before constructing the static object");
  Lock lock(mutex_);
  if (context_handle_ == nullptr) open();
  if (this_thread() != first_thread_) has_many_threads_ = true;
  return lock;
}

RILL_DECL Handle<cl_mem> Queue::try_allocate(std::int64_t capacity) {
  // Drivers put off allocating, and PoCL crashes if that fails later. Host memory is taken at once.
  const std::size_t bytes = static_cast<std::size_t>(capacity);
  Handle<cl_mem> memory(clCreateBuffer(
      context_handle_, traits().is_cpu ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
  if (!memory) return nullptr;
  if (!traits().is_cpu) {
    const cl_uint zero = 0;
    if (clEnqueueFillBuffer(handle(), memory.get(), &zero, sizeof zero, 0, sizeof zero, 0, nullptr,
                            nullptr) != CL_SUCCESS)
      return nullptr;
  } else if (bytes >= large_transfer) {
    if (void* const mapped =
            clEnqueueMapBuffer(handle(), memory.get(), CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0,
                               nullptr, nullptr, nullptr)) {
      advise_huge_pages(mapped, bytes);
      clEnqueueUnmapMemObject(handle(), memory.get(), mapped, 0, nullptr, nullptr);
    }
  }
  return memory;
}

RILL_DECL std::shared_ptr<Block> Queue::allocate(const Lock& lock, std::int64_t bytes) {
  const auto refusal = [&](const std::string& cause) {
    return DeviceError("cannot allocate " + std::to_string(bytes) + " bytes of memory on " + traits().name +
                       ": " + cause + "; use smaller buffers, or drop some");
  };
  if (bytes > traits().max_buffer_bytes)
    throw refusal("its largest buffer has " + std::to_string(traits().max_buffer_bytes));
  const std::int64_t capacity = std::min(Pool::capacity_for(bytes), traits().max_buffer_bytes);
  if (std::optional<Allocation> idle = pool_.take(capacity))
    return std::make_shared<Block>(std::move(*idle), &pool_);

  const Pool::Usage usage = pool_.usage();
  if (usage.in_use + usage.idle + usage.released + capacity > traits().memory_bytes) {
    reclaim(lock);
  } else if (usage.released > usage.limit) {
    require(clFinish(handle()), "finish the queued work");
    pool_.forget_released();
  }
  Handle<cl_mem> memory;
  if (usage.in_use + capacity <= traits().memory_bytes) {
    memory = try_allocate(capacity);
    if (!memory) {
      reclaim(lock);
      memory = try_allocate(capacity);
    }
  }
  if (!memory)
    throw refusal("it is out of memory, with " + std::to_string(usage.in_use) + " of " +
                  std::to_string(traits().memory_bytes) + " bytes in Rill's buffers");
  count(&Stats::allocations);
  pool_.add_in_use(capacity);
  return std::make_shared<Block>(Allocation{std::move(memory), capacity}, &pool_);
}

RILL_DECL void Queue::reclaim(const Lock& /*lock*/) {
  for (const std::shared_ptr<Queue>& queue : all())
    if (queue->traits().id == traits().id) queue->pool_.release_idle();
  require(clFinish(handle()), "finish the queued work");
  pool_.forget_released();
}

RILL_DECL void Queue::pace(const Lock& lock, const Activity& activity) {
  // A driver may sit on commands until it is flushed, which only long ones are worth.
  constexpr std::int64_t long_command_bytes = std::int64_t{1} << 20;
  // Drivers queue without limit, so a host that outruns the device would fill its memory with commands.
  constexpr std::uint64_t stride = 1024;
  if (is_exiting.load(std::memory_order_relaxed)) {
    require(clFinish(handle()), "finish the queued work");
    write_timeline(lock);
  } else if (++commands_ % stride == 0) {
    if (milestone_) wait_for(milestone_.get());
    milestone_ = marker(handle());
    write_timeline(lock);
  } else if (activity.bytes >= long_command_bytes) {
    clFlush(handle());
  }
}

RILL_DECL void Queue::enqueue(const Lock& lock, const Transfer& transfer) {
  enqueue(lock, transfer.activity(),
          [&](cl_event* event) { return transfer.enqueue(handle(), false, event); });
  count(transfer.is_upload() ? &Stats::uploads : &Stats::downloads);
}

RILL_DECL void Queue::transfer(Lock& lock, const Transfer& transfer) {
  if (transfer.is_upload() && transfer.bytes <= Outbox::max_bytes) {
    Transfer kept = transfer;
    kept.host = outbox_.keep(handle(), transfer.host, transfer.bytes);
    enqueue(lock, kept);
    return lock.unlock();
  }
  lock.unlock();
  count(transfer.is_upload() ? &Stats::uploads : &Stats::downloads);
  std::int64_t start = 0;
  if (timeline_ != nullptr) {
    // Or else the time of the kernels before it would count as the transfer's.
    require(clFinish(handle()), "finish the queued work");
    start = Timeline::now();
  }
  if (traits().is_cpu && transfer.bytes >= large_cpu_transfer)
    transfer_mapped(handle(), transfer);
  else if (traits().is_cpu || !staging_.transfer(context_handle_, handle(), transfer))
    require(transfer.enqueue(handle(), true, nullptr), "transfer a buffer");
  if (timeline_ == nullptr) return;
  timeline_->add_host(transfer.activity(), start);
  write_timeline(this->lock());
}

RILL_DECL Suspects Queue::request_faults(const Lock& /*lock*/, const Suspects& of_result) {
  Suspects suspects;
  suspects.add(of_result);
  faults_.request(handle(), this_thread(), suspects);
  return suspects;
}

RILL_DECL void Queue::report_faults(const Suspects& suspects) {
  if (suspects.empty()) return;
  const Lock held = lock();
  faults_.report(handle(), suspects);
}

RILL_DECL void Queue::wait(Lock& lock) {
  // PoCL's clFinish waits for an empty queue, which other threads could put off for ever.
  const Handle<cl_event> reached = has_many_threads_ ? marker(handle()) : nullptr;
  lock.unlock();
  if (reached)
    wait_for(reached.get());
  else
    require(clFinish(handle()), "finish the queued work");
  if (timeline_ == nullptr) return;
  lock.lock();
  write_timeline(lock);
  lock.unlock();
}

RILL_DECL void Queue::finish() {
  Lock held = lock();
  const Suspects suspects = request_faults(held, {});
  wait(held);
  report_faults(suspects);
}

RILL_DECL void Queue::drain() noexcept {
  try {
    Lock held(mutex_);
    if (context_handle_ != nullptr) wait(held);
  } catch (const std::exception&) {
  }
}

RILL_DECL void Queue::release_memory() {
  Lock held = lock();
  pool_.release_idle();
  wait(held);
  staging_.release(handle());
}

RILL_DECL void Queue::write_timeline(const Lock& /*lock*/) {
  std::size_t written = 0;
  for (; written < timed_.size() && is_complete(timed_[written].event.get()); ++written) {
    const Timed& timed = timed_[written];
    // The device has its own clock, which is tied to the host's at the moment of queuing.
    const auto time = [&](cl_profiling_info what) {
      return query<std::int64_t>(clGetEventProfilingInfo, timed.event.get(), what);
    };
    const std::int64_t start = std::max(track_end_, timed.queued + time(CL_PROFILING_COMMAND_START) -
                                                        time(CL_PROFILING_COMMAND_QUEUED));
    track_end_ = start + time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
    timeline_->add(track_, timed.activity, start, track_end_);
  }
  timed_.erase(timed_.begin(), timed_.begin() + static_cast<std::ptrdiff_t>(written));
}

} // namespace rill::runtime
