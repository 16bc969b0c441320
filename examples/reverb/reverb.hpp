#pragma once

// A convolution reverb for an audio callback. This header needs only Rill.
//
// The impulse response is cut into partitions of one block each, and the spectrum of each is kept. So is
// the spectrum of every recent block of input. The next block of output is the sum of their products:
// the newest block with the first partition, the one before it with the second, and so on.

#include <rill/rill.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace reverb {

class Reverb {
public:
  /// Samples are interleaved, here and in `process`. Each channel has its own response. This builds the
  /// kernels and takes all the memory that `process` needs, so call it before the audio starts.
  Reverb(std::span<const float> response, int channels, int block_frames,
         const rill::Device& device = rill::default_device())
      : channels_(positive(channels, "channels")), frames_(positive(block_frames, "frames in a block")),
        recent_(channels_ * 2 * frames_), wet_(recent_.size()),
        window_(rill::Shape{channels_, 2 * frames_}, device), partitions_(spectra_of(response, device)),
        history_(partitions_.shape(), device), mixed_(rill::Shape{channels_, frames_ + 1}, device) {
    std::vector<float> silence(channels_ * frames_);
    process(silence);
  }

  /// Replaces one block of input by the reverberated sound. It adds no delay.
  void process(std::span<float> block) {
    if (block.size() != channels_ * frames_)
      throw std::invalid_argument("the reverb takes blocks of " + std::to_string(channels_ * frames_) +
                                  " samples, not " + std::to_string(block.size()));
    for (std::size_t channel = 0; channel < channels_; ++channel) {
      float* const row = &recent_[channel * 2 * frames_];
      std::copy_n(row + frames_, frames_, row);
      for (std::size_t i = 0; i < frames_; ++i) row[frames_ + i] = block[i * channels_ + channel];
    }

    window_.upload(recent_);
    newest_ = (newest_ == 0 ? static_cast<int>(history_.extent(0)) : newest_) - 1;
    rill::copy(rill::rfft(window_), history_.slice(0, newest_));
    mix();
    rill::irfft(mixed_, 2 * frames_).download(wet_);

    // The first half of each row has wrapped around, and is dropped.
    for (std::size_t channel = 0; channel < channels_; ++channel)
      for (std::size_t i = 0; i < frames_; ++i)
        block[i * channels_ + channel] = wet_[(2 * channel + 1) * frames_ + i];
  }

  /// Forgets the sound so far, as when the host stops or seeks.
  void reset() {
    std::ranges::fill(recent_, 0.0F);
    history_.fill(0);
  }

private:
  using Complex = std::complex<float>;
  /// By partition, channel and frequency.
  using Spectra = rill::Buffer<Complex, 3>;

  static std::size_t positive(int count, const std::string& what) {
    if (count < 1) throw std::invalid_argument("the number of " + what + " must be 1 or more");
    return static_cast<std::size_t>(count);
  }

  [[nodiscard]] Spectra spectra_of(std::span<const float> response, const rill::Device& device) const {
    if (response.empty() || response.size() % channels_ != 0)
      throw std::invalid_argument("the impulse response must hold one or more whole frames");
    const std::size_t length = response.size() / channels_;
    const rill::Shape shape{(length + frames_ - 1) / frames_, channels_, 2 * frames_};
    std::vector<float> padded(static_cast<std::size_t>(shape.count()));
    for (std::size_t i = 0; i < length; ++i)
      for (std::size_t channel = 0; channel < channels_; ++channel)
        padded[(i / frames_ * channels_ + channel) * 2 * frames_ + i % frames_] =
            response[i * channels_ + channel];
    return rill::rfft(rill::Buffer<float, 3>(shape, padded, device));
  }

  void mix() {
    using namespace rill;
    const auto sum_products = kernel([](Uniform<int> newest, Gather<Complex, 2> history,
                                        Gather<Complex, 2> partitions, Out<Complex, 1> mixed) {
      const Value<int> bin = indexof(mixed);
      const Value<int> count = history.extent(0);
      Var<Complex> total;
      for (const Value<int>& age : range(count)) {
        const Value<int> slot = select(age < count - newest, newest + age, newest + age - count);
        total += history[slot][bin] * partitions[age][bin];
      }
      mixed = total;
    });
    const Shape flat{history_.extent(0), mixed_.size()};
    sum_products(newest_, history_.reshaped(flat), partitions_.reshaped(flat),
                 mixed_.reshaped(Shape{mixed_.size()}));
  }

  std::size_t channels_;
  std::size_t frames_;
  /// For each channel, the last two blocks of input, and as many of output.
  std::vector<float> recent_;
  std::vector<float> wet_;
  rill::Buffer<float, 2> window_;
  Spectra partitions_;
  /// A ring, in which each block is followed by the one before it.
  Spectra history_;
  int newest_ = 0;
  rill::Buffer<Complex, 2> mixed_;
};

} // namespace reverb
