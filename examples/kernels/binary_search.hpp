#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// For each key, the first position in `sorted` whose element is not less.
inline const auto binary_search = kernel([](Gather<int, 1> sorted, Stream<int, 1> key, Out<int, 1> position) {
  Var low = 0;
  Var<int> high = sorted.extent(0);
  while_([&] { return low < high; },
         [&] {
           Value<int> middle = low + (high - low) / 2;
           if_(sorted[middle] < key, [&] { low = middle + 1; }).else_([&] { high = middle; });
         });
  position = low;
});

} // namespace kernels
