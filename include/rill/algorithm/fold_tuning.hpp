#pragma once

// The tuning numbers of reductions.

#include <rill/core/target.hpp>

#include <cstdint>

namespace rill::algorithm {

struct FoldTuning {
  /// Instances that share a long row, and a short one.
  std::int64_t group;
  std::int64_t small_group;
  /// The shortest rows that a small group, and a whole one, repay.
  std::int64_t shortest_shared_row;
  std::int64_t shortest_long_row;
  /// Bytes of neighbouring elements that an instance reads at once.
  std::int64_t run_bytes;
  /// Elements that an instance folds as a tree before it adds them to its total, and the operations in them.
  std::int64_t tree_elements;
  std::int64_t tree_operations;
  /// Trees in one total, which bounds the rounding error of a sum.
  std::int64_t most_trees;
  /// For each compute unit, the groups and the single instances that keep it busy.
  std::int64_t groups_wanted;
  std::int64_t instances_wanted;
  /// Work that is not worth a second launch, in operations.
  std::int64_t small_effort;
  /// Elements that one instance folds in order.
  std::int64_t shortest_chunk;
  std::int64_t longest_chunk;
  /// Columns that fill the lanes. Fewer are read several rows at a time.
  std::int64_t wide_row;
  /// A Reduce parameter has a partial result for this many instances, and this many for each compute unit.
  std::int64_t instances_per_slot;
  std::int64_t slots_wanted;
  /// The partial results of one with rank 1 take about this much memory.
  std::int64_t array_bytes;
};

inline constexpr FoldTuning cpu_folds{.group = 16,
                                      .small_group = 16,
                                      .shortest_shared_row = 257,
                                      .shortest_long_row = 257,
                                      .run_bytes = 0,
                                      .tree_elements = 8,
                                      .tree_operations = 256,
                                      .most_trees = 128,
                                      .groups_wanted = 8,
                                      .instances_wanted = 256,
                                      .small_effort = 1 << 19,
                                      .shortest_chunk = 32,
                                      .longest_chunk = 256,
                                      .wide_row = 64,
                                      .instances_per_slot = 256,
                                      .slots_wanted = 1024,
                                      .array_bytes = 1 << 19};

inline constexpr FoldTuning gpu_folds{.group = 256,
                                      .small_group = 32,
                                      .shortest_shared_row = 257,
                                      .shortest_long_row = 8192,
                                      .run_bytes = 16,
                                      .tree_elements = 16,
                                      .tree_operations = 1024,
                                      .most_trees = 128,
                                      .groups_wanted = 32,
                                      .instances_wanted = 4096,
                                      .small_effort = 1 << 18,
                                      .shortest_chunk = 16,
                                      .longest_chunk = 256,
                                      .wide_row = 256,
                                      .instances_per_slot = 128,
                                      .slots_wanted = 4096,
                                      .array_bytes = 16 << 20};

constexpr const FoldTuning& fold_tuning(const core::Target& target) {
  return target.plan == Plan::Gpu || !target.is_cpu ? gpu_folds : cpu_folds;
}

} // namespace rill::algorithm
