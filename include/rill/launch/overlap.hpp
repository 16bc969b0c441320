#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>

#include <cstdint>

namespace rill::launch {

/// Whether two layouts in one allocation, with elements of the given sizes, have a byte in common. The answer
/// is exact, unless a million steps of search cannot settle it; then it is yes.
RILL_DECL bool overlap(const core::Layout& a, std::int64_t a_size, const core::Layout& b,
                       std::int64_t b_size);

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/overlap.ipp>
#endif
