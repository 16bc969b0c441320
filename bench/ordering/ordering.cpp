// Scans, filters, histograms and sorts.

#include "job.hpp"

#include "harness/data.hpp"
#include "harness/suite.hpp"
#include "peers/peers.hpp"

#include <rill/rill.hpp>

#ifdef RILL_BENCH_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#endif

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>

namespace bench {

Words positions(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0U);
  return words;
}

namespace {

using namespace rill;

bool is_sort(const Job& job) { return job.algorithm >= Algorithm::Sort; }
float real(std::uint32_t word) { return std::bit_cast<float>(word); }

Job make_job(Algorithm algorithm, std::size_t length) {
  Job job{algorithm, Words(length)};
  for (std::uint32_t& word : job.input)
    word = is_sort(job) ? random_bits() : std::bit_cast<std::uint32_t>(random_real(0, 1));
  return job;
}

bool is_sorted_copy(const Job& job, const Result& result) {
  const auto fingerprint = [](const Words& keys) {
    return std::transform_reduce(keys.begin(), keys.end(), std::uint64_t{0}, std::plus<>(),
                                 [](std::uint64_t key) { return (key + 1) * (key ^ key >> 13U) * key; });
  };
  const Words& keys = result.elements;
  if (keys.size() != job.input.size() || !std::ranges::is_sorted(keys) ||
      fingerprint(keys) != fingerprint(job.input))
    return false;
  // Following every value would take longer than all the timings.
  for (std::size_t i = 0; i < keys.size() && job.algorithm == Algorithm::SortByKey;
       i += 1 + keys.size() / 1000003)
    if (job.input.at(result.values.at(i)) != keys[i]) return false;
  return true;
}

bool is_right(const Job& job, const Result& result) {
  if (is_sort(job)) return is_sorted_copy(job, result);
  const Words& got = result.elements;
  if (job.algorithm == Algorithm::Histogram) {
    Words counts(bins);
    for (const std::uint32_t word : job.input) ++counts[static_cast<std::size_t>(real(word) * bins)];
    return got == counts;
  }
  std::size_t next = 0;
  std::size_t wrong = 0;
  double total = 0;
  for (const std::uint32_t word : job.input) {
    const bool is_there = next < got.size();
    if (job.algorithm == Algorithm::Scan) {
      total += real(word);
      wrong += is_there && std::abs(real(got[next++]) - total) <= 1e-3 * total ? 0U : 1U;
    } else {
      const std::size_t is_kept = real(word) < threshold ? 1 : 0;
      wrong += is_kept & (is_there && got[next] == word ? 0U : 1U);
      next += is_kept;
    }
  }
  return wrong == 0 && next == got.size();
}

class JobTrial : public QueuedTrial {
public:
  JobTrial(const Job& job, std::unique_ptr<Runner> runner) : job_(job), runner_(std::move(runner)) {}

  void prepare() override {
    if (is_sort(job_))
      sample();
    else
      QueuedTrial::prepare();
  }
  /// A sort is waited for each time, and a short one is repeated.
  double sample() override {
    if (!is_sort(job_)) return QueuedTrial::sample();
    double seconds = 0;
    int runs = 0;
    for (; seconds < 0.005; ++runs) {
      runner_->restore();
      finish();
      seconds += time(1);
    }
    return seconds / runs;
  }
  void run() override { runner_->run(); }
  void finish() override { runner_->finish(); }
  void check() override {
    if (!is_right(job_, runner_->result())) throw std::runtime_error("the result is wrong");
  }

private:
  const Job& job_;
  std::unique_ptr<Runner> runner_;
};

class RillRunner : public Runner {
public:
  explicit RillRunner(const Job& job) : job_(job) {
    if (is_sort(job))
      unsorted_ = Buffer<std::uint32_t>(job.input);
    else
      floats_ = Buffer<float>(std::span(reinterpret_cast<const float*>(job.input.data()), job.input.size()));
  }

  void restore() override {
    keys_ = unsorted_.clone();
    if (job_.algorithm == Algorithm::SortByKey) values_ = iota(static_cast<std::uint32_t>(keys_.size()));
  }
  void run() override {
    switch (job_.algorithm) {
    case Algorithm::Scan: kept_ = inclusive_scan(floats_); break;
    case Algorithm::Filter: kept_ = filter(floats_, [](auto x) { return x < threshold; }); break;
    case Algorithm::Histogram: counts_ = histogram(floats_, bins, 0, 1); break;
    case Algorithm::Sort: sort(keys_); break;
    case Algorithm::SortByKey: sort_by_key(keys_, values_); break;
    }
  }
  void finish() override { default_device().finish(); }
  Result result() override {
    if (is_sort(job_)) return {keys_.to_vector(), values_.to_vector()};
    if (job_.algorithm == Algorithm::Histogram)
      return {map([](auto count) { return cast<std::uint32_t>(count); }, counts_).to_vector()};
    return {map([](auto x) { return bit_cast<std::uint32_t>(x); }, kept_).to_vector()};
  }

private:
  const Job& job_;
  Buffer<float> floats_;
  Buffer<float> kept_;
  Buffer<std::uint64_t> counts_;
  Buffer<std::uint32_t> unsorted_;
  Buffer<std::uint32_t> keys_;
  Buffer<std::uint32_t> values_;
};

#ifdef RILL_BENCH_HIGHWAY
class HighwayRunner : public Runner {
public:
  explicit HighwayRunner(const Job& job) : job_(job) {}

  void restore() override { keys_ = job_.input; }
  void run() override { sorter_(keys_.data(), keys_.size(), hwy::SortAscending()); }
  Result result() override { return {keys_}; }

private:
  const Job& job_;
  hwy::Sorter sorter_;
  Words keys_;
};
#endif

struct Goals {
  /// On a CPU. With none, Boost.Compute lacks the algorithm.
  double boost_compute;
  double cub;
};

void add(Suite& suite, const std::string& name, Algorithm algorithm, int power, Goals goals) {
  const bool is_full = power > 20;
  const std::function<Job&()> job = shared_data([=] { return make_job(algorithm, std::size_t{1} << power); });
  Work& work = suite.add(is_full ? name : name + "_2^" + std::to_string(power));
  const auto enter = [&](const std::string& contender, auto make_runner, Goal goal) {
    work.add(
        contender, [=] { return std::make_unique<JobTrial>(job(), make_runner(job())); }, goal);
  };
  enter("rill", [](const Job& given) { return std::make_unique<RillRunner>(given); }, {});
  if (goals.boost_compute != 0)
    enter("boost_compute", boost_runner, is_full ? Goal{.cpu = goals.boost_compute} : Goal{1, 1});
  [[maybe_unused]] const Goal parity{.cpu = is_full ? 1.0 : 0.0};
#ifdef RILL_BENCH_OPENMP
  if (on_cpu() && (algorithm == Algorithm::Filter || algorithm == Algorithm::Histogram))
    enter("openmp", openmp_runner, parity);
#endif
#ifdef RILL_BENCH_HIGHWAY
  if (on_cpu() && algorithm == Algorithm::Sort)
    enter(
        "vqsort", [](const Job& given) { return std::make_unique<HighwayRunner>(given); }, parity);
#endif
#ifdef RILL_BENCH_CUDA
  if (has_cuda()) enter("cub", cub_runner, {.gpu = is_full ? goals.cub : 0});
#endif
}

} // namespace

void describe(Suite& suite) {
  for (const int power : {sized(24, 28), 20, 10}) {
    add(suite, "scan", Algorithm::Scan, power, {1.8, 0.95});
    add(suite, "filter", Algorithm::Filter, power, {5, 0.9});
    add(suite, "histogram", Algorithm::Histogram, power, {0, 0.9});
    add(suite, "sort", Algorithm::Sort, power, {10, 0.8});
    add(suite, "sort_by_key", Algorithm::SortByKey, power, {10, 0.8});
  }
}

} // namespace bench
