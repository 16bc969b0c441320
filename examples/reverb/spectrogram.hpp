#pragma once

#include <rill/rill.hpp>

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

namespace reverb {

/// Time runs to the right, and frequency up to half the sample rate. Black is 90 dB under the loudest point.
/// Each channel is a band of the picture, the first at the top.
inline rill::Buffer<rill::uchar3, 2> spectrogram(std::span<const float> samples, int channels) {
  using namespace rill;
  constexpr int window = 1024;
  constexpr int most_columns = 1200;
  const std::int64_t length = std::ssize(samples) / channels;
  const std::int64_t hop = std::max<std::int64_t>(window / 16, (length + most_columns - 1) / most_columns);
  const int columns = static_cast<int>((length + hop - 1) / hop);

  // Each frame is centred on its column, and zero past the ends of the sound.
  const Buffer<float, 2> sound(Shape{length, channels}, samples);
  Buffer<float, 3> frames(Shape{channels, columns, window});
  kernel([](Uniform<std::int64_t> step, Gather<float, 2, Zero> from, Out<float, 3> frame) {
    const auto [channel, column, i] = indexof(frame);
    frame = from[column * step + i - window / 2][channel];
  })(hop, sound, frames);

  const auto hann = [](Value<int> i) {
    return 0.5F - 0.5F * cos(i * (2 * std::numbers::pi_v<float> / window));
  };
  const Buffer<float> taper = map(hann, iota(window));
  // The product is lazy, so it is computed as the transform reads it.
  const Buffer<std::complex<float>, 3> spectra =
      rfft(frames * resized(taper.reshaped(Shape{1, 1, window}), frames.shape()));
  const Buffer<float, 3> decibels = map([](auto z) { return 10 * log10(norm(z) + 1e-30F); }, spectra);
  const float loudest = std::max(std::ranges::max(decibels.to_vector()), -150.0F);

  constexpr int height = window / 2;
  Buffer<uchar3, 2> picture(Shape{channels * height, columns});
  kernel([](Uniform<float> top, Gather<float, 3> levels, Out<uchar3, 2> pixel) {
    const auto [row, column] = indexof(pixel);
    const Value<float> heat = 1 + (levels[row / height][column][height - 1 - row % height] - top) / 90;
    // From black through purple, red and yellow to white.
    pixel = saturate<uchar3>(255 * make<float3>(2 * heat, 2.2F * heat - 1,
                                                max(min(2.5F * heat, 1.4F - 2 * heat) * 0.7F, 5 * heat - 4)));
  })(loudest, decibels, picture);
  return picture;
}

} // namespace reverb
