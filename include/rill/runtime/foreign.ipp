#pragma once

#include <rill/runtime/foreign.hpp>

#include <map>
#include <mutex>
#include <utility>

namespace rill::runtime {

namespace detail {

/// The storages whose memory objects the application knows. Its lock comes before any queue's.
struct KnownMemory {
  std::mutex mutex;
  std::map<std::pair<const Queue*, cl_mem>, std::weak_ptr<Storage>> storages;
  std::size_t next_sweep = 64;

  static KnownMemory& instance() {
    static KnownMemory& known = *new KnownMemory();
    return known;
  }
  std::weak_ptr<Storage>& entry(const Queue& queue, cl_mem memory) {
    if (storages.size() >= next_sweep) {
      std::erase_if(storages, [](const auto& item) { return item.second.expired(); });
      next_sweep = 2 * storages.size() + 64;
    }
    return storages[{&queue, memory}];
  }
};

} // namespace detail

RILL_DECL std::shared_ptr<Queue> adopt_queue(cl_command_queue queue) {
  refuse_if_forked();
  if (queue == nullptr) throw DeviceError("the command queue to adopt is null; make it first");
  if ((query<cl_command_queue_properties>(clGetCommandQueueInfo, queue,
                                          cl_command_queue_info{CL_QUEUE_PROPERTIES}) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
    throw DeviceError(
        "the command queue runs out of order, but Rill's work must run in order; adopt an in-order "
        "queue of the same context, and link the two with events");
  cl_context context =
      query<cl_context>(clGetCommandQueueInfo, queue, cl_command_queue_info{CL_QUEUE_CONTEXT});
  cl_device_id device =
      query<cl_device_id>(clGetCommandQueueInfo, queue, cl_command_queue_info{CL_QUEUE_DEVICE});

  const std::lock_guard lock(detail::KnownMemory::instance().mutex);
  std::shared_ptr<Context> shared;
  for (const std::shared_ptr<Queue>& known : Queue::all()) {
    if (known->traits().id != device || !known->context()->has_handle(context)) continue;
    if (const Queue::Lock opened = known->lock(); known->handle() == queue) return known;
    shared = known->context();
  }
  if (!shared) {
    require(clRetainContext(context), "share the context");
    shared = std::make_shared<Context>(device, Handle<cl_context>(context));
  }
  require(clRetainCommandQueue(queue), "share the queue");
  return Queue::make(std::move(shared), Handle<cl_command_queue>(queue));
}

RILL_DECL AdoptedMemory adopt_memory(const std::shared_ptr<Queue>& queue, cl_mem memory, bool is_writable) {
  const auto size = [&](cl_mem_info what) {
    return static_cast<std::int64_t>(query<std::size_t>(clGetMemObjectInfo, memory, what));
  };
  const auto pointer = [&](cl_mem_info what) { return query<void*>(clGetMemObjectInfo, memory, what); };
  detail::KnownMemory& known = detail::KnownMemory::instance();
  const std::lock_guard known_lock(known.mutex);
  const Queue::Lock lock = queue->lock();
  if (memory == nullptr || pointer(CL_MEM_CONTEXT) != queue->context_handle())
    throw DeviceError(
        "the buffer to adopt is null or belongs to another context; name a device made by adopting "
        "a queue of the buffer's context");
  const cl_mem_flags flags = query<cl_mem_flags>(clGetMemObjectInfo, memory, cl_mem_info{CL_MEM_FLAGS});
  if ((flags & CL_MEM_WRITE_ONLY) != 0 || (is_writable && (flags & CL_MEM_READ_ONLY) != 0))
    throw DeviceError(
        "the flags of the buffer to adopt forbid what a view may do; make it CL_MEM_READ_WRITE, or "
        "adopt a read-only one with a const element type");

  const ByteRange range{size(CL_MEM_OFFSET), size(CL_MEM_OFFSET) + size(CL_MEM_SIZE)};
  if (void* const parent = pointer(CL_MEM_ASSOCIATED_MEMOBJECT)) memory = static_cast<cl_mem>(parent);
  if (queue->traits().is_cpu && (flags & CL_MEM_USE_HOST_PTR) != 0 &&
      reinterpret_cast<std::intptr_t>(pointer(CL_MEM_HOST_PTR)) % queue->traits().base_alignment != 0)
    throw DeviceError("the buffer to adopt uses host memory that is not aligned to " +
                      std::to_string(queue->traits().base_alignment) +
                      " bytes; give that memory to wrap() instead");

  std::weak_ptr<Storage>& entry = known.entry(*queue, memory);
  std::shared_ptr<Storage> storage = entry.lock();
  if (!storage) {
    require(clRetainMemObject(memory), "share the buffer");
    Allocation allocation{Handle<cl_mem>(memory), size(CL_MEM_SIZE)};
    storage = std::make_shared<Storage>(queue, size(CL_MEM_SIZE),
                                        std::make_shared<Block>(std::move(allocation), nullptr));
    storage->pin(lock);
    entry = storage;
  }
  return {std::move(storage), range};
}

RILL_DECL cl_mem expose(const std::shared_ptr<Storage>& storage) {
  detail::KnownMemory& known = detail::KnownMemory::instance();
  const std::lock_guard known_lock(known.mutex);
  Block& block = *storage->pin(storage->queue().lock());
  if (block.pool != nullptr) std::exchange(block.pool, nullptr)->add_in_use(-block.allocation.capacity);
  known.entry(storage->queue(), block.memory()) = storage;
  return block.memory();
}

RILL_DECL void wait_on_device(Queue& queue, std::span<const cl_event> events) {
  if (events.empty()) return;
  const Queue::Lock lock = queue.lock();
  require(clEnqueueBarrierWithWaitList(queue.handle(), static_cast<cl_uint>(events.size()), events.data(),
                                       nullptr),
          "wait for the events, which must be of the device's context");
}

} // namespace rill::runtime
