#pragma once

#include <rill/runtime/executable.hpp>

#include <cstring>

namespace rill::runtime {

RILL_DECL void Executable::set(std::size_t index, const Allocation& allocation) {
  if (index >= serials_.size()) serials_.resize(index + 1);
  if (serials_[index] == allocation.serial) return;
  cl_mem memory = allocation.memory.get();
  require(clSetKernelArg(kernel_.get(), static_cast<cl_uint>(index), sizeof(cl_mem), &memory),
          "take a buffer argument");
  serials_[index] = allocation.serial;
}

RILL_DECL void Executable::set(std::size_t index, std::span<const std::byte> value) {
  if (value.size() == value_.size() && std::memcmp(value.data(), value_.data(), value.size()) == 0) return;
  require(clSetKernelArg(kernel_.get(), static_cast<cl_uint>(index), value.size(), value.data()),
          "take the scalar arguments");
  value_.assign(value.begin(), value.end());
}

RILL_DECL void Executable::enqueue(Queue& queue, const Queue::Lock& lock, const Activity& activity,
                                   std::size_t groups, std::size_t group_size) {
  const std::size_t items = groups * group_size;
  queue.enqueue(lock, activity, [&](cl_event* event) {
    return clEnqueueNDRangeKernel(queue.handle(), kernel_.get(), 1, nullptr, &items, &group_size, 0, nullptr,
                                  event);
  });
}

RILL_DECL Allocation constant_allocation(const Queue& queue, std::span<const std::byte> bytes) {
  void* const contents = const_cast<std::byte*>(bytes.data());
  return {create("allocate the scalar arguments", clCreateBuffer, queue.context_handle(),
                 cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR}, bytes.size(), contents),
          std::ssize(bytes)};
}

} // namespace rill::runtime
