#pragma once

// Transforms for CPUs, where a group is the lanes of one SIMD vector.

#include <rill/algorithm/fft/stage.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace rill::fourier {

/// A lane's item in vector number `vector` of `count` items. The last vector is pulled back to end with them,
/// since doing some items twice is cheaper than masks.
inline Index lane_item(const Index& vector, const Index& lane, const Index& count) {
  const std::int64_t lanes = lane.high + 1;
  if (count.low < lanes) return lesser(vector * lanes + lane, count - 1);
  return lesser(vector * lanes, count - lanes) + lane;
}

/// Copies runs of neighbouring points, which the optimiser turns into transpositions.
inline void copy_in_runs(std::int64_t length, const Sequence& from, const Sequence& to) {
  constexpr std::int64_t run = 16;
  const auto copy = [&](const Index& digit, std::int64_t first, std::int64_t limit) {
    for (std::int64_t k = first; k < limit; ++k) to.set({digit, run, k}, from.get({digit, run, k}));
  };
  repeat(length / run, [&](const Index& digit) { copy(digit, 0, run); });
  copy(0, length / run * run, length);
}

/// A whole transform in each instance. An end is a row if its points, and not its lanes, are neighbours.
inline void transform_in_lane(std::int64_t length, const Ports& ports, const Roots& roots, bool reads_row,
                              bool writes_row) {
  const Stages stages = stages_of(radices_of(length), ports.gains != nullptr);
  if (stages.size() == 1) return transform_in_registers(length, ports);
  const std::array<Scratch, 2> scratch{Scratch(ir::Access::Array, roots.type, length),
                                       Scratch(ir::Access::Array, roots.type, length)};
  if (reads_row) copy_in_runs(length, *ports.input, scratch[stages.front().source()]);
  for (const Stage& stage : stages) {
    const Ports ends{stage.is_first() && !reads_row ? ports.input : &scratch[stage.source()],
                     stage.is_last() && !writes_row ? ports.output : &scratch[stage.target()], ports.gains};
    repeat(stage.butterflies(), [&](const Index& number) {
      transform_in_registers(stage.radix, Wings(stage, ends, number, roots).ports());
    });
  }
  if (writes_row) copy_in_runs(length, scratch[stages.back().target()], *ports.output);
}

/// A row of `radix * n` points as a matrix. Lanes take its columns for one butterfly, which transposes it,
/// and then its columns again for the rest.
inline void transform_across_lanes(std::int64_t length, std::int64_t radix, const Index& lane,
                                   const Ports& ports, const Roots& roots) {
  const Scratch matrix(ir::Access::Shared, roots.type, length);
  for (const Stage& stage : stages_of({radix, length / radix}, ports.gains != nullptr)) {
    if (!stage.is_first()) barrier();
    const Ports ends{stage.is_first() ? ports.input : &matrix, stage.is_last() ? ports.output : &matrix,
                     ports.gains};
    repeat(divide_up(stage.butterflies(), lane.high + 1), [&](const Index& vector) {
      const Wings wings(stage, ends, lane_item(vector, lane, stage.butterflies()), roots);
      transform_in_lane(stage.radix, wings.ports(), roots, false, false);
    });
  }
}

/// How `transform_across_lanes` cuts a length.
struct LaneSplit {
  /// 0 if it cannot.
  std::int64_t radix = 0;
  std::int64_t lanes = 0;
};

inline LaneSplit split_for_lanes(std::int64_t length, std::int64_t most_lanes, std::int64_t longest_in_lane) {
  LaneSplit best;
  std::int64_t least = 0;
  for (std::int64_t lanes = most_lanes; lanes >= 4; lanes /= 2)
    for (std::int64_t radix = lanes; radix <= longest_butterfly; ++radix) {
      const std::int64_t rest = length / radix;
      if (length % radix != 0 || rest < lanes || rest > longest_in_lane) continue;
      // Counts the vectors that each stage moves. The transposition costs about as much as a stage.
      const std::int64_t sweeps = static_cast<std::int64_t>(radices_of(rest).size());
      const std::int64_t cost = divide_up(rest, lanes) * radix * (radix > usual_radix ? 3 : 2) +
                                divide_up(radix, lanes) * rest * sweeps;
      if (best.radix != 0 && cost >= least) continue;
      best = {radix, lanes};
      least = cost;
    }
  return best;
}

} // namespace rill::fourier
