#pragma once

#include <rill/algorithm/fold_kernels.hpp>
#include <rill/core/config.hpp>

namespace rill::algorithm {

/// Every reduction, for any element type.
struct Fold {
  /// New contiguous elements of these extents, each the fold of one block of the source in row-major order.
  /// Throws ShapeError unless they divide the source's and every block has an element.
  RILL_DECL static launch::Elements to(launch::Source::Pointer source, const core::Extents& extents,
                                       const untyped::Operator& op, const Finish* finish = nullptr);
  /// The same with one dimension folded whole, and then dropped.
  RILL_DECL static launch::Elements along(const launch::Source::Pointer& source, std::size_t axis,
                                          const untyped::Operator& op);
  /// The fold of all elements, as a single value.
  RILL_DECL static launch::Source::Pointer all(const launch::Source::Pointer& source,
                                               const untyped::Operator& op, const Finish* finish = nullptr);
};

} // namespace rill::algorithm

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/fold.ipp>
#endif
