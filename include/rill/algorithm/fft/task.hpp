#pragma once

#include <rill/core/scalar_type.hpp>

#include <cstdint>

namespace rill::fourier {

/// The most points of a padded row or matrix, and the most rows, so that positions fit an `int`.
inline constexpr std::int64_t most_points = std::int64_t{1} << 30;

/// All that decides which kernels a call runs, and their tables.
struct Task {
  enum class Kind : std::uint8_t {
    Complex,
    ToHalf,   ///< keeps the first length / 2 + 1 outputs
    FromHalf, ///< takes those, and gives real parts
    Taps,     ///< the gains of a Convolution
    Convolution,
  };

  Kind kind = Kind::Complex;
  core::Type type = core::Type::F32;
  std::int64_t length = 1;
  /// Each row is a matrix of `length` by `columns` points, whose columns are transformed.
  std::int64_t columns = 1;
  /// A real convolution takes blocks of 2 * length samples as the points (x[j] + i x[j + length]) *
  /// root(-j, 4 * length). Products of their spectra are convolutions that wrap around with a change of sign.
  bool is_folded = false;

  [[nodiscard]] bool has_blocks() const { return kind >= Kind::Taps; }
  friend bool operator==(const Task&, const Task&) = default;
};

/// What may change between calls of a Task.
struct Numbers {
  /// Of the input and of the output, when they are cut into blocks.
  std::int64_t input_length = 1;
  std::int64_t output_length = 1;
  /// Block b gives `step` outputs from b * step on, and reads from `lead` samples before them.
  std::int64_t blocks = 1;
  std::int64_t step = 0;
  std::int64_t lead = 0;
  double scale = 1;
  bool is_inverse = false;
};

} // namespace rill::fourier
