#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

// A GPU's arrays are so large that one host thread would spend most of a run filling and comparing them.

namespace bench {

/// Leaves memory untouched, so that its pages are first touched by many threads, or never.
template <class T>
struct UntouchedAllocator : std::allocator<T> {
  UntouchedAllocator() = default;
  template <class Other>
  UntouchedAllocator(const UntouchedAllocator<Other>& /*other*/) {}

  void construct(T* /*place*/) {}
};

using Bytes = std::vector<std::byte, UntouchedAllocator<std::byte>>;

/// Calls `job(i)` for each i below `count` on all cores, starting them in order. Rethrows what one throws.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

/// Calls `job(begin, end)` on all cores, for blocks that cover [0, size).
void in_blocks(std::size_t size, const std::function<void(std::size_t, std::size_t)>& job);

} // namespace bench
