#pragma once

#include <rill/core/error.hpp>
#include <rill/core/shape.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/launch/execute.hpp>
#include <rill/launch/printed.hpp>
#include <rill/passes/races.hpp>
#include <rill/passes/window.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace rill::launch {

/// A launch together with the buffers and code that a Window, `print` and race checks add to it.
class Instrumented {
public:
  static bool is_needed(const Launch& launch) {
    return launch.window != nullptr || !launch.trace->printing.formats.empty() || checks_races();
  }

  /// A launch that will not run gets the shapes of its buffers, and no memory.
  Instrumented(const Launch& original, bool will_run)
      : launch_(original), printing_(original.trace->printing), will_run_(will_run),
        buffers_(original.buffers.begin(), original.buffers.end()) {
    if (!printing_.formats.empty()) {
      const Region records = new_words(record_buffer_words(printing_));
      buffers_.insert(buffers_.begin() + buffers_before(printing_.memory), records);
      records_ = records.storage;
      if (records_ != nullptr) reset_records(*records_);
    }
    if (original.window != nullptr) place_in_window(*original.window);
    if (checks_races()) add_race_checks();
    launch_.buffers = buffers_;
  }
  Instrumented(const Instrumented&) = delete;
  Instrumented& operator=(const Instrumented&) = delete;

  [[nodiscard]] const Launch& launch() const { return launch_; }
  /// Call once the launch is queued.
  void finish() const {
    if (records_ != nullptr) write_records(printing_, *records_);
  }

private:
  [[nodiscard]] std::ptrdiff_t buffers_before(std::uint32_t slot) const {
    const std::vector<ir::Memory>& memories = launch_.trace->memories;
    return std::count_if(memories.begin(), memories.begin() + slot,
                         [](const ir::Memory& memory) { return memory.is_buffer(); });
  }
  [[nodiscard]] const core::Extents& shape_of(std::uint32_t slot) const {
    return buffers_.at(static_cast<std::size_t>(buffers_before(slot))).layout.extents;
  }

  Region new_words(std::int64_t count) {
    const core::Extents extents{1, {count}};
    if (!will_run_) return {nullptr, contiguous_layout(extents, sizeof(std::uint32_t))};
    const Device device(launch_.placement.queue->shared_from_this());
    return owned_.emplace_back(device, extents, element_type<std::uint32_t>).region();
  }

  void place_in_window(const ir::Window& window) {
    placed_ =
        passes::place_in_window(*launch_.trace, window, static_cast<std::uint32_t>(launch_.arguments.size()));
    arguments_.assign(launch_.arguments.begin(), launch_.arguments.end());
    arguments_.insert(arguments_.end(), {window.origin, window.rows, window.origin, window.rows});
    launch_.trace = &*placed_;
    launch_.arguments = arguments_;
  }

  /// Arguments::check refuses the launch later if the buffers disagree on it.
  [[nodiscard]] core::Extents find_domain() const {
    core::Extents domain = launch_.domain;
    for (std::uint32_t slot = 0; slot < launch_.trace->memories.size() && domain.rank == 0; ++slot) {
      const ir::Memory& memory = launch_.trace->memories[slot];
      if (!memory.follows_domain()) continue;
      domain = shape_of(slot);
      if (memory.access == ir::Access::Row) domain.of[--domain.rank] = 0;
    }
    return domain;
  }

  void add_race_checks() {
    const core::Extents domain = find_domain();
    if (domain.rank == 0 || domain.count() <= 0) return;
    checked_ = passes::add_race_checks(*launch_.trace, domain.rank, *launch_.placement.target);
    if (!checked_) return;
    for (const passes::Shadow& shadow : checked_->shadows) {
      const bool is_scatter = launch_.trace->memories[shadow.memory].is_buffer();
      const std::int64_t count =
          is_scatter ? shape_of(shadow.memory).count() : domain.count() / launch_.trace->group.count();
      if (is_scatter && std::max(count, domain.count()) >= std::numeric_limits<std::uint32_t>::max())
        throw ShapeError("race checks take fewer than 2^32 - 1 instances and elements, but the domain is " +
                         core::to_string(domain) + " and a Scatter has the shape " +
                         core::to_string(shape_of(shadow.memory)) +
                         "; check a smaller launch, or run this one in a RaceCheckScope(false)");
      buffers_.push_back(new_words(count * shadow.words));
    }
    launch_.trace = &checked_->trace;
  }

  Launch launch_;
  const ir::Printing& printing_;
  bool will_run_;
  std::vector<Region> buffers_;
  std::vector<std::int64_t> arguments_;
  std::vector<Elements> owned_;
  runtime::Storage* records_ = nullptr;
  std::optional<ir::Kernel> placed_;
  std::optional<passes::RaceChecked> checked_;
};

} // namespace rill::launch
