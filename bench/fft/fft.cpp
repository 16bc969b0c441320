// Fourier transforms, convolution and the reverb. Rill's times include finding its plan and its output.

#include "job.hpp"

#include "harness/data.hpp"
#include "harness/suite.hpp"
#include "peers/peers.hpp"
#include "reverb/reverb.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <stdexcept>

namespace bench {
namespace {

using namespace rill;
using Complex = std::complex<float>;

template <class T>
std::span<const T> elements_of(std::span<const float> floats) {
  return {reinterpret_cast<const T*>(floats.data()), floats.size_bytes() / sizeof(T)};
}

template <class T>
class RillTrial : public QueuedTrial {
public:
  explicit RillTrial(const Job& job)
      : job_(job), input_(Shape{job.batch, job.height, job.length}, elements_of<T>(input_of(job))),
        taps_(elements_of<T>(taps_of(job))) {
    if (job.taps != 0) input_ = input_.view({0, job.batch}, {0, 1}, {0, job.samples()}).clone();
  }

  void run() override {
    output_ = {};
    if (job_.taps != 0)
      output_ = convolve(input_, taps_);
    else if constexpr (std::is_same_v<T, Complex>)
      output_ = job_.height == 1 ? fft(input_) : fft2(input_);
  }
  void finish() override { input_.device().finish(); }
  void check() override {
    check_output(job_, [&](std::size_t first, std::span<float> floats) {
      output_.slice(0, first / floats.size())
          .download(std::span(reinterpret_cast<T*>(floats.data()), floats.size_bytes() / sizeof(T)));
    });
  }

private:
  Job job_;
  Buffer<T, 3> input_;
  Buffer<T, 1> taps_;
  Buffer<T, 3> output_;
};

/// Elements in a batch.
int points() { return sized(1 << 23, 1 << 26); }

Work& add_job(Suite& suite, const std::string& name, const Job& job, [[maybe_unused]] Goal goal) {
  Work& work = suite.add(name).add("rill", [job]() -> std::unique_ptr<Trial> {
    if (job.is_real) return std::make_unique<RillTrial<float>>(job);
    return std::make_unique<RillTrial<Complex>>(job);
  });
#ifdef RILL_BENCH_OPENMP
  if (on_cpu())
    work.add(
        "fftw", [job] { return fftw_trial(job); }, goal);
#endif
#ifdef RILL_BENCH_CUFFT
  if (has_cuda())
    work.add(
        "cufft", [job] { return cufft_trial(job); }, goal);
#endif
  return work;
}

void add_power_of_two(Suite& suite, int length) {
  const Job job{length, points() / length};
  [[maybe_unused]] Work& work = add_job(suite, "fft_" + std::to_string(length), job, {0.7, 0.85});
#ifdef RILL_BENCH_CLFFT
  work.add("clfft", [job] { return clfft_trial(job); }, {.cpu = 2});
#endif
#ifdef RILL_BENCH_VKFFT
  work.add("vkfft", [job] { return vkfft_trial(job); }, {.cpu = 2});
#endif
}

constexpr int sample_rate = 48000;
constexpr int block = 256;

/// A sample is the 99th percentile of the times of 1,000 blocks, from the host's memory to the host's.
class ReverbTrial : public Trial {
public:
  void prepare() override { static_cast<void>(sample()); }

  double sample() override {
    std::vector<double> times(1000);
    for (double& time : times) {
      for (float& value : block_) value = random_real(-1, 1);
      played_.insert(played_.end(), block_.begin(), block_.end());
      time = seconds_for([&] { reverb_.process(block_); });
    }
    std::ranges::sort(times);
    return times[times.size() * 99 / 100];
  }

  void check() override {
    for (std::size_t at = 0; at < block_.size(); at += 51) {
      const std::size_t now = played_.size() - block_.size() + at;
      double expected = 0;
      for (std::size_t delay = 0; delay < response_.size(); delay += 2)
        expected += double{played_[now - delay]} * response_[delay + at % 2];
      if (!(std::abs(block_[at] - expected) < 1e-3)) throw std::runtime_error("the reverb's output is wrong");
    }
  }

private:
  static std::vector<float> two_seconds() {
    std::vector<float> response(std::size_t{2} * 2 * sample_rate);
    for (float& value : response) value = random_real(-1, 1);
    return response;
  }

  std::vector<float> response_ = two_seconds();
  reverb::Reverb reverb_{response_, 2, block};
  std::vector<float> block_ = std::vector<float>(std::size_t{2} * block);
  std::vector<float> played_;
};

/// Stands for the time that a block takes to play.
class Playback : public Trial {
public:
  double sample() override { return double{block} / sample_rate; }
  void check() override {}
};

} // namespace

void describe(Suite& suite) {
  for (int length = 256; length <= 4096; length *= 2) add_power_of_two(suite, length);
  constexpr Goal other_goal{0.5, 0.6};
  add_job(suite, "fft_1000", {1000, points() / 1000}, other_goal);
  add_job(suite, "fft_2p20", {1 << 20, points() >> 20}, other_goal);
  add_job(suite, "fft_2p20_single", {1 << 20, 1}, other_goal);
  add_job(suite, "fft2_2048", {2048, 1, 2048}, other_goal);
  for (const int length : {64, 480, 1009, 44100})
    add_job(suite, "other_" + std::to_string(length), {length, points() / length}, {});
  for (const bool is_real : {false, true})
    for (int length = 1024; length <= 4096; length *= 2)
      add_job(suite, (is_real ? "convolve_real_" : "convolve_") + std::to_string(length),
              {length, points() / length, 1, length / 4 + 1, is_real}, {1, 2});
  suite.add("reverb_p99")
      .add("rill", [] { return std::make_unique<ReverbTrial>(); })
      .add("playback", [] { return std::make_unique<Playback>(); }, {.cpu = 4});
}

} // namespace bench
