#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/storage.hpp>

#include <cstdint>
#include <memory>
#include <span>

// OpenCL objects that Rill shares with the application.
namespace rill::runtime {

/// The one Queue for an application's in-order command queue.
RILL_DECL std::shared_ptr<Queue> adopt_queue(cl_command_queue queue);

struct AdoptedMemory {
  std::shared_ptr<Storage> storage;
  /// Where the adopted object lies in the storage, which stands for its parent if it is a sub-buffer.
  ByteRange range;
};
/// One storage for each memory object, so that launches notice when two arguments overlap.
RILL_DECL AdoptedMemory adopt_memory(const std::shared_ptr<Queue>& queue, cl_mem memory, bool is_writable);

/// The storage's memory object, which from now on stays its own and never returns to the pool.
RILL_DECL cl_mem expose(const std::shared_ptr<Storage>& storage);

/// Later commands on the queue wait for the events.
RILL_DECL void wait_on_device(Queue& queue, std::span<const cl_event> events);

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/foreign.ipp>
#endif
