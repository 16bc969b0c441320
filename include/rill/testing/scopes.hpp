#pragma once

#include <rill/launch/debugging.hpp>
#include <rill/runtime/device.hpp>

#include <iosfwd>
#include <string>
#include <vector>

namespace rill::testing {

/// Makes the CPU this thread's default device while it lives.
class CpuScope : public DeviceScope {
public:
  CpuScope() : DeviceScope("cpu") {}
};

struct Configuration {
  Device device;
  Plan plan;

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const Configuration& self) {
    const std::string name = self.plan == Plan::Plain ? "plain" : self.plan == Plan::Cpu ? "cpu" : "gpu";
    return out << "the " + name + " plan on " + self.device.name();
  }
};

/// Each device under the plain plan and the GPU plan, and each CPU under its own plan too.
inline std::vector<Configuration> configurations(const std::vector<Device>& among = devices()) {
  std::vector<Configuration> all;
  for (const Device& device : among)
    for (const Plan plan : {Plan::Plain, Plan::Cpu, Plan::Gpu})
      if (plan != Plan::Cpu || device.is_cpu()) all.push_back({device, plan});
  return all;
}

/// Selects a device and a plan for this thread while it lives.
class ConfigurationScope {
public:
  explicit ConfigurationScope(const Configuration& configuration)
      : device_(configuration.device), plan_(configuration.plan) {}

private:
  DeviceScope device_;
  PlanScope plan_;
};

} // namespace rill::testing
