#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace rill::core {

inline constexpr std::size_t max_rank = 4;

/// One number for each dimension, outermost first.
using Coordinates = std::array<std::int64_t, max_rank>;

/// A shape whose rank is known only at run time. Entries past the rank are zero.
struct Extents {
  std::size_t rank = 0;
  Coordinates of{};

  [[nodiscard]] constexpr std::int64_t count() const {
    // Unsigned, because the other extents of an empty shape may have any product.
    std::uint64_t product = 1;
    for (std::size_t d = 0; d < rank; ++d) product *= static_cast<std::uint64_t>(of[d]);
    return static_cast<std::int64_t>(product);
  }
  friend bool operator==(const Extents&, const Extents&) = default;
};

/// "{480, 640}"
inline std::string to_string(const Extents& extents) {
  std::string text = "{";
  for (std::size_t d = 0; d < extents.rank; ++d) text += (d == 0 ? "" : ", ") + std::to_string(extents.of[d]);
  return text + "}";
}

/// The position with this row-major number in a shape.
constexpr Extents position_of(std::int64_t number, const Extents& extents) {
  Extents position{.rank = extents.rank};
  for (std::size_t d = extents.rank; d-- > 0; number /= extents.of[d])
    position.of[d] = number % extents.of[d];
  return position;
}

/// "7", or "{3, 4}"
inline std::string position_text(const Extents& position) {
  return position.rank == 1 ? std::to_string(position.of[0]) : to_string(position);
}

/// Where the elements of a buffer or view lie in its allocation. The offset and strides count bytes, are
/// never negative, and are multiples of the element's alignment.
struct Layout {
  Extents extents;
  std::int64_t offset = 0;
  Coordinates strides{};

  friend bool operator==(const Layout&, const Layout&) = default;
};

/// Whether the elements follow each other in row-major order with no gaps.
constexpr bool is_contiguous(const Layout& layout, std::int64_t element_size) {
  if (layout.extents.count() == 0) return true;
  std::int64_t expected = element_size;
  for (std::size_t d = layout.extents.rank; d-- > 0;) {
    if (layout.extents.of[d] != 1 && layout.strides[d] != expected) return false;
    expected *= layout.extents.of[d];
  }
  return true;
}

/// One past the last byte that the layout reaches.
constexpr std::int64_t end_offset(const Layout& layout, std::int64_t element_size) {
  if (layout.extents.count() == 0) return layout.offset;
  std::int64_t last = layout.offset;
  for (std::size_t d = 0; d < layout.extents.rank; ++d)
    last += (layout.extents.of[d] - 1) * layout.strides[d];
  return last + element_size;
}

} // namespace rill::core
