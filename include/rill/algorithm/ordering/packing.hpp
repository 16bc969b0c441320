#pragma once

// Results whose length only the device knows.

#include <rill/algorithm/ordering/tile_scan.hpp>
#include <rill/runtime/storage.hpp>

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace rill::ordering {

/// Waits for the sum of some counts.
inline std::int64_t read_total(const Elements& counts, bool reports_faults) {
  const auto total = [&]<class Count>(std::vector<Count> host) {
    if (reports_faults)
      counts.download(host.data(), host.size());
    else
      counts.storage()->peek({0, counts.bytes()}, std::as_writable_bytes(std::span(host)).data());
    return std::accumulate(host.begin(), host.end(), std::int64_t{0});
  };
  const std::size_t length = static_cast<std::size_t>(counts.count());
  return counts.type().size == 4 ? total(std::vector<std::uint32_t>(length))
                                 : total(std::vector<std::int64_t>(length));
}

/// The first `count` of some new elements. They move to a smaller block if most of theirs would lie idle.
inline Elements first_of(const Elements& room, std::int64_t count) {
  const core::Layout layout = launch::contiguous_layout({1, {count}}, room.type().size);
  Elements used(room.storage(), layout, room.type());
  constexpr std::int64_t trifle = 1 << 16;
  if (count < room.count() / 4 && room.bytes() > trifle) return used.clone();
  room.storage()->truncate(used.bytes());
  return used;
}

/// A scan whose results are packed. If room for `most` would crowd the device, a first run only counts them.
class PackingJob : public ScanJob {
public:
  /// Gives the results in one buffer for each type.
  std::vector<Elements> pack(const Task& task, std::int64_t most,
                             std::vector<const types::Description*> types) {
    types_ = std::move(types);
    scatters = true;
    total_ = scratch(task.device, 1, description_of(operand_types[0]));
    std::int64_t bytes = 0;
    for (const types::Description* type : types_) bytes += type->size;
    const bool is_large =
        most > std::min(task.device.memory_bytes() / 8, task.device.max_buffer_bytes()) / bytes;
    std::int64_t count = attempt(task, is_large ? 0 : most);
    if (is_large && count != 0) count = std::min(count, attempt(task, count));
    for (Elements& room : rooms_) room = first_of(room, count);
    return std::move(rooms_);
  }

protected:
  ~PackingJob() = default;

  virtual void run(const Task& task) { TileScan::run(task, *this); }

  void declare_results(Step& step) {
    results_.clear();
    for (std::size_t i = 0; i < types_.size(); ++i) results_.push_back(step.write(rooms_[i], *types_[i]));
    total_memory_ = step.write(total_, description_of(operand_types[0]));
    capacity_ = step.argument(operand_types[0], rooms_[0].count());
    last_ = step.length - 1;
  }
  void put(std::size_t result, Word is_wanted, Word place, const Item& item) const {
    when(is_wanted & (place < capacity_), [&] { results_[result].store(place, item); });
  }
  /// Every element calls it with the number of results so far.
  void note_count(Word index, Word count) const {
    when(is_last(index), [&] { total_memory_.set(number(0), count); });
  }
  [[nodiscard]] Word is_last(Word index) const { return index == last_; }

private:
  std::int64_t attempt(const Task& task, std::int64_t capacity) {
    rooms_.clear();
    for (const types::Description* type : types_) rooms_.push_back(scratch(task.device, capacity, *type));
    run(task);
    return read_total(total_, task.reports_faults);
  }

  std::vector<const types::Description*> types_;
  std::vector<Elements> rooms_;
  Elements total_{nullptr, {}, {}};
  std::vector<Memory> results_;
  Memory total_memory_;
  Word capacity_;
  Word last_;
};

} // namespace rill::ordering
