#pragma once

#include <rill/algorithm/fold.hpp>

#include <rill/algorithm/fold_tuning.hpp>
#include <rill/core/error.hpp>
#include <rill/core/rounding.hpp>
#include <rill/launch/execute.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

namespace rill::algorithm {

namespace folding {

using core::divide_up;
using core::power_below;

/// Chooses the launches of one reduction.
class Schedule {
public:
  Schedule(launch::Source::Pointer source, const core::Extents& wanted, const untyped::Operator& op,
           const Finish* finish)
      : source_(std::move(source)), wanted_(wanted), op_(op), finish_(finish),
        target_(*launch::place(source_->storage).target), tuning_(fold_tuning(target_)) {}

  launch::Elements run() {
    for (;;) {
      merge_dimensions();
      FoldPass pass{source_, op_, {}, {1, 1, 1, 1}};
      std::size_t axis = rank() - 1;
      for (std::size_t d = 0; d < rank(); ++d) {
        pass.block[d] = source_->extents.of[d] / wanted_.of[d];
        if (pass.block[d] > 1) axis = d;
      }
      std::optional<launch::Elements> totals = try_groups(pass, axis);
      if (!totals) totals = try_columns(pass, axis);
      if (!totals) totals = by_instances(pass);
      if (totals->layout().extents == wanted_) return *std::move(totals);
      source_ = launch::Source::memory(*std::move(totals), *source_->type);
    }
  }

private:
  [[nodiscard]] std::size_t rank() const { return wanted_.rank; }
  /// Operations for each element.
  [[nodiscard]] std::int64_t effort() const { return source_->cost.operations + op_.size(); }

  /// Joins neighbouring dimensions where that leaves every block as it is.
  void merge_dimensions() {
    const core::Extents& extents = source_->extents;
    core::Extents from{1, {extents.of[0]}};
    core::Extents to{1, {wanted_.of[0]}};
    for (std::size_t d = 1; d < rank(); ++d) {
      const std::size_t last = from.rank - 1;
      // Rows that are each folded alone stay apart, which keeps their alignment in sight.
      const bool joins = from.of[last] == to.of[last] ? wanted_.of[d] == extents.of[d] || from.of[last] == 1
                                                      : wanted_.of[d] == 1;
      if (!joins) from.of[from.rank++] = to.of[to.rank++] = 1;
      from.of[from.rank - 1] *= extents.of[d];
      to.of[to.rank - 1] *= wanted_.of[d];
    }
    if (launch::Source::Pointer merged = launch::Source::reshaped(source_, from)) {
      source_ = std::move(merged);
      wanted_ = to;
    }
  }

  void finish_if_last(FoldPass& pass) const {
    for (std::size_t d = 0; d < rank(); ++d)
      if (pass.chunks(d) != 1) return;
    pass.finish = finish_;
  }

  [[nodiscard]] FoldPass::Team choose_team(bool is_long) const {
    FoldPass::Team team{
        std::min({is_long ? tuning_.group : tuning_.small_group, power_below(target_.max_group_size),
                  power_below(target_.shared_bytes / source_->type->size)})};
    if (!op_.commutes()) return team;
    // Four neighbours in a random stream share their work.
    constexpr std::int64_t computed_run = 4;
    const launch::Source* buffer = source_->first_buffer();
    if (buffer != nullptr || source_->cost.operations * tuning_.tree_elements <= tuning_.tree_operations)
      team.run = power_below(tuning_.run_bytes / (buffer != nullptr ? buffer->type->size : computed_run));
    else
      team.run = computed_run;
    team.run = std::min(team.run, team.size);
    team.runs = power_below(std::min(tuning_.tree_elements, tuning_.tree_operations / effort()) / team.run);
    return team;
  }

  std::optional<launch::Elements> try_groups(FoldPass& pass, std::size_t axis) const {
    const std::int64_t length = pass.block[axis];
    const std::int64_t count = source_->extents.count();
    const bool is_all = rank() == 1 && wanted_.of[0] == 1;
    // On a CPU, members that keep the order would only do what single instances do better.
    if (axis + 1 != rank() || (!op_.commutes() && tuning_.run_bytes == 0) ||
        (!is_all && length < tuning_.shortest_shared_row))
      return std::nullopt;
    const FoldPass::Team team = choose_team(is_all || length >= tuning_.shortest_long_row);
    const std::int64_t tree = team.size * (op_.commutes() ? team.run * team.runs : tuning_.shortest_chunk);
    const std::int64_t busy = count / (tuning_.groups_wanted * target_.compute_units);
    const bool is_small = count <= tuning_.small_effort / effort();
    const std::int64_t trees = is_small ? divide_up(length, tree)
                               : op_.commutes()
                                   ? std::clamp<std::int64_t>(divide_up(busy, tree), 1, tuning_.most_trees)
                                   : 1;
    // The first element of each member comes before the trees.
    pass.chunk[axis] = trees * tree + (op_.commutes() ? team.size : 0);
    finish_if_last(pass);
    return pass.by_groups(team);
  }

  [[nodiscard]] std::int64_t chunk_length() const {
    const std::int64_t count = source_->extents.count();
    if (count <= tuning_.longest_chunk * (target_.is_cpu ? tuning_.longest_chunk : 1))
      return tuning_.longest_chunk;
    return std::clamp(power_below(count / (tuning_.instances_wanted * target_.compute_units)),
                      tuning_.shortest_chunk, tuning_.longest_chunk);
  }

  /// For long, thin columns.
  [[nodiscard]] std::optional<launch::Elements> try_columns(const FoldPass& pass, std::size_t axis) const {
    const core::Extents& extents = source_->extents;
    const std::int64_t columns = extents.of[rank() - 1];
    if (!op_.commutes() || axis + 2 != rank() || wanted_.of[axis] != 1 || columns >= tuning_.wide_row ||
        pass.block[axis] < tuning_.wide_row * tuning_.shortest_chunk)
      return std::nullopt;
    const std::int64_t row = extents.of[axis] * columns;
    const launch::Source::Pointer rows = launch::Source::reshaped(source_, {2, {extents.count() / row, row}});
    if (rows == nullptr) return std::nullopt;
    const std::int64_t height = std::max<std::int64_t>(tuning_.wide_row / power_below(columns), 16);
    const launch::Elements totals = FoldPass{rows, op_}.by_columns(height * columns, chunk_length());
    core::Extents rest = extents;
    rest.of[axis] = totals.layout().extents.of[1] * height;
    return totals.reshaped(rest);
  }

  launch::Elements by_instances(FoldPass& pass) const {
    std::int64_t room = chunk_length();
    for (std::size_t d = rank(); d-- > 0 && room > 1;) {
      pass.chunk[d] = std::min(pass.block[d], room);
      room = pass.chunks(d) == 1 ? room / pass.block[d] : 1;
    }
    finish_if_last(pass);
    return pass.by_instances();
  }

  launch::Source::Pointer source_;
  core::Extents wanted_;
  const untyped::Operator& op_;
  const Finish* finish_;
  const core::Target& target_;
  const FoldTuning& tuning_;
};

/// The dimension along which a source's elements lie closest in memory, if it may change places with the
/// last.
inline std::size_t densest_dimension(const launch::Source& source, const core::Extents& wanted,
                                     bool commutes) {
  const launch::Source* buffer = source.first_buffer();
  std::size_t densest = wanted.rank - 1;
  if (buffer == nullptr || buffer->extents != source.extents) return densest;
  const core::Layout& layout = buffer->elements.layout();
  int folded = 0;
  for (std::size_t d = 0; d < wanted.rank; ++d) {
    if (layout.extents.of[d] > 1 && layout.strides[d] < layout.strides[densest]) densest = d;
    if (layout.extents.of[d] != wanted.of[d]) ++folded;
  }
  return commutes || folded <= 1 ? densest : wanted.rank - 1;
}

} // namespace folding

RILL_DECL launch::Elements Fold::to(launch::Source::Pointer source, const core::Extents& extents,
                                    const untyped::Operator& op, const Finish* finish) {
  const auto refusal = [&](const char* cause) {
    return ShapeError("cannot reduce " + core::to_string(source->extents) + " to " +
                      core::to_string(extents) + ": " + cause);
  };
  for (std::size_t d = 0; d < extents.rank; ++d)
    if (extents.of[d] == 0 ? source->extents.of[d] != 0 : source->extents.of[d] % extents.of[d] != 0)
      throw refusal("each new extent must divide the old one; take a view that it divides");
  if (extents.count() == 0) return {source->device(), extents, {source->type->size, source->type->alignment}};
  if (source->extents.count() == 0) throw refusal("there is nothing to fold; test empty() first");
  source->is_consumed = true;

  const std::size_t last = extents.rank - 1;
  const std::size_t densest = folding::densest_dimension(*source, extents, op.commutes());
  const launch::Source::Pointer turned =
      densest == last ? nullptr : launch::Source::transposed(source, densest, last);
  if (turned == nullptr)
    return folding::Schedule(std::move(source), extents, op, finish).run().reshaped(extents);
  core::Extents swapped = extents;
  std::swap(swapped.of[densest], swapped.of[last]);
  const launch::Elements result =
      folding::Schedule(turned, swapped, op, finish)
          .run()
          .reshaped(swapped)
          .transposed(static_cast<std::int64_t>(densest), static_cast<std::int64_t>(last));
  return result.is_contiguous() ? result.reshaped(extents) : result.clone();
}

RILL_DECL launch::Elements Fold::along(const launch::Source::Pointer& source, std::size_t axis,
                                       const untyped::Operator& op) {
  core::Extents kept = source->extents;
  core::Extents rest;
  kept.of[axis] = 1;
  for (std::size_t d = 0; d < kept.rank; ++d)
    if (d != axis) rest.of[rest.rank++] = kept.of[d];
  return to(source, kept, op).reshaped(rest);
}

RILL_DECL launch::Source::Pointer Fold::all(const launch::Source::Pointer& source,
                                            const untyped::Operator& op, const Finish* finish) {
  if (source->extents.count() == 0)
    throw ShapeError("cannot reduce the empty shape " + core::to_string(source->extents) +
                     " with no first value; write reduce(s, init, op)");
  core::Extents ones{source->extents.rank};
  std::fill_n(ones.of.begin(), ones.rank, 1);
  return launch::Source::memory(to(source, ones, op, finish).reshaped({}),
                                finish != nullptr ? *finish->type : *source->type);
}

} // namespace rill::algorithm
