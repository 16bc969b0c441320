#pragma once

#include <rill/core/scalar_type.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::passes {

/// What a program assumes of one buffer's layout. Nothing here changes with its outermost extent.
struct BufferForm {
  /// Its offset and strides are multiples of this many bytes, and are passed in that unit.
  std::int64_t unit = 1;
  /// One dimension may have a stride that is built into the program, in bytes. 0 if none has.
  std::size_t fixed_dimension = 0;
  std::int64_t fixed_stride = 0;
  /// The length of its rows, if they are short, follow each other, and the launch is large. Otherwise 0.
  std::int64_t row_length = 0;
  /// An edge policy has no element to fall back on.
  bool is_empty = false;
  /// An Atomic target of which each work-group can keep its own copy.
  bool is_small = false;

  friend bool operator==(const BufferForm&, const BufferForm&) = default;
};

/// What a program assumes of a launch. A launch of another form needs another program.
struct Form {
  std::size_t rank = 1;
  /// The domain is taken as one row, since no instance asks where it is and no buffer has gaps.
  bool is_flat = false;
  /// The length of a short last dimension that each instance loops over and `rank` leaves out, or 0.
  std::int64_t absorbed_length = 0;
  bool shares_memory = false;
  core::Type index = core::Type::I32;
  /// By memory; those that are not buffers have no entry of use.
  std::vector<BufferForm> buffers;

  friend bool operator==(const Form&, const Form&) = default;
};

/// Rows up to this length are short. Only a launch of this many instances repays a program for each length.
inline constexpr std::int64_t longest_short_row = 16;
inline constexpr std::int64_t smallest_short_row_launch = 1 << 15;

/// The most bytes of an Atomic target that count as small.
inline constexpr std::int64_t small_atomic_bytes = 16384;

} // namespace rill::passes
