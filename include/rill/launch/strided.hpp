#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/region.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

// Kernels for the copies and fills that a driver's own commands cannot do.
namespace rill::launch {

/// Merges the neighbouring dimensions that both layouts, of one shape, step through evenly. One remains.
RILL_DECL void merge_dimensions(core::Layout& a, core::Layout& b);

/// The regions have one shape, are on one queue, and do not overlap.
RILL_DECL void copy_strided(Region source, Region target, ElementType type);
RILL_DECL void fill_strided(Region target, ElementType type, std::span<const std::byte> value);

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/strided.ipp>
#endif
