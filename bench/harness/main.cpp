#include "harness/first_launch.hpp"
#include "harness/suite.hpp"
#include "harness/table.hpp"

#include <benchmark/benchmark.h>

#include <iostream>
#include <optional>
#include <span>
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

/// Takes and checks all the samples of these contenders. No others hold memory or threads meanwhile.
void measure(std::span<Contender> contenders, int repetitions) {
  std::vector<std::unique_ptr<Trial>> trials(contenders.size());
  const auto each = [&](const std::function<void(Contender&, std::unique_ptr<Trial>&)>& step) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      try {
        if (contenders[i].failure.empty()) step(contenders[i], trials[i]);
      } catch (const std::exception& error) {
        contenders[i].failure = error.what();
        std::cerr << "FAILED: " << error.what() << '\n';
      }
    }
  };
  each([](Contender& contender, std::unique_ptr<Trial>& trial) { (trial = contender.make())->prepare(); });
  for (int repetition = 0; repetition < repetitions; ++repetition)
    each([](Contender& contender, std::unique_ptr<Trial>& trial) {
      contender.samples.push_back(trial->sample());
    });
  each([](Contender& /*contender*/, std::unique_ptr<Trial>& trial) { trial->check(); });
}

/// Gives Google Benchmark one sample.
void report(benchmark::State& state, Work& work, Contender& contender, int repetitions, std::size_t sample) {
  if (contender.samples.empty() && contender.failure.empty())
    measure(work.takes_turns ? std::span(work.contenders) : std::span(&contender, 1), repetitions);
  if (!contender.failure.empty()) return state.SkipWithError(contender.failure.c_str());
  for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(contender.samples.at(sample));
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
          [&work, &contender, repetitions, sample = std::size_t{0}](benchmark::State& state) mutable {
            report(state, work, contender, repetitions, sample++);
          })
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
