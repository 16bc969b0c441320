#include "harness/suite.hpp"

#include <rill/runtime/device.hpp>

#include <utility>

namespace bench {

Work& Work::add(std::string contender, MakeTrial make, Goal goal) {
  contenders.push_back({std::move(contender), std::move(make), goal});
  return *this;
}

Work& Suite::add(std::string name) { return works.emplace_back(Work{std::move(name)}); }

const std::string& device_name() {
  static const std::string name = rill::default_device().name();
  return name;
}

bool on_cpu() { return rill::default_device().is_cpu(); }

void hold_latest(std::shared_ptr<void> data) {
  static std::shared_ptr<void> latest;
  latest = std::move(data);
}

} // namespace bench
