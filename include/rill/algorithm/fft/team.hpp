#pragma once

// Transforms for GPUs. A team of instances keeps one transform in its registers, and trades points through
// Shared memory between stages. A group holds several teams.

#include <rill/algorithm/fft/stage.hpp>
#include <rill/core/target.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::fourier {

/// The scalars of Shared memory that a group may have.
inline std::int64_t shared_scalars(const core::Target& target, core::Type type) {
  return std::min(target.shared_bytes, group_bytes) / core::size_of(type);
}

/// The most points that a group can transform at once, which leaves room for padding.
inline std::int64_t group_capacity(const core::Target& target, core::Type type) {
  return static_cast<std::int64_t>(std::bit_floor(
      size_of(std::min(shared_scalars(target, type) * 3 / 4, target.max_group_size * longest_butterfly))));
}

struct Teams {
  Teams() = default;
  /// `are_columns` says that the points of neighbouring teams are neighbours in a buffer.
  Teams(std::int64_t length, bool convolves, bool are_columns, core::Type type, const core::Target& target) {
    const Factors radices = radices_of(length);
    const std::int64_t most = std::min(largest_group, target.max_group_size);
    const std::int64_t point_bytes = 2 * std::int64_t{core::size_of(type)};
    size = length / radices.back();
    size = divide_up(size, divide_up(size, most));
    count = std::max(std::min(usual_group, most) / size, are_columns ? usual_run_bytes / point_bytes : 1);
    count = std::min({count, most / size, group_capacity(target, type) / length});
    if (are_columns) count = static_cast<std::int64_t>(std::bit_floor(size_of(count)));
    for (;; count /= 2) {
      for (const bool split : {false, true}) {
        is_split = split;
        lay_out(radices, convolves, are_columns, bank_bytes / (split ? point_bytes / 2 : point_bytes));
        if (count * pitch * (split ? 1 : 2) <= shared_scalars(target, type)) return;
      }
      if (count == 1) return;
    }
  }

  Stages stages;
  /// Instances in a team, and teams in a group.
  std::int64_t size = 1;
  std::int64_t count = 1;
  /// Cells of Shared memory for each team.
  std::int64_t pitch = 1;
  /// Real and imaginary parts take turns in the same cells.
  bool is_split = false;

private:
  static constexpr std::int64_t bank_bytes = 128;

  /// Pads, so that instances which write together reach different banks.
  void lay_out(const Factors& radices, bool convolves, bool are_columns, std::int64_t banks) {
    const auto padded = [&](std::int64_t cells, std::int64_t residue) {
      return cells + ((residue - cells) & (banks - 1));
    };
    pitch = 1;
    stages = stages_of(radices, convolves, [&](const Stage& stage) {
      const std::int64_t tight = stage.stride * stage.radix;
      std::int64_t loose = stage.stride == 1 ? tight | 1 : padded(tight, stage.stride);
      if (4 * loose > 5 * tight) loose = tight;
      pitch = std::max(pitch, loose * stage.count);
      return loose;
    });
    if (count > 1 && stages.size() > 1)
      pitch = padded(pitch, are_columns ? std::max<std::int64_t>(banks / count, 1) : size);
  }
};

/// An instance's team within its group, and its rank within that team.
struct Seat {
  Index team;
  Index rank;

  static Seat of(const Index& local, const Teams& teams, bool are_columns) {
    if (are_columns) return {local % teams.count, local / teams.count};
    return {local / teams.size, local % teams.size};
  }
};

/// Points in one instance's registers. They are read in the order in which they were put there.
class Hand final : public Sequence {
public:
  [[nodiscard]] Complex get(const Spot& /*spot*/) const override { return values[next_++]; }
  void set(const Spot& spot, const Complex& value) const override {
    spots.push_back(spot);
    values.push_back(value);
  }

  mutable std::vector<Spot> spots;
  mutable Points values;
  /// Whether the points are a butterfly's own, and not a spare instance's copies.
  Condition is_needed;

private:
  mutable std::size_t next_ = 0;
};

/// Carries points from the hands that one stage filled to those that the next will read.
class Exchange {
public:
  Exchange(const Teams& teams, core::Type type)
      : teams_(teams), cells_(ir::Access::Shared, type, !teams.is_split, {1, {teams.count * teams.pitch}}) {}

  void pass(const std::vector<Hand>& from, const Index& from_team, std::vector<Hand>& to,
            const Index& to_team) {
    for (const bool is_second : {false, true}) {
      if (is_second && !teams_.is_split) break;
      if (is_used_) barrier();
      is_used_ = true;
      for (const Hand& hand : from)
        when(hand.is_needed, [&] {
          for (std::size_t k = 0; k < hand.spots.size(); ++k)
            cells_.write({cell(from_team, hand.spots[k])},
                         is_second ? Complex{hand.values[k].im} : hand.values[k]);
        });
      barrier();
      for (Hand& hand : to)
        for (std::size_t k = 0; k < hand.spots.size(); ++k) {
          const Complex value = cells_.read({cell(to_team, hand.spots[k])});
          hand.values[k] = is_second ? Complex{hand.values[k].re, value.re} : value;
        }
    }
  }

private:
  [[nodiscard]] Index cell(const Index& team, const Spot& spot) const {
    return team * teams_.pitch + spot.index();
  }

  const Teams& teams_;
  Cells cells_;
  bool is_used_ = false;
};

/// An instance may sit in one team to read and in another to write, whichever keeps each end's accesses
/// together. The output belongs to the writer's team, and the other ports to the reader's.
inline void transform_in_team(const Teams& teams, const Seat& reader, const Seat& writer,
                              const Condition& writer_has_work, const Ports& ports, const Roots& roots) {
  Exchange exchange(teams, roots.type);
  std::vector<Hand> results;
  for (const Stage& stage : teams.stages) {
    const Seat& seat = stage.is_last() ? writer : reader;
    const std::size_t rounds = size_of(divide_up(stage.butterflies(), teams.size));
    std::vector<Hand> inputs(rounds);
    std::vector<Hand> outputs(rounds);
    std::vector<Wings> wings;
    for (std::size_t round = 0; round < rounds; ++round) {
      const Index number = seat.rank + static_cast<std::int64_t>(round) * teams.size;
      outputs[round].is_needed = number < stage.butterflies();
      wings.emplace_back(stage,
                         Ports{stage.is_first() ? ports.input : &inputs[round], &outputs[round], ports.gains},
                         lesser(number, stage.butterflies() - 1), roots);
      for (std::int64_t j = 0; j < stage.radix; ++j)
        inputs[round].set(wings.back().input.in_whole({.offset = j}), {});
    }
    if (!stage.is_first()) exchange.pass(results, reader.team, inputs, seat.team);
    for (const Wings& ends : wings) transform_in_registers(stage.radix, ends.ports());
    results = std::move(outputs);
  }
  for (const Hand& hand : results)
    when(writer_has_work & hand.is_needed, [&] {
      for (std::size_t k = 0; k < hand.spots.size(); ++k) ports.output->set(hand.spots[k], hand.values[k]);
    });
}

} // namespace rill::fourier
