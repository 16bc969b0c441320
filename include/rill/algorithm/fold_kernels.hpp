#pragma once

#include <rill/algorithm/untyped/operator.hpp>
#include <rill/core/config.hpp>
#include <rill/launch/source.hpp>

#include <cstddef>
#include <cstdint>

namespace rill::algorithm {

/// What a reduction makes of each total.
struct Finish {
  dsl::Routine routine;
  const types::Description* type;
};

/// One launch of a reduction: it cuts each block of the source into chunks, and folds each chunk. No kernel
/// needs an identity, since a total starts as the first element of its chunk.
struct FoldPass {
  launch::Source::Pointer source;
  const untyped::Operator& op;
  /// The extents of a block.
  core::Coordinates block{};
  /// The extents of a chunk. The last chunk of a block may be shorter.
  core::Coordinates chunk{};
  const Finish* finish = nullptr;

  /// How the instances of a group share a chunk that is part of one row.
  struct Team {
    std::int64_t size = 1;
    /// Each reads `runs` times `run` neighbouring elements at once, if the operator commutes.
    std::int64_t run = 1;
    std::int64_t runs = 1;
  };

  /// These give the chunks' totals, in order. An instance, or a group, folds each chunk.
  [[nodiscard]] RILL_DECL launch::Elements by_instances() const;
  [[nodiscard]] RILL_DECL launch::Elements by_groups(const Team& team) const;
  /// For rank 2, with a commuting operator: reads each row as lines of `width` elements, and folds the
  /// columns of every `lines` lines. Gives the extents {rows, chunks, width}.
  [[nodiscard]] RILL_DECL launch::Elements by_columns(std::int64_t width, std::int64_t lines) const;

  [[nodiscard]] std::int64_t blocks(std::size_t d) const { return source->extents.of[d] / block[d]; }
  /// In one block.
  [[nodiscard]] std::int64_t chunks(std::size_t d) const { return (block[d] + chunk[d] - 1) / chunk[d]; }
};

} // namespace rill::algorithm

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/fold_kernels.ipp>
#endif
