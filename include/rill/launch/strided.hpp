#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/region.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

// Kernels for the copies and fills that a driver's own commands cannot do, or do slowly.
namespace rill::launch {

/// Merges the neighbouring dimensions that both layouts, of one shape, step through evenly. One remains.
RILL_DECL void merge_dimensions(core::Layout& a, core::Layout& b);

/// Whether a kernel moves so many contiguous bytes faster than the driver's command.
RILL_DECL bool prefers_kernel(const runtime::Storage& storage, std::int64_t bytes);

/// The regions have one shape, are on one queue, and do not overlap.
RILL_DECL void copy_strided(Region source, Region target, ElementType type);
RILL_DECL void fill_strided(Region target, ElementType type, std::span<const std::byte> value);

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/strided.ipp>
#endif
