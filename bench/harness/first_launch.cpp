#include "harness/first_launch.hpp"

#include "harness/process.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

struct Child {
  std::string path;
  Caches caches;
  bool is_plain = false;
  bool less_second_run = false;
};

class FirstLaunch : public Trial {
public:
  explicit FirstLaunch(Child child) : child_(std::move(child)) {}

  void prepare() override {
    if (child_.caches == Caches::Warm) sample();
  }

  double sample() override {
    const ScratchFolder empty;
    const bool is_cold = child_.caches == Caches::Cold;
    std::vector<std::string> command{"env"};
    if (child_.is_plain) command.emplace_back("RILL_PLAN=plain");
    if (is_cold)
      for (const char* cache : {"RILL_CACHE_DIR=", "POCL_CACHE_DIR=", "CUDA_CACHE_PATH="})
        command.push_back(cache + empty.path().string());
    command.push_back(std::filesystem::read_symlink("/proc/self/exe").string());
    command.push_back("--first-launch=" + child_.path);
    command.emplace_back(is_cold ? "--cold" : "--warm");

    double first = 0;
    double second = 0;
    if (!(std::istringstream(run_process(command)) >> first >> second))
      throw std::runtime_error("the new process printed no times");
    // A tenth of a millisecond is below the noise of the difference.
    return child_.less_second_run ? std::max(first - second, 1e-4) : first;
  }

  /// Each process checks its own result, and `sample` throws if one fails.
  void check() override {}

private:
  Child child_;
};

MakeTrial trial_of(const Child& child) {
  return [child] { return std::make_unique<FirstLaunch>(child); };
}

/// A driver loads its compiler on the first build, which would hide the difference between two kernels.
void load_compiler() {
  rill::Buffer<int, 1> one(rill::Shape{1});
  rill::kernel([](rill::Out<int, 1> out) { out = 1; })(one);
  rill::default_device().finish();
}

} // namespace

MakeTrial first_launch(const std::string& path, Caches caches) { return trial_of({path, caches}); }

Suite build_times(const Suite& suite, Caches caches) {
  Suite builds;
  const Goal goal = caches == Caches::Cold ? Goal{0.5, 0.5} : Goal{};
  for (const Work& work : suite.works) {
    const std::string path = work.name + "/rill";
    builds.add(work.name)
        .add("rill", trial_of({.path = path, .caches = caches, .less_second_run = true}))
        .add("plain", trial_of({.path = path, .caches = caches, .is_plain = true, .less_second_run = true}),
             goal)
        .repetitions = 1;
  }
  return builds;
}

void report_first_launch(const Suite& suite, const std::string& path, Caches caches) {
  for (const Work& work : suite.works)
    for (const Contender& contender : work.contenders) {
      if (work.name + "/" + contender.name != path) continue;
      const std::unique_ptr<Trial> trial = contender.make();
      QueuedTrial* queued = dynamic_cast<QueuedTrial*>(trial.get());
      if (queued == nullptr) throw std::runtime_error(path + " launches no kernel");
      if (caches == Caches::Cold) load_compiler();
      queued->reset();
      queued->finish();
      const double first = queued->time(1);
      std::cout << first << ' ' << queued->time(1) << '\n';
      queued->check();
      return;
    }
  throw std::runtime_error("there is no benchmark " + path);
}

} // namespace bench
