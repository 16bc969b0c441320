#pragma once

#include <rill/runtime/fault_log.hpp>

#include <algorithm>

namespace rill::runtime {

RILL_DECL void Suspects::add(const std::shared_ptr<FaultBatch>& batch, const FaultBatch::Slots& slots) {
  std::size_t place = entries_.size();
  while (place > 0 && entries_[place - 1].batch->number > batch->number) --place;
  if (place > 0 && entries_[place - 1].batch == batch) {
    entries_[place - 1].slots |= slots;
    return;
  }
  entries_.insert(entries_.begin() + static_cast<std::ptrdiff_t>(place), {batch, slots});
  prune();
}

RILL_DECL void Suspects::add(const Suspects& others) {
  for (const Entry& entry : others.entries_)
    if (entry.batch->page || (entry.slots & entry.batch->unreported).any()) add(entry.batch, entry.slots);
}

RILL_DECL void Suspects::prune() {
  // A program that faults without end and never waits must not grow. It will be told of the earliest.
  constexpr std::size_t max_faulted_batches = 16;
  std::size_t faulted = 0;
  std::erase_if(entries_, [&](const Entry& entry) {
    return !entry.batch->page &&
           ((entry.slots & entry.batch->unreported).none() || ++faulted > max_faulted_batches);
  });
}

RILL_DECL const Allocation& FaultLog::records(cl_context context, cl_command_queue queue) {
  if (!open_) {
    if (spare_pages_.empty()) {
      std::unique_ptr<FaultBatch::Page> page = std::make_unique<FaultBatch::Page>();
      page->allocation.memory =
          create("allocate fault records", clCreateBuffer, context,
                 static_cast<cl_mem_flags>(are_on_host_ ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR),
                 sizeof page->own, page->own.data());
      if (wants_pinning_)
        page->pinned.reset(
            clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, sizeof page->own, nullptr, nullptr));
      if (void* const mapped =
              !page->pinned
                  ? nullptr
                  : clEnqueueMapBuffer(queue, page->pinned.get(), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                       sizeof page->own, 0, nullptr, nullptr, nullptr))
        page->records = static_cast<FaultBatch::Page::Records*>(mapped);
      spare_pages_.push_back(std::move(page));
    }
    open_ = std::make_shared<FaultBatch>();
    open_->number = ++batches_;
    open_->page = std::move(spare_pages_.back());
    spare_pages_.pop_back();
  }
  return open_->page->allocation;
}

RILL_DECL void FaultLog::take(cl_command_queue queue, std::uint64_t thread, Suspects& outputs) {
  FaultBatch::Slots slot;
  slot.set(open_->used++);
  outputs.add(open_, slot);
  const auto found = std::ranges::find(threads_, thread, &std::pair<std::uint64_t, Suspects>::first);
  (found != threads_.end() ? *found : threads_.emplace_back(thread, Suspects())).second.add(open_, slot);
  if (open_->used < FaultBatch::slots) return;

  close(queue);
  constexpr std::size_t max_closed = 8;
  closed_.back()->arrival = marker(queue);
  const auto has_event = [](const std::shared_ptr<FaultBatch>& batch) { return batch->arrival != nullptr; };
  while (!closed_.empty()) {
    cl_event oldest = (*std::ranges::find_if(closed_, has_event))->arrival.get();
    if (closed_.size() <= max_closed && !is_complete(oldest)) break;
    wait_for(oldest);
    settle_oldest(queue);
  }
  for (std::pair<std::uint64_t, Suspects>& entry : threads_) entry.second.prune();
  std::erase_if(threads_,
                [](const std::pair<std::uint64_t, Suspects>& entry) { return entry.second.empty(); });
}

RILL_DECL void FaultLog::close(cl_command_queue queue) {
  FaultBatch& batch = *closed_.emplace_back(std::move(open_));
  if (are_on_host_) return;

  const cl_int status =
      clEnqueueReadBuffer(queue, batch.page->allocation.memory.get(), CL_FALSE, 0,
                          batch.used * sizeof(RawFault), batch.page->records, 0, nullptr, nullptr);
  if (status == CL_SUCCESS) return;
  batch.page.reset();
  closed_.pop_back();
  fail(status, "read the fault records");
}

RILL_DECL void FaultLog::settle_oldest(cl_command_queue queue) {
  const std::shared_ptr<FaultBatch> batch = closed_.front();
  closed_.erase(closed_.begin());
  std::unique_ptr<FaultBatch::Page> page = std::move(batch->page);
  batch->arrival.reset();
  for (std::size_t slot = 0; slot < batch->used; ++slot) {
    FaultNote& note = page->notes[slot];
    if ((*page->records)[slot][0] != 0) {
      batch->unreported.set(slot);
      batch->messages.emplace_back(slot, note.describe(note, (*page->records)[slot]));
    }
    note.program.reset();
  }
  const cl_ulong zero = 0;
  if (batch->unreported.any() && are_on_host_)
    page->own = {};
  else if (batch->unreported.any())
    require(clEnqueueFillBuffer(queue, page->allocation.memory.get(), &zero, sizeof zero, 0, sizeof page->own,
                                0, nullptr, nullptr),
            "clear the fault records");
  spare_pages_.push_back(std::move(page));
}

RILL_DECL void FaultLog::request(cl_command_queue queue, std::uint64_t thread, Suspects& suspects) {
  const auto found = std::ranges::find(threads_, thread, &std::pair<std::uint64_t, Suspects>::first);
  if (found != threads_.end()) {
    suspects.add(found->second);
    // Kept until reported, in case the caller never gets that far.
    found->second.prune();
    if (found->second.empty()) threads_.erase(found);
  }
  if (!suspects.empty() && suspects.entries_.back().batch == open_) close(queue);
}

RILL_DECL Suspects FaultLog::launches_of(std::uint64_t thread) const {
  const auto own = std::ranges::find(threads_, thread, &std::pair<std::uint64_t, Suspects>::first);
  return own != threads_.end() ? own->second : Suspects();
}

RILL_DECL void FaultLog::withdraw(std::uint64_t thread, const Suspects& earlier) {
  const Suspects all = launches_of(thread);
  for (const Suspects::Entry& entry : all.entries_) {
    const auto old = std::ranges::find(earlier.entries_, entry.batch, &Suspects::Entry::batch);
    entry.batch->withdrawn |= old != earlier.entries_.end() ? entry.slots & ~old->slots : entry.slots;
  }
}

RILL_DECL void FaultLog::report(cl_command_queue queue, const Suspects& suspects) {
  std::string first;
  std::size_t count = 0;
  for (const Suspects::Entry& entry : suspects.entries_) {
    while (entry.batch->page) settle_oldest(queue);
    const FaultBatch::Slots found = entry.slots & entry.batch->unreported;
    for (const auto& [slot, message] : entry.batch->messages)
      if (found[slot] && !entry.batch->withdrawn[slot] && count++ == 0) first = message;
    entry.batch->unreported &= ~found;
  }
  if (count != 0) throw KernelFault(count == 1 ? first : first + ". Later launches faulted too");
}

} // namespace rill::runtime
