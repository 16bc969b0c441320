#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/runtime/opencl.hpp>
#include <rill/runtime/pool.hpp>
#include <rill/runtime/traits.hpp>

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace rill::runtime {

/// What a kernel writes when it faults. The first word stays zero otherwise.
using RawFault = std::array<std::int64_t, 3>;

/// What the host keeps of a launch that may fault, to word the message if it does.
struct FaultNote {
  std::string (*describe)(const FaultNote&, const RawFault&) = nullptr;
  std::shared_ptr<const void> program;
  const char* file = nullptr;
  std::uint32_t line = 0;
  core::Extents domain;
  /// The number of the instances before the launch's own, if it is a piece of the domain.
  std::int64_t first_instance = 0;
  std::vector<core::Extents> shapes;
};

/// A run of launches that may fault, one slot each, whose records are read back together.
struct FaultBatch {
  static constexpr std::size_t slots = 256;
  using Slots = std::bitset<slots>;

  /// The memory behind a batch, which later batches reuse.
  struct Page {
    using Records = std::array<RawFault, slots>;

    alignas(128) Records own{};
    /// On the host: `own`, or pinned memory, which a device with memory of its own fills sooner.
    Records* records = &own;
    Handle<cl_mem> pinned;
    Allocation allocation;
    std::array<FaultNote, slots> notes;
  };

  std::uint64_t number = 0;
  std::size_t used = 0;
  /// Null once the records are known.
  std::unique_ptr<Page> page;
  /// Completes when the records are on the host. Null if whoever closed the batch waits for that anyway.
  Handle<cl_event> arrival;
  Slots unreported;
  /// Launches that were undone, whose faults nobody is told of.
  Slots withdrawn;
  std::vector<std::pair<std::size_t, std::string>> messages;
};

/// The launches whose faults, if they had any, touch a buffer or concern a thread.
class Suspects {
public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  void clear() { entries_.clear(); }
  RILL_DECL void add(const std::shared_ptr<FaultBatch>& batch, const FaultBatch::Slots& slots);
  RILL_DECL void add(const Suspects& others);
  /// Forgets the launches that are known to have nothing more to report.
  RILL_DECL void prune();

private:
  friend class FaultLog;
  struct Entry {
    std::shared_ptr<FaultBatch> batch;
    FaultBatch::Slots slots;
  };
  /// In the order of the batches.
  std::vector<Entry> entries_;
};

/// The fault records of one queue. All calls, and all use of its Suspects, need the queue's lock.
class FaultLog {
public:
  explicit FaultLog(const Traits& traits)
      : are_on_host_(traits.writes_host_memory), wants_pinning_(!traits.is_cpu) {}

  /// The slot that `take` will give.
  [[nodiscard]] std::size_t next_slot() const { return open_ ? open_->used : 0; }
  /// The records that hold the next slot.
  RILL_DECL const Allocation& records(cl_context context, cl_command_queue queue);
  /// The note of the next slot. Call `records` first.
  [[nodiscard]] FaultNote& next_note() const { return open_->page->notes[open_->used]; }
  /// Gives the next slot to the launch just queued by `thread`, and adds it to `outputs`.
  RILL_DECL void take(cl_command_queue queue, std::uint64_t thread, Suspects& outputs);

  /// Adds the launches of `thread` to `suspects`, and queues the read of their records.
  RILL_DECL void request(cl_command_queue queue, std::uint64_t thread, Suspects& suspects);
  /// Throws one KernelFault for all the faults among `suspects` that nobody has been told of. Their launches
  /// must have finished.
  RILL_DECL void report(cl_command_queue queue, const Suspects& suspects);
  /// The launches of `thread` that may have something to report.
  [[nodiscard]] RILL_DECL Suspects launches_of(std::uint64_t thread) const;
  /// Withdraws the launches of `thread` that are not among `earlier`.
  RILL_DECL void withdraw(std::uint64_t thread, const Suspects& earlier);

private:
  RILL_DECL void close(cl_command_queue queue);
  RILL_DECL void settle_oldest(cl_command_queue queue);

  /// Kernels write the records in the host's memory, so they need no read.
  bool are_on_host_;
  bool wants_pinning_;
  std::shared_ptr<FaultBatch> open_;
  std::vector<std::shared_ptr<FaultBatch>> closed_;
  std::vector<std::unique_ptr<FaultBatch::Page>> spare_pages_;
  std::vector<std::pair<std::uint64_t, Suspects>> threads_;
  std::uint64_t batches_ = 0;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/fault_log.ipp>
#endif
