#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/queue.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rill::runtime {

/// A driver's kernel object, which remembers its arguments so that only those that change are set again.
/// Calls on one must not overlap.
class Executable {
public:
  explicit Executable(Handle<cl_kernel> kernel) : kernel_(std::move(kernel)) {}

  RILL_DECL void set(std::size_t index, const Allocation& allocation);
  /// A kernel has at most one parameter that is passed by value.
  RILL_DECL void set(std::size_t index, std::span<const std::byte> value);
  RILL_DECL void enqueue(Queue& queue, const Queue::Lock& lock, const Activity& activity, std::size_t groups,
                         std::size_t group_size);

private:
  Handle<cl_kernel> kernel_;
  std::vector<std::uint64_t> serials_;
  std::vector<std::byte> value_;
};

/// A new allocation that holds `bytes`, made without waiting for the queue.
RILL_DECL Allocation constant_allocation(const Queue& queue, std::span<const std::byte> bytes);

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/executable.ipp>
#endif
