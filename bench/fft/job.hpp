#pragma once

#include "harness/trial.hpp"

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace bench {

/// Forward transforms of `batch` matrices, or the convolution of as many rows, in single precision.
struct Job {
  int length;
  int batch;
  int height = 1;
  /// A convolution has this many taps, and rows that give `length` outputs.
  int taps = 0;
  bool is_real = false;

  [[nodiscard]] int samples() const { return length + 1 - taps; }
  /// Elements of a row's spectrum.
  [[nodiscard]] int bins() const { return is_real ? length / 2 + 1 : length; }
  [[nodiscard]] std::size_t floats_in(int elements) const {
    return std::size_t{is_real ? 1U : 2U} * elements;
  }
  [[nodiscard]] std::size_t floats_each() const { return floats_in(length * height); }
  [[nodiscard]] std::size_t floats() const { return floats_each() * batch; }
  /// Outermost first.
  [[nodiscard]] std::vector<int> extents() const {
    return height == 1 ? std::vector{length} : std::vector{height, length};
  }
};

/// Valid until the next call. A convolution's rows are padded with zeros to `length`.
std::span<const float> input_of(const Job& job);
std::span<const float> taps_of(const Job& job);
/// The spectrum of the taps over `length`, as pairs of floats.
std::vector<float> gains_of(const Job& job);

/// Copies the output's floats from `first` on.
using ReadOutput = std::function<void(std::size_t first, std::span<float> floats)>;
/// Checks the first, a middle and the last item of the batch against double precision.
void check_output(const Job& job, const ReadOutput& read);

std::unique_ptr<Trial> fftw_trial(const Job& job);
std::unique_ptr<Trial> clfft_trial(const Job& job);
std::unique_ptr<Trial> vkfft_trial(const Job& job);
std::unique_ptr<Trial> cufft_trial(const Job& job);

} // namespace bench
