#pragma once

#include <cstdint>
#include <span>

namespace rill::ir {

/// Makes a launch a run of the rows, along the first dimension, of a larger one. The kernel sees the larger
/// one's positions and extents.
struct Window {
  /// The launch's first row, and the rows of the whole.
  std::int64_t origin = 0;
  std::int64_t rows = 0;
  /// For each of the kernel's parameters, its Memory::halo. Those past the end have none.
  std::span<const std::int32_t> halos{};
};

} // namespace rill::ir
