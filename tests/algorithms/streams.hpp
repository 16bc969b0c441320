#pragma once

#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <cstdint>
#include <vector>

namespace streams {

/// The device's own plan and the portable one for GPUs.
inline std::vector<rill::Plan> tuned_plans() {
  const rill::Plan own = rill::default_device().plan();
  return own == rill::Plan::Gpu ? std::vector{own} : std::vector{own, rill::Plan::Gpu};
}

inline std::vector<rill::Plan> all_plans() {
  std::vector<rill::Plan> plans = tuned_plans();
  plans.push_back(rill::Plan::Plain);
  return plans;
}

/// `make(0)`, `make(1)`, ...
template <class Make>
auto tabulated(std::int64_t count, const Make& make) {
  std::vector<decltype(make(0))> values(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = make(static_cast<int>(i));
  return values;
}

template <class Work>
std::int64_t launches_in(const Work& work) {
  const std::int64_t before = rill::stats().launches;
  work();
  return rill::stats().launches - before;
}

} // namespace streams
