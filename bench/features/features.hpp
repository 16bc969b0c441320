#pragma once

#include "harness/kernel_work.hpp"

#include <string>

namespace bench {

inline constexpr Goal feature_goal{0.9, 0.9};

/// Adds the rows `name`_small and `name`_large against hand-written OpenCL. `make` takes the side of a square
/// and gives a problem with about that many elements.
template <class Launch, class Make>
auto add_feature(Suite& suite, const std::string& name, const std::string& kernel, Launch launch, Make make) {
  const auto add = [&](const std::string& suffix, int side) {
    auto work = add_kernel(suite, name + suffix, kernel, launch, [make, side] { return make(side); });
    work.against("opencl", feature_goal);
    work.work().in_turns(15);
    return work;
  };
  return std::array{add("_small", 64), add("_large", sized(2048, 4096))};
}

/// One square image in and one out.
inline auto image_problem(int side) {
  const rill::Shape shape{side, side};
  return with_arguments({{side, side}}, random_floats(shape), output<float>(shape));
}

void add_language_features(Suite& suite);
void add_memory_features(Suite& suite);

} // namespace bench
