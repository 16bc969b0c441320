#pragma once

#include <rill/rill.hpp>

#include <vector>

namespace stress {

inline const auto add =
    rill::kernel([](rill::Uniform<int> step, rill::InOut<int, 1> value) { value += step; });
inline const auto pick = rill::kernel([](rill::Gather<int, 1> table, rill::Stream<int, 1> index,
                                         rill::Out<int, 1> out) { out = table[index]; });

/// Whether a launch gives the right answer.
inline bool adds_up() {
  rill::Buffer values{1, 2, 3};
  add(4, values);
  return values.to_vector() == std::vector{5, 6, 7};
}

} // namespace stress
