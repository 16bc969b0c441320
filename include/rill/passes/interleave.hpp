#pragma once

// Shuffles between interleaved data, as it lies in memory, and one vector for each field.

#include <rill/passes/emitter.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace rill::passes {

/// One lane of a vector. With no vector it is a value that nobody needs.
struct Lane {
  Id vector = none;
  int number = 0;
};
using Sequence = std::vector<Lane>;

inline Sequence lanes_of(Emitter& out, Id vector) {
  Sequence lanes;
  for (int number = 0; number < out[vector].lanes; ++number) lanes.push_back({vector, number});
  return lanes;
}

/// One vector with the given lanes, which come from vectors of that same width.
inline Id collect(Emitter& out, Sequence lanes) {
  const int width = static_cast<int>(lanes.size());
  while (true) {
    Id first = none;
    Id second = none;
    bool in_place = true;
    std::vector<int> pattern;
    for (int k = 0; k < width; ++k) {
      const Lane& lane = lanes[static_cast<std::size_t>(k)];
      if (first == none) first = lane.vector;
      if (second == none && lane.vector != first) second = lane.vector;
      const bool is_taken = lane.vector != none && (lane.vector == first || lane.vector == second);
      pattern.push_back(!is_taken ? k : lane.vector == first ? lane.number : width + lane.number);
      in_place = in_place && pattern.back() == k;
    }
    if (second == none && in_place) return first;
    const Id merged = out.shuffle(first, second, pattern);
    for (int k = 0; k < width; ++k) {
      Lane& lane = lanes[static_cast<std::size_t>(k)];
      if (lane.vector != none && (lane.vector == first || lane.vector == second)) lane = {merged, k};
    }
  }
}

/// The same sequence, held in as few vectors as can be.
inline Sequence compact(Emitter& out, const Sequence& lanes, int width) {
  Sequence packed;
  for (Sequence::const_iterator part = lanes.begin(); part != lanes.end(); part += width) {
    const Id vector = collect(out, {part, part + width});
    for (int number = 0; number < width; ++number) packed.push_back({vector, number});
  }
  return packed;
}

/// Field `field` of `width` records. Halving takes a logarithmic number of rounds, and the fields share them.
inline Id deinterleave(Emitter& out, const Sequence& records, std::size_t field, int width) {
  const std::size_t fields = records.size() / static_cast<std::size_t>(width);
  const std::size_t step = fields % 2 == 0 ? 2 : fields;
  Sequence picked;
  for (std::size_t k = field % step; k < records.size(); k += step) picked.push_back(records[k]);
  return step == fields ? collect(out, picked)
                        : deinterleave(out, compact(out, picked, width), field / 2, width);
}

/// The records whose fields are the given vectors.
inline Sequence interleave(Emitter& out, const std::vector<Id>& fields) {
  const std::size_t step = fields.size() % 2 == 0 ? 2 : fields.size();
  std::vector<Sequence> parts;
  for (std::size_t first = 0; first < step; ++first) {
    std::vector<Id> some;
    for (std::size_t k = first; k < fields.size(); k += step) some.push_back(fields[k]);
    parts.push_back(some.size() == 1 ? lanes_of(out, some[0]) : interleave(out, some));
  }
  Sequence records;
  for (std::size_t k = 0; k < parts[0].size(); ++k)
    for (const Sequence& part : parts) records.push_back(part[k]);
  return compact(out, records, out[fields[0]].lanes);
}

} // namespace rill::passes
