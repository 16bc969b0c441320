#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/types/element.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace rill::testing {

/// Shapes that tiles and vectors divide badly: empty, single, thin, and on both sides of powers of two.
RILL_DECL std::vector<core::Extents> awkward_shapes(std::size_t rank);

/// Gives each component of `count` elements a value from `low` to `high` that its type can hold. The values
/// depend on the seed alone.
RILL_DECL void fill_at_random(void* elements, std::size_t count, const types::Description& type,
                              std::optional<double> low, std::optional<double> high, std::uint64_t seed);

} // namespace rill::testing

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/testing/samples.ipp>
#endif
