#include "job.hpp"

#include <omp.h>

#include <bit>
#include <numeric>

namespace bench {
namespace {

class OpenMpRunner : public Runner {
public:
  explicit OpenMpRunner(const Job& job) : job_(job), output_(std::max<std::size_t>(job.input.size(), bins)) {}

  void run() override { job_.algorithm == Algorithm::Filter ? filter() : histogram(); }
  Result result() override { return {Words(output_.data(), output_.data() + count_)}; }

private:
  /// Each thread counts its part in SIMD lanes, and then copies it without a branch.
  void filter() {
    const std::uint32_t* const in = job_.input.data();
    std::uint32_t* const out = output_.data();
    const std::size_t n = job_.input.size();
    std::vector<std::size_t> counts(static_cast<std::size_t>(omp_get_max_threads()));
#pragma omp parallel
    {
      const std::size_t threads = static_cast<std::size_t>(omp_get_num_threads());
      const std::size_t thread = static_cast<std::size_t>(omp_get_thread_num());
      const std::size_t first = n * thread / threads;
      const std::size_t limit = n * (thread + 1) / threads;
      std::uint32_t kept = 0;
#pragma omp simd reduction(+ : kept)
      for (std::size_t i = first; i < limit; ++i) kept += std::bit_cast<float>(in[i]) < threshold ? 1U : 0U;
      counts[thread] = kept;
#pragma omp barrier
      std::size_t next = std::accumulate(counts.data(), counts.data() + thread, std::size_t{0});
      for (std::size_t i = first, end = next + kept; next < end; ++i) {
        const std::uint32_t word = in[i];
        out[next] = word;
        next += std::bit_cast<float>(word) < threshold ? 1U : 0U;
      }
    }
    count_ = std::accumulate(counts.begin(), counts.end(), std::size_t{0});
  }

  void histogram() {
    const std::uint32_t* const in = job_.input.data();
    std::uint32_t* const counts = output_.data();
    const std::size_t n = job_.input.size();
    count_ = bins;
    std::fill_n(counts, bins, 0U);
#pragma omp parallel for reduction(+ : counts[ : bins])
    for (std::size_t i = 0; i < n; ++i) {
      const float x = std::bit_cast<float>(in[i]);
      if (x >= 0 && x < 1) ++counts[static_cast<int>(x * bins)];
    }
  }

  const Job& job_;
  Words output_;
  std::size_t count_ = 0;
};

} // namespace

std::unique_ptr<Runner> openmp_runner(const Job& job) { return std::make_unique<OpenMpRunner>(job); }

} // namespace bench
