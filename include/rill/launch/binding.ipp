#pragma once

#include <rill/core/error.hpp>
#include <rill/launch/binding.hpp>

namespace rill::launch {

RILL_DECL void Call::require_domain(const core::Extents& extents) {
  if (required.rank != 0 && required != extents)
    throw ShapeError("an argument has the shape " + core::to_string(extents) + " but the domain is " +
                     core::to_string(required) + "; give them one shape");
  required = extents;
  domain = extents;
}

} // namespace rill::launch
