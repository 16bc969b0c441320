#pragma once

#include "support/example.hpp"
#include "support/picture.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

// Square grey pictures, from 0 for black to 1 for white, for the programs that process images.

namespace support {

inline constexpr float flower_grey = 0.85f;

/// A bright flower in the middle of a dark slope, between a square as bright and some stripes.
inline std::vector<float> test_card(int size, float noise) {
  std::vector<float> pixels = random_numbers(std::int64_t{size} * size, -noise, noise);
  const auto place = [&](int i) { return (static_cast<float>(i) + 0.5f) / static_cast<float>(size) - 0.5f; };
  for (int row = 0; row < size; ++row)
    for (int col = 0; col < size; ++col) {
      const float y = place(row);
      const float x = place(col);
      float grey = 0.25f + 0.2f * x;
      if (std::hypot(x, y) < 0.26f + 0.08f * std::sin(5 * std::atan2(y, x))) grey = flower_grey;
      if (std::max(std::abs(x + 0.38f), std::abs(y + 0.38f)) < 0.07f) grey = flower_grey - 0.01f;
      if (y > 0.38f && std::sin(50 * x) > 0) grey = 0.6f;
      pixels[static_cast<std::size_t>(std::int64_t{row} * size + col)] += grey;
    }
  return pixels;
}

/// The peak signal-to-noise ratio of a picture against the true one.
inline double decibels(const std::vector<float>& picture, const std::vector<float>& truth) {
  double squares = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) squares += std::pow(picture[i] - truth[i], 2);
  return 10 * std::log10(static_cast<double>(truth.size()) / squares);
}

inline void save_side_by_side(const std::string& stem, int size,
                              const std::vector<std::vector<float>>& panels) {
  std::vector<std::uint8_t> sheet;
  for (int row = 0; row < size; ++row)
    for (const std::vector<float>& panel : panels)
      for (const float grey : std::span(panel.begin() + row * size, static_cast<std::size_t>(size)))
        sheet.push_back(static_cast<std::uint8_t>(std::clamp(grey, 0.0f, 1.0f) * 255 + 0.5f));
  save_picture(stem, rill::Buffer(rill::Shape{size, size * std::ssize(panels)}, sheet));
}

} // namespace support
