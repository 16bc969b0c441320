#pragma once

#include <rill/core/extents.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace rill::ir {

/// A place in a kernel that can fault.
struct FaultSite {
  enum class Kind : std::uint8_t { Subscript, Member, Division, Check, Race, Halo };

  Kind kind = Kind::Subscript;
  /// All but Division and Check: the memory. Subscript: its dimension. Member: the array's length.
  std::uint32_t memory = 0;
  std::int64_t detail = 0;
  bool is_unsigned = false;
  /// Check: the user's message.
  std::string text{};
  /// Race: the kernel's Group.
  core::Extents group{};
};

/// What the first faulting instance of a launch writes. It must be zero before the launch.
struct FaultRecord {
  /// One more than the site's index, or 0 if nothing faulted.
  std::uint32_t site;
  std::uint32_t unused;
  /// For a race, the element's row-major number in the high half, and the other instance's in the low half:
  /// in the domain for a Scatter, and in the group for a Shared.
  std::int64_t subscript;
  /// The instance's row-major number in the domain.
  std::int64_t instance;
};

} // namespace rill::ir
