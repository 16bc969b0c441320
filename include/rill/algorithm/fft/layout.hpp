#pragma once

// Spreads one stage of a task over a kernel's groups, and traces that kernel.

#include <rill/algorithm/fft/ends.hpp>
#include <rill/algorithm/fft/lanes.hpp>
#include <rill/algorithm/fft/team.hpp>
#include <rill/launch/debugging.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace rill::fourier {

/// Lanes write some points twice, which a check would take for a race.
inline bool uses_lanes(const core::Target& target) {
  return target.plan == Plan::Cpu && !launch::checks_races();
}

inline std::int64_t lanes_of(const core::Target& target, core::Type type) {
  return type == core::Type::F32 ? std::clamp(target.lanes, 8, 16) : 8;
}

inline std::int64_t longest_in_lane(core::Type type) { return lane_bytes / 2 / core::size_of(type); }

/// The longest row that one kernel transforms.
inline std::int64_t longest_row(const core::Target& target, core::Type type) {
  if (!uses_lanes(target)) return group_capacity(target, type);
  return std::min(longest_cached_row, target.shared_bytes / 2 / core::size_of(type));
}

/// The radix of each pass over memory.
inline Factors pass_radices(std::int64_t length, std::int64_t columns, core::Type type,
                            const core::Target& target) {
  if (columns == 1 && length <= longest_row(target, type)) {
    const bool can_split = split_for_lanes(length, lanes_of(target, type), longest_in_lane(type)).radix != 0;
    if (!uses_lanes(target) || can_split || length <= longest_in_lane(type)) return {length};
  }
  if (uses_lanes(target)) return fewest_factors(length, longest_in_lane(type));
  return fewest_factors(length, group_capacity(target, type) * 2 * core::size_of(type) / least_run_bytes);
}

class Layout {
public:
  Layout(const Task& task, const Stage& stage, const core::Target& target)
      : stage_(stage), extents_{stage.count, stage.stride, task.columns}, has_lanes_(uses_lanes(target)),
        lanes_(lanes_of(target, task.type)) {
    if (!has_lanes_) {
      teams_ = {stage.radix, stage.role == Stage::Role::Middle, lines() > 1, task.type, target};
    } else if (lines() == 1 && stage.radix > longest_lane_row) {
      split_ = split_for_lanes(stage.radix, lanes_, longest_in_lane(task.type));
      if (split_.radix != 0) lanes_ = split_.lanes;
    }
  }

  /// Groups, and instances in each.
  [[nodiscard]] core::Extents domain(std::int64_t rows) const {
    if (!has_lanes_) return {2, {divide_up(rows * lines(), teams_.count), teams_.count * teams_.size}};
    if (lines() == 1) return {2, {split_.radix != 0 ? rows : divide_up(rows, lanes_), lanes_}};
    const std::int64_t fastest = extents_[fastest_digit()];
    return {2, {rows * (lines() / fastest) * divide_up(fastest, lanes_), lanes_}};
  }
  /// Butterflies in each row.
  [[nodiscard]] std::int64_t lines() const { return extents_[0] * extents_[1] * extents_[2]; }

  void trace(const Parameters& given, RootTable& table) const {
    ir::Builder& builder = ir::Builder::current();
    const std::int64_t instances = domain(1).of[1];
    builder.set_group({2, {1, instances}});
    const Index group(builder.group_position(0, core::Type::I32), 0, most_points);
    const Index local(builder.local_position(1), 0, instances - 1);
    const Roots roots{table, given.roots, given.task.type, !has_lanes_};
    if (has_lanes_)
      trace_lanes(given, roots, group, local);
    else
      trace_teams(given, roots, group, local);
  }

  /// Tells a CPU what it will read next, and that the output need not pass through the cache.
  void add_hints(ir::Kernel& trace, const Input& input) const {
    if (!has_lanes_) return;
    const std::int64_t next_row = split_.radix != 0 ? stage_.radix : lanes_ * stage_.radix;
    ir::Memory& source = trace.memories[0];
    if (input.is_buffer())
      source.lookahead = source.size * (is_row(stage_.reads_packed()) ? next_row : 2 * lines());
    const bool is_aligned = lines() == 1
                                ? (split_.radix != 0 ? split_.radix : stage_.radix) % lanes_ == 0
                                : extents_[fastest_digit()] % lanes_ == 0 && stage_.radix % lanes_ == 0;
    for (ir::Memory& memory : trace.memories)
      memory.is_filled = is_aligned && memory.access == ir::Access::Scatter;
  }

private:
  /// Which butterfly: its p, q and column, and its row.
  struct Place {
    std::array<Index, 3> digits{};
    Index row{};
  };

  /// One butterfly's ends in the kernel's buffers.
  struct Ends {
    Ends(const Parameters& given, const Stage& stage, const Place& place, const Roots& roots)
        : line(given, place.row, place.digits[2], stage.is_first(), stage.is_last()), gains(given, line),
          wings(stage, {&line, &line, &gains}, place.digits[1], place.digits[0], roots) {}

    Line line;
    Gains gains;
    Wings wings;
  };

  [[nodiscard]] std::size_t fastest_digit() const { return extents_[2] > 1 ? 2 : extents_[1] > 1 ? 1 : 0; }
  /// Whether a butterfly's own points are neighbours in memory, rather than those of neighbouring
  /// butterflies.
  [[nodiscard]] bool is_row(bool is_packed) const { return lines() == (is_packed ? stage_.count : 1); }

  static Place decode(Index number, const std::array<std::int64_t, 3>& extents) {
    Place place;
    for (std::size_t d = extents.size(); d-- > 0; number = number / extents[d])
      place.digits[d] = number % extents[d];
    place.row = number;
    return place;
  }

  void trace_lanes(const Parameters& given, const Roots& roots, const Index& group, const Index& lane) const {
    if (split_.radix != 0) {
      const Ends ends(given, stage_, {.row = group}, roots);
      return transform_across_lanes(stage_.radix, split_.radix, lane, ends.wings.ports(), roots);
    }
    const std::size_t fastest = fastest_digit();
    std::array<std::int64_t, 3> vectors = extents_;
    vectors[fastest] = divide_up(extents_[fastest], lanes_);
    Place place = decode(group, vectors);
    if (lines() == 1)
      place.row = lane_item(place.row, lane, given.rows);
    else
      place.digits[fastest] = lane_item(place.digits[fastest], lane, extents_[fastest]);
    transform_in_lane(stage_.radix, Ends(given, stage_, place, roots).wings.ports(), roots,
                      is_row(stage_.reads_packed()), is_row(stage_.writes_packed()));
  }

  void trace_teams(const Parameters& given, const Roots& roots, const Index& group,
                   const Index& local) const {
    const Seat reader = Seat::of(local, teams_, !is_row(stage_.reads_packed()));
    const Seat writer = Seat::of(local, teams_, !is_row(stage_.writes_packed()));
    // Teams past the end redo the last line, so that they reach each barrier.
    const bool is_ragged = lines() % teams_.count != 0;
    const Index total = given.rows * lines();
    const auto number = [&](const Seat& seat) { return group * teams_.count + seat.team; };
    const auto place = [&](const Seat& seat) {
      return decode(is_ragged ? lesser(number(seat), total - 1) : number(seat), extents_);
    };
    const Ends read(given, stage_, place(reader), roots);
    const Ends written(given, stage_, place(writer), roots);
    Ports ports = read.wings.ports();
    ports.output = &written.wings.output;
    transform_in_team(teams_, reader, writer, is_ragged ? number(writer) < total : Condition{}, ports, roots);
  }

  Stage stage_;
  std::array<std::int64_t, 3> extents_;
  bool has_lanes_;
  std::int64_t lanes_;
  LaneSplit split_;
  Teams teams_;
};

} // namespace rill::fourier
