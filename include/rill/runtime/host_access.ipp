#pragma once

#include <rill/runtime/host_access.hpp>

#include <mutex>
#include <utility>
#include <vector>

namespace rill::runtime {

RILL_DECL AsyncTransfer::AsyncTransfer(Transfer::Direction direction, Storage& storage, ByteRange range,
                                       const std::byte* host)
    : queue_(storage.queue().shared_from_this()) {
  const Queue::Lock lock = queue_->lock();
  if (direction == Transfer::Direction::Upload) {
    queue_->enqueue(lock, make_transfer(direction, *storage.for_writing(lock, range, true), range, host));
    storage.written(lock, range, true, {});
  } else {
    suspects_ = queue_->request_faults(lock, storage.suspects(lock));
    queue_->enqueue(lock, make_transfer(direction, *storage.for_reading(lock), range, host));
  }
  done_ = marker(queue_->handle());
}

RILL_DECL AsyncTransfer::~AsyncTransfer() {
  cl_event done = done_.get();
  if (!is_forked) clWaitForEvents(1, &done);
}

RILL_DECL void AsyncTransfer::wait() {
  refuse_if_forked();
  wait_for(done_.get());
  queue_->report_faults(suspects_);
}

RILL_DECL Mapping::Mapping(std::shared_ptr<Storage> storage, ByteRange range, bool is_writable)
    : storage_(std::move(storage)), is_writable_(is_writable) {
  Queue& queue = storage_->queue();
  Queue::Lock lock = queue.lock();
  const Suspects suspects = queue.request_faults(lock, storage_->suspects(lock));
  block_ = is_writable ? storage_->pin(lock) : storage_->for_reading(lock);
  storage_->add_mapping(is_writable, 1);
  lock.unlock();
  try {
    cl_int status = CL_SUCCESS;
    data_ = clEnqueueMapBuffer(queue.handle(), block_->memory(), CL_TRUE,
                               is_writable ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ,
                               static_cast<std::size_t>(range.begin), static_cast<std::size_t>(range.size()),
                               0, nullptr, nullptr, &status);
    require(status, "map a buffer");
    queue.report_faults(suspects);
  } catch (...) {
    unmap();
    throw;
  }
}

RILL_DECL void Mapping::unmap() noexcept {
  if (data_ != nullptr && !is_forked)
    clEnqueueUnmapMemObject(storage_->queue().handle(), block_->memory(), data_, 0, nullptr, nullptr);
  storage_->add_mapping(is_writable_, -1);
  if (is_writable_) storage_->unpin();
}

/// Host memory that an alias stands for. Launches could not tell that two aliases of it overlap.
struct HostAlias::Claim {
  std::uintptr_t begin;
  std::uintptr_t end;
  bool is_writable;

  static std::shared_ptr<Claim> make(const Claim& wanted) {
    static std::mutex mutex;
    static std::vector<std::pair<std::weak_ptr<Claim>, Claim>>& claims =
        *new std::vector<std::pair<std::weak_ptr<Claim>, Claim>>();
    const std::lock_guard lock(mutex);
    std::erase_if(claims, [](const auto& entry) { return entry.first.expired(); });
    for (const auto& [owner, claim] : claims)
      if (claim.begin < wanted.end && wanted.begin < claim.end && (claim.is_writable || wanted.is_writable))
        throw ShapeError(
            "the host memory overlaps some that is wrapped already; wrap it once, and take views");
    std::shared_ptr<Claim> made = std::make_shared<Claim>(wanted);
    claims.emplace_back(made, wanted);
    return made;
  }
};

RILL_DECL HostAlias::HostAlias(const std::shared_ptr<Queue>& queue, const std::byte* host, std::int64_t bytes,
                               bool is_writable)
    : host_(host), is_writable_(is_writable), range_{0, bytes} {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(host);
  claim_ = Claim::make({address, address + static_cast<std::uintptr_t>(bytes), is_writable});
  if (!queue->traits().is_cpu || bytes > queue->traits().max_buffer_bytes) {
    storage_ = std::make_shared<Storage>(queue, bytes);
    storage_->pin(queue->lock(), true);
    to_device();
    return;
  }
  // Kernels count on an aligned base, so the allocation starts a little early. Nothing touches those bytes.
  const std::uintptr_t lead = address % static_cast<std::uintptr_t>(queue->traits().base_alignment);
  range_ = {static_cast<std::int64_t>(lead), static_cast<std::int64_t>(lead) + bytes};
  const Queue::Lock lock = queue->lock();
  Allocation allocation{create("use the host's memory", clCreateBuffer, queue->context_handle(),
                               cl_mem_flags{CL_MEM_USE_HOST_PTR}, static_cast<std::size_t>(range_.end),
                               reinterpret_cast<void*>(address - lead)),
                        range_.end};
  storage_ =
      std::make_shared<Storage>(queue, range_.end, std::make_shared<Block>(std::move(allocation), nullptr));
  storage_->pin(lock);
  agreed_ = storage_->version(lock);
}

RILL_DECL HostAlias::~HostAlias() {
  if (is_forked) return;
  Queue& queue = storage_->queue();
  try {
    Queue::Lock lock = queue.lock();
    fetch(lock);
    lock.lock();
    if (queue.traits().is_cpu && storage_.use_count() > 1) storage_->relocate(lock, range_);
    storage_->unpin();
  } catch (const std::exception&) {
    // A destructor cannot tell. Callers who need to know call to_host first.
  }
  if (queue.traits().is_cpu) clFinish(queue.handle());
}

RILL_DECL void HostAlias::fetch(Queue::Lock& lock) {
  if (!is_writable_ || agreed_ == storage_->version(lock)) return lock.unlock();
  const std::shared_ptr<Block> block = storage_->for_reading(lock);
  agreed_ = storage_->version(lock);
  exchange(lock, Transfer::Direction::Download, *block);
}

RILL_DECL void HostAlias::to_host() {
  Queue& queue = storage_->queue();
  Queue::Lock lock = queue.lock();
  const Suspects suspects = queue.request_faults(lock, storage_->suspects(lock));
  fetch(lock);
  // Kernels that only read the memory must end too, before the host may change it.
  require(clFinish(queue.handle()), "finish the queued work");
  queue.report_faults(suspects);
}

RILL_DECL void HostAlias::to_device() {
  Queue::Lock lock = storage_->queue().lock();
  const std::shared_ptr<Block> block = storage_->for_writing(lock, range_, true);
  storage_->written(lock, range_, true, {});
  agreed_ = storage_->version(lock);
  exchange(lock, Transfer::Direction::Upload, *block);
}

RILL_DECL void HostAlias::exchange(Queue::Lock& lock, Transfer::Direction direction, const Block& block) {
  Queue& queue = storage_->queue();
  const Transfer transfer = make_transfer(direction, block, range_, host_);
  if (!queue.traits().is_cpu) return queue.transfer(lock, transfer);
  // The mapping is the host's own memory, so this moves nothing and only tells the driver.
  lock.unlock();
  transfer_mapped(queue.handle(), transfer);
}

} // namespace rill::runtime
