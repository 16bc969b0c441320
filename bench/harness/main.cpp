#include "harness/first_launch.hpp"
#include "harness/suite.hpp"
#include "harness/table.hpp"

#include <benchmark/benchmark.h>

#include <iostream>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace bench {
namespace {

constexpr const char* usage = R"(Options:
  PATTERN      time only the contenders whose "work/name" matches this regular expression
  --samples=N  take N samples of each
  --cold       time each kernel's build with empty caches, on the tuned plan against the plain one
  --warm       the same with warm caches, which leaves the cost of Rill's passes
RILL_DEVICE chooses the device. Google Benchmark's options work too, such as --benchmark_out=FILE.
)";

struct Options {
  std::string pattern = benchmark::GetBenchmarkFilter();
  int samples = 0;
  std::optional<Caches> caches;
  std::string first_launch;
};

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) {
    const std::string value = word.substr(word.find('=') + 1);
    if (word == "--cold")
      options.caches = Caches::Cold;
    else if (word == "--warm")
      options.caches = Caches::Warm;
    else if (word.starts_with("--first-launch="))
      options.first_launch = value;
    else if (word.starts_with("--samples=") && std::atoi(value.c_str()) > 0)
      options.samples = std::atoi(value.c_str());
    else if (word.starts_with("-"))
      throw std::runtime_error("bad option " + word + "\n" + usage);
    else
      options.pattern = word;
  }
  return options;
}

/// Takes one sample. The trial lives from a contender's first repetition to its last, so only one holds
/// memory and threads at a time.
void repeat(benchmark::State& state, Contender& contender, int repetitions) {
  static std::unique_ptr<Trial> trial;
  if (!contender.failure.empty()) return state.SkipWithError(contender.failure.c_str());
  try {
    if (contender.samples.empty()) {
      trial = contender.make();
      trial->prepare();
    }
    for ([[maybe_unused]] const auto iteration : state)
      state.SetIterationTime(contender.samples.emplace_back(trial->sample()));
    if (std::ssize(contender.samples) < repetitions) return;
    trial->check();
  } catch (const std::exception& error) {
    contender.failure = error.what();
    std::cerr << "FAILED: " << contender.failure << '\n';
    state.SkipWithError(error.what());
  }
  trial.reset();
}

/// Shows each contender's time as soon as it is known, so that a run that is cut short is not lost.
class Progress : public benchmark::BenchmarkReporter {
public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs)
      if (run.aggregate_name == "median" || run.repetitions == 1)
        std::cerr << run.run_name.function_name << ' ' << run.GetAdjustedRealTime() << " ms\n";
  }
};

int run(const Options& options) {
  Suite suite;
  describe(suite);
  if (!options.first_launch.empty()) {
    report_first_launch(suite, options.first_launch, options.caches.value_or(Caches::Warm));
    return 0;
  }
  if (options.caches) suite = build_times(suite, *options.caches);

  for (Work& work : suite.works)
    for (Contender& contender : work.contenders) {
      const int repetitions = options.samples > 0 ? options.samples : work.repetitions;
      benchmark::RegisterBenchmark(
          (work.name + "/" + contender.name).c_str(),
          [&contender, repetitions](benchmark::State& state) { repeat(state, contender, repetitions); })
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond)
          ->Iterations(1)
          ->Repetitions(repetitions)
          ->DisplayAggregatesOnly();
    }

  Progress progress;
  benchmark::AddCustomContext("device", device_name());
  if (benchmark::RunSpecifiedBenchmarks(&progress, options.pattern) == 0) return 1;
  std::cout << "Device: " << device_name() << "\n\n";
  print_table(std::cout, suite, on_cpu());

  for (const Work& work : suite.works)
    for (const Contender& contender : work.contenders)
      if (!contender.failure.empty()) return 1;
  return 0;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, [] { std::cout << bench::usage; });
  try {
    return bench::run(bench::parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
