// FFTW on all cores, with measured plans.

#include "job.hpp"

#include <fftw3.h>
#include <omp.h>

#include <algorithm>
#include <type_traits>

namespace bench {
namespace {

using Floats = std::unique_ptr<float[], void (*)(void*)>;
using FftwPlan = std::shared_ptr<std::remove_pointer_t<fftwf_plan>>;

Floats allocate(std::size_t count) { return {fftwf_alloc_real(count), fftwf_free}; }
fftwf_complex* pairs(const Floats& floats) { return reinterpret_cast<fftwf_complex*>(floats.get()); }

class FftwTrial : public QueuedTrial {
public:
  explicit FftwTrial(const Job& job)
      : job_(job), input_(allocate(job.floats())), output_(allocate(job.floats())),
        spectrum_(allocate(job.taps == 0 ? 1 : std::size_t{2} * job.bins() * job.batch)) {
    fftwf_init_threads();
    fftwf_plan_with_nthreads(omp_get_max_threads());
    forward_ = plan(input_, job.taps == 0 ? output_ : spectrum_, FFTW_FORWARD);
    if (job.taps != 0) {
      backward_ = plan(spectrum_, output_, FFTW_BACKWARD);
      gains_ = gains_of(job);
    }
    std::ranges::copy(input_of(job), input_.get());
  }

  void run() override {
    fftwf_execute(forward_.get());
    if (job_.taps == 0) return;
    const int floats = 2 * job_.bins();
#pragma omp parallel for
    for (int row = 0; row < job_.batch; ++row) {
      float* __restrict const x = &spectrum_[static_cast<std::size_t>(row) * floats];
      const float* __restrict const h = gains_.data();
      for (int k = 0; k < floats; k += 2) {
        const float re = x[k] * h[k] - x[k + 1] * h[k + 1];
        x[k + 1] = x[k] * h[k + 1] + x[k + 1] * h[k];
        x[k] = re;
      }
    }
    fftwf_execute(backward_.get());
  }
  void finish() override {}
  void check() override {
    check_output(job_, [&](std::size_t first, std::span<float> floats) {
      std::copy_n(&output_[first], floats.size(), floats.begin());
    });
  }

private:
  [[nodiscard]] FftwPlan plan(const Floats& from, const Floats& to, int sign) const {
    const std::vector<int> extents = job_.extents();
    const int points = job_.length * job_.height;
    fftwf_plan made = nullptr;
    if (!job_.is_real)
      made = fftwf_plan_many_dft(static_cast<int>(extents.size()), extents.data(), job_.batch, pairs(from),
                                 nullptr, 1, points, pairs(to), nullptr, 1, points, sign, FFTW_MEASURE);
    else if (sign == FFTW_FORWARD)
      made = fftwf_plan_many_dft_r2c(1, &points, job_.batch, from.get(), nullptr, 1, points, pairs(to),
                                     nullptr, 1, job_.bins(), FFTW_MEASURE);
    else
      made = fftwf_plan_many_dft_c2r(1, &points, job_.batch, pairs(from), nullptr, 1, job_.bins(), to.get(),
                                     nullptr, 1, points, FFTW_MEASURE);
    return {made, fftwf_destroy_plan};
  }

  Job job_;
  Floats input_;
  Floats output_;
  Floats spectrum_;
  std::vector<float> gains_;
  FftwPlan forward_;
  FftwPlan backward_;
};

} // namespace

std::unique_ptr<Trial> fftw_trial(const Job& job) {
  // OpenMP's threads spin after a loop, and would hold up FFTW's own. So OpenMP runs FFTW's work too.
  fftwf_threads_set_callback(
      [](void* (*work)(char*), char* parts, std::size_t size, int count, void* /*context*/) {
#pragma omp parallel for
        for (int part = 0; part < count; ++part) work(parts + size * part);
      },
      nullptr);
  return std::make_unique<FftwTrial>(job);
}

} // namespace bench
