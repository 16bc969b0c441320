#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/source.hpp>

#include <vector>

namespace rill::launch {

/// Extends lazy streams, and decides when they run.
struct Fusion {
  using Pointer = Source::Pointer;

  /// These two throw ShapeError, and evaluate an input that would make too large a kernel.
  RILL_DECL static Pointer map(dsl::Routine routine, const types::Description& type,
                               std::vector<Pointer> inputs);
  RILL_DECL static Pointer resized(Pointer input, const core::Extents& extents);
  /// Evaluates a source whose positions do not follow from the new ones for free.
  RILL_DECL static Pointer reshaped(const Pointer& input, const core::Extents& extents);

  /// Writes the elements to `target`, which has their shape.
  RILL_DECL static void evaluate(const Pointer& source, const Elements& target);
  /// New contiguous elements on the source's device.
  RILL_DECL static Elements evaluate(const Pointer& source);
  /// Waits for a single value, or for all the elements in row-major order.
  RILL_DECL static void download(const Pointer& source, void* host);
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/fusion.ipp>
#endif
