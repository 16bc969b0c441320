#pragma once

#include <rill/core/scalar_type.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::passes {

/// What a program assumes of one buffer's layout. Nothing here changes with the buffer's length.
struct BufferForm {
  /// Its offset and strides are multiples of this many bytes, and are passed in that unit.
  std::int64_t unit = 1;
  /// One dimension may have a stride that is built into the program, in bytes. 0 if none has.
  std::size_t fixed_dimension = 0;
  std::int64_t fixed_stride = 0;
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
  bool shares_memory = false;
  core::Type index = core::Type::I32;
  /// By memory; those that are not buffers have no entry of use.
  std::vector<BufferForm> buffers;

  friend bool operator==(const Form&, const Form&) = default;
};

/// The most bytes of an Atomic target that count as small.
inline constexpr std::int64_t small_atomic_bytes = 16384;

} // namespace rill::passes
