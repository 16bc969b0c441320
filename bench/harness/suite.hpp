#pragma once

#include "harness/trial.hpp"

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {

/// The least ratio of a peer's time to Rill's that is wanted on each kind of device. Zero is no target.
struct Goal {
  double cpu = 0;
  double gpu = 0;
};

struct Contender {
  std::string name;
  MakeTrial make;
  Goal goal;
  std::vector<double> samples = {};
  /// Why the result does not count.
  std::string failure = {};
};

/// One row of the table. The contender named "rill" is the one that the others are compared with.
struct Work {
  std::string name;
  std::vector<Contender> contenders = {};
  /// Samples of each contender, of which the median is shown.
  int repetitions = 5;
  /// The contenders live side by side and take their samples in turn, so that a spell in which the machine is
  /// slow touches them all.
  bool takes_turns = false;

  Work& add(std::string contender, MakeTrial make, Goal goal = {});
  Work& in_turns(int samples) {
    takes_turns = true;
    repetitions = samples;
    return *this;
  }
};

/// One program's table. A program defines `describe`; the harness supplies `main`.
struct Suite {
  std::deque<Work> works;
  /// Targets for the geometric mean of a peer's ratios.
  std::map<std::string, Goal> mean_goals;

  Work& add(std::string name);
};

void describe(Suite& suite);

/// Rill's default device, which the peers use too.
const std::string& device_name();
bool on_cpu();

/// The size that suits the kind of device.
inline int sized(int cpu, int gpu) { return on_cpu() ? cpu : gpu; }

/// Keeps `data` alive until the next call.
void hold_latest(std::shared_ptr<void> data);

/// Inputs for all contenders of one work: made on the first call, and dropped when another work makes its
/// own.
template <class Make, class Data = std::invoke_result_t<Make>>
std::function<Data&()> shared_data(Make make) {
  return [make, held = std::make_shared<std::weak_ptr<Data>>()]() -> Data& {
    if (held->expired()) {
      hold_latest(nullptr);
      const std::shared_ptr<Data> data = std::make_shared<Data>(make());
      hold_latest(data);
      *held = data;
    }
    return *held->lock();
  };
}

} // namespace bench
