// Times every operation through every way of calling it, against a copy that moves as many bytes.

#include "harness/trial.hpp"
#include "sweep/sweep.hpp"

#include <algorithm>
#include <cstdio>
#include <map>
#include <regex>
#include <stdexcept>

namespace sweep {
namespace {

constexpr const char* usage = R"(Options:
  PATTERN       only the cases whose "operation/input" matches this regular expression
  --bytes=N     the size of each input; may be repeated (default 100, 100000 and 100000000)
  --part=I/N    only every Nth of those cases, from the Ith (counting from 0)
  --build-only  run each case once and time nothing. Parts run side by side fill the program cache quickly
RILL_DEVICE chooses the device.)";

/// Results are checked up to this size.
constexpr std::int64_t checked_bytes = 1'000'000;

struct Options {
  std::regex pattern{""};
  std::vector<std::int64_t> sizes;
  int part = 0;
  int parts = 1;
  bool only_builds = false;
};

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) {
    std::smatch match;
    if (std::regex_match(word, match, std::regex("--bytes=([1-9][0-9]{1,8})"))) {
      options.sizes.push_back(std::stoll(match[1]));
    } else if (std::regex_match(word, match, std::regex("--part=([0-9]{1,4})/([1-9][0-9]{0,3})"))) {
      options.part = std::stoi(match[1]);
      options.parts = std::stoi(match[2]);
    } else if (word == "--build-only") {
      options.only_builds = true;
    } else if (word.starts_with("-")) {
      throw std::runtime_error("bad option " + word + "\n" + usage);
    } else {
      options.pattern = word;
    }
  }
  if (options.sizes.empty()) options.sizes = {100, 100'000, 100'000'000};
  return options;
}

double seconds_for(const std::function<void()>& run) {
  return bench::seconds_for([&] {
    run();
    rill::default_device().finish();
  });
}

/// The least time for one call and a wait, after a first call that may build programs.
double least_seconds(const std::function<void()>& run) {
  double least = seconds_for(run);
  double total = 0;
  for (int runs = 0; runs < 20 && total < (runs < 3 ? 0.05 : 0.002); ++runs) {
    const double seconds = seconds_for(run);
    least = std::min(least, seconds);
    total += seconds;
  }
  return least;
}

/// The time of a copy that reads and writes `bytes_moved` in all. Near sizes share one measurement.
double copy_seconds(double bytes_moved) {
  static std::map<std::int64_t, double> known;
  const double half = bytes_moved / 2;
  auto near = known.lower_bound(static_cast<std::int64_t>(half * 0.9));
  if (near == known.end() || static_cast<double>(near->first) > half * 1.1) {
    rill::Buffer<float> source(static_cast<std::int64_t>(half / 4) + 1);
    rill::Buffer<float> target(source.shape());
    source.fill(1);
    const auto run = [&] { copy(source, target); };
    near = known.emplace(4 * source.size(), std::min(least_seconds(run), least_seconds(run))).first;
  }
  return near->second * half / static_cast<double>(near->first);
}

/// Prints a row, and returns whether its results were right.
bool measure(const Case& subject, const Options& options) {
  std::string complaint;
  std::printf("| %-36s ", subject.name.c_str());
  for (const std::int64_t bytes : options.sizes) {
    try {
      const Job job = subject.prepare(bytes);
      const double seconds = options.only_builds ? seconds_for(job.run) : least_seconds(job.run);
      if (!options.only_builds)
        std::printf("| %10.1f us %7.1fx ", seconds * 1e6, seconds / copy_seconds(job.bytes_moved));
      if (bytes <= checked_bytes) complaint += subject.check(bytes).complaint;
    } catch (const std::exception& error) {
      complaint += error.what();
    }
  }
  std::printf("|%s%s\n", complaint.empty() ? "" : " FAILED: ", complaint.c_str());
  std::fflush(stdout);
  return complaint.empty();
}

int run(const Options& options) {
  Cases cases;
  add_memory(cases);
  add_kernels(cases);
  add_algorithms(cases);
  std::erase_if(cases,
                [&](const Case& subject) { return !std::regex_search(subject.name, options.pattern); });
  if (cases.empty()) throw std::runtime_error("no case matches the pattern");

  std::printf("Device: %s\nThe least time for a call and a wait, and its ratio to a copy that moves as "
              "much.\n\n| %-36s ",
              rill::default_device().name().c_str(), "operation/input");
  for (const std::int64_t bytes : options.sizes)
    std::printf("| %16lld bytes ", static_cast<long long>(bytes));
  std::printf("|\n|---");
  for (std::size_t column = 0; column < options.sizes.size(); ++column) std::printf("|---");
  std::printf("|\n");

  bool is_right = true;
  for (int i = options.part; i < std::ssize(cases); i += options.parts)
    is_right = measure(cases[static_cast<std::size_t>(i)], options) && is_right;
  return is_right ? 0 : 1;
}

} // namespace
} // namespace sweep

int main(int argc, char** argv) {
  try {
    return sweep::run(sweep::parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
