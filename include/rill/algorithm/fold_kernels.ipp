#pragma once

#include <rill/algorithm/fold_kernels.hpp>

#include <rill/algorithm/untyped/memory.hpp>
#include <rill/dsl/warp.hpp>
#include <rill/launch/draft.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace rill::algorithm {

namespace folding {

using namespace untyped;

/// The positions of one chunk along one dimension.
struct Stretch {
  Word first{};
  /// Absent if there is one.
  Word count{};
};

/// What the kernels have in common.
class Tracer {
public:
  explicit Tracer(const FoldPass& pass)
      : pass_(pass), rank_(pass.source->extents.rank),
        index_(launch::index_type(pass.source->extents.count())), reader_(pass.source, false),
        draft_(pass.source->storage) {
    draft_.add(reader_);
  }

  launch::Elements by_instances() {
    // A dimension that is folded whole leaves the domain, so that lanes run along one that is left.
    core::Extents domain;
    std::array<Stretch, core::max_rank> stretches;
    for (std::size_t d = 0; d < rank_; ++d) {
      const bool vanishes = totals().of[d] == 1 && pass_.block[d] != 1 && totals().count() != 1;
      stretches[d] = stretch(d, vanishes ? number(0) : Word{builder().position(domain.rank, index_)});
      if (!vanishes) domain.of[domain.rank++] = totals().of[d];
    }
    launch::Elements result = allocate(totals());
    const launch::Elements written = result.reshaped(domain);
    deliver(builder().own(draft_.add(written, result_type(), ir::Access::Out)), nest(stretches, 0));
    static launch::KernelState& state = *new launch::KernelState(__FILE__, __LINE__);
    draft_.run(state, domain);
    return result;
  }

  launch::Elements by_groups(const FoldPass::Team& team) {
    builder().set_group({1, {team.size}});
    const Word group{builder().group_position(0, index_)};
    const Word member{builder().convert(index_, builder().local_position(0))};
    Word rest = group;
    Stretch row;
    for (std::size_t d = rank_; d-- > 0;) {
      Word place = rest;
      if (d > 0) {
        const Word extent = argument(totals().of[d]);
        rest = place / extent;
        place = place - rest * extent;
      }
      if (d + 1 == rank_) row = stretch(d, place, team.run);
      position_[d] = place.ref;
    }

    launch::Elements result = allocate(totals());
    const launch::Elements written = result.reshaped({1, {result.count()}});
    const Memory out{draft_.add(written, result_type(), ir::Access::Scatter), &result_type()};
    const auto publish = [&](const Item& total) { deliver(out.at(group), total); };
    const auto probe = [&] {
      draft_.note({team.run, team.runs, pass_.op.commutes(), reinterpret_cast<std::intptr_t>(&type())});
      draft_.note(std::array{row.first.ref, row.count.ref});
      const Item item = read(row.first);
      draft_.note(item);
      const Types types = types_of(item);
      const Item left = zeros(types);
      draft_.note(pass_.op(left, zeros(types)));
      publish(left);
    };
    static launch::KernelState& state = *new launch::KernelState(__FILE__, __LINE__);
    draft_.run(state, {1, {result.count() * team.size}}, probe, [&] {
      Word active = least(row.count, number(team.size));
      const Item own =
          pass_.op.commutes() ? interleaved(row, member, team) : in_order(row, member, team.size, active);
      if (dsl::emit::has_warps(static_cast<std::size_t>(team.size)))
        join_warps(own, member, active, team.size, publish);
      else
        join_cells(own, member, active, team.size, publish);
    });
    return result;
  }

  launch::Elements by_columns(std::int64_t width, std::int64_t lines) {
    const core::Extents& extents = pass_.source->extents;
    const std::int64_t whole_lines = extents.of[1] / width;
    launch::Elements result = allocate({3, {extents.of[0], (whole_lines + lines - 1) / lines, width}});
    position_[0] = builder().position(0, index_);
    const Word most = argument(lines);
    const Word first = Word{builder().position(1, index_)} * most;
    const Word column{builder().position(2, index_)};
    const Word pitch = argument(width);
    const Word end = argument(whole_lines);
    const Total total(pass_.op, read(first * pitch + column));
    loop(first + 1, least(first + most, end), [&](Word line) { total.append(read(line * pitch + column)); });
    when(first < 1, [&] {
      when(column < argument(extents.of[1] % width), [&] { total.append(read(end * pitch + column)); });
    });
    deliver(builder().own(draft_.add(result, result_type(), ir::Access::Out)), *total);
    static launch::KernelState& state = *new launch::KernelState(__FILE__, __LINE__);
    draft_.run(state, result.layout().extents);
    return result;
  }

private:
  /// A block up to this extent gets a program of its own, in which its loop is unrolled.
  static constexpr std::int64_t small_block = 16;
  /// Cells that one instance folds.
  static constexpr std::int64_t cell_run = 16;

  Word number(std::int64_t value) { return constant(index_, value); }
  Word argument(std::int64_t value) { return {draft_.argument(index_, value)}; }

  [[nodiscard]] const types::Description& type() const { return *pass_.source->type; }
  [[nodiscard]] const types::Description& result_type() const {
    return pass_.finish != nullptr ? *pass_.finish->type : type();
  }
  [[nodiscard]] core::Extents totals() const {
    core::Extents extents{rank_};
    for (std::size_t d = 0; d < rank_; ++d) extents.of[d] = pass_.blocks(d) * pass_.chunks(d);
    return extents;
  }
  [[nodiscard]] launch::Elements allocate(const core::Extents& extents) const {
    return launch::Draft::scratch(pass_.source->device(), extents, result_type());
  }

  /// Chunks are multiples of `unit`. Saying so in the code lets their reads be aligned.
  Stretch stretch(std::size_t d, Word place, std::int64_t unit = 1) {
    const bool is_whole = pass_.blocks(d) == 1;
    const bool is_single = is_whole && rank_ == 1;
    if (pass_.chunk[d] == 1 && !is_single) return {place};
    if (pass_.chunks(d) == 1 && !is_single) {
      const Word count = pass_.block[d] <= small_block ? number(pass_.block[d]) : argument(pass_.block[d]);
      return {is_whole ? number(0) : place * count, count};
    }
    const Word units = argument(pass_.chunk[d] / unit);
    const Word block = argument(pass_.block[d]);
    Word start = number(0);
    if (!is_whole) {
      const Word chunks = argument(pass_.chunks(d));
      const Word which = place / chunks;
      start = which * block;
      place = place - which * chunks;
    }
    const Word offset = place * units * unit;
    return {start + offset, least(units * unit, block - offset)};
  }

  /// The element at `last` in the present row.
  Item read(Word last) {
    position_[rank_ - 1] = last.ref;
    Item leaves(type().leaves.size());
    reader_.read(std::span(position_).first(rank_), leaves.data());
    return leaves;
  }

  void deliver(Ref place, const Item& total) {
    if (pass_.finish == nullptr) return store(type(), place, total);
    Item finished(result_type().leaves.size());
    pass_.finish->routine(total, finished.data());
    store(result_type(), place, finished);
  }

  /// Folds `count` things in order, of which there are at least `head`. Those have a loop of their own, so
  /// that the unrolled passes over the rest stay aligned with a row.
  template <class At>
  Item serially(Word count, const At& at, std::int64_t head = 1) {
    const Total total(pass_.op, at(count.like(0)));
    const auto append = [&](Word step) { total.append(at(step)); };
    if (head > 1) loop(count.like(1), count.like(head), append);
    loop(count.like(head), count, append);
    return *total;
  }

  Item nest(const std::array<Stretch, core::max_rank>& stretches, std::size_t d) {
    const auto at = [&](Word step) {
      if (d + 1 == rank_) return read(stretches[d].first + step);
      position_[d] = (stretches[d].first + step).ref;
      return nest(stretches, d + 1);
    };
    if (stretches[d].count.ref.id == ir::none) return at(number(0));
    const bool is_row = d > 0 && d + 1 == rank_ && pass_.chunks(d) == 1 && pass_.block[d] > small_block;
    return serially(stretches[d].count, at, is_row ? small_block : 1);
  }

  /// Neighbouring members take neighbouring runs. One with nothing to do holds the last element, unused.
  Item interleaved(const Stretch& row, Word member, const FoldPass::Team& team) {
    const Total total(pass_.op, read(row.first + least(member, row.count - 1)));
    // In runs from the start of the chunk.
    Word done = number(team.size / team.run);
    const auto take_trees = [&](std::int64_t runs) {
      const std::int64_t step = team.size * runs;
      const Word whole = row.count / team.run;
      const Word trees = (whole - least(done, whole)) / step;
      loop(number(0), trees, [&](Word tree) {
        // A heap, with the elements as its leaves. It unrolls into registers, and is quick to trace.
        const std::int64_t leaves = runs * team.run;
        const Cells heap(ir::Access::Array, types_of(type()), 2 * leaves);
        const Word first = row.first + (done + tree * step + member) * team.run;
        repeat(0, runs, [&](Word run) {
          repeat(0, team.run, [&](Word k) {
            heap.set(run * team.run + k + leaves,
                     read(first + (run * (team.size * team.run) + k).fitted(index_)));
          });
        });
        repeat(1, leaves, [&](Word turn) {
          const Word parent = turn.like(leaves) - turn;
          heap.set(parent, pass_.op(heap[parent * 2], heap[parent * 2 + 1]));
        });
        total.append(heap[constant(Type::I32, 1)]);
      });
      done = done + trees * step;
    };
    take_trees(team.runs);
    if (team.runs > 1) take_trees(1);
    const Word first = least(done * team.run, row.count);
    loop(number(0), (row.count - first + (team.size - 1)) / team.size, [&](Word turn) {
      const Word place = first + turn * team.size + member;
      when(place < row.count, [&] { total.append(read(row.first + place)); });
    });
    return *total;
  }

  /// Each member takes one stretch of the chunk, and `active` becomes the number that have any.
  Item in_order(const Stretch& row, Word member, std::int64_t size, Word& active) {
    const Word share = (row.count + (size - 1)) / size;
    active = (row.count + share - 1) / share;
    const Word first = least(member * share, row.count - 1);
    return serially(least(share, row.count - first),
                    [&](Word step) { return read(row.first + first + step); });
  }

  Memory declare_cells(std::int64_t count) {
    return {dsl::emit::declare_array(type(), ir::Access::Shared, {1, {count}}, ir::flag::uninitialised),
            &type()};
  }

  /// The first lane gets the fold of the first `active` of `lanes`.
  Item join_lanes(const Item& own, Word lane, Word active, std::int64_t lanes) {
    const Total total(pass_.op, own);
    repeat(0, std::countr_zero(static_cast<std::uint64_t>(lanes)), [&](Word level) {
      const Word gap = (level.like(1) << level).fitted(index_);
      const Item other = shuffle(*total, ((lane + gap) & (core::warp_size - 1)).fitted(Type::I32));
      when(lane + gap < least(active, number(lanes)), [&] { total.append(other); });
    });
    return *total;
  }

  template <class Publish>
  void join_warps(const Item& own, Word member, Word active, std::int64_t size, const Publish& publish) {
    constexpr std::int64_t lanes = core::warp_size;
    const Word lane = member & (lanes - 1);
    Item total = join_lanes(own, lane, active - (member - lane), lanes);
    if (size > lanes) {
      const Memory cells = declare_cells(size / lanes);
      when(lane < 1, [&] { cells.store(member / lanes, total); });
      barrier();
      total = join_lanes(cells.load(lane & (size / lanes - 1)), lane, (active + (lanes - 1)) / lanes,
                         size / lanes);
    }
    when(member < 1, [&] { publish(total); });
  }

  template <class Publish>
  void join_cells(const Item& own, Word member, Word active, std::int64_t size, const Publish& publish) {
    const Memory cells = declare_cells(size);
    const auto join = [&](Word first, Word count, std::int64_t gap) {
      return serially(count, [&](Word step) { return cells.load(first + step * gap); });
    };
    cells.store(member, own);
    barrier();
    const std::int64_t gap = size > cell_run ? cell_run : 1;
    if (gap > 1) {
      const Word first = member * gap;
      when(first < active, [&] { cells.store(first, join(first, least(active - first, number(gap)), 1)); });
      barrier();
    }
    when(member < 1, [&] { publish(join(number(0), (active + (gap - 1)) / gap, gap)); });
  }

  const FoldPass& pass_;
  std::size_t rank_;
  core::Type index_;
  launch::Reader reader_;
  launch::Draft draft_;
  std::array<Ref, core::max_rank> position_{};
};

} // namespace folding

RILL_DECL launch::Elements FoldPass::by_instances() const { return folding::Tracer(*this).by_instances(); }
RILL_DECL launch::Elements FoldPass::by_groups(const Team& team) const {
  return folding::Tracer(*this).by_groups(team);
}
RILL_DECL launch::Elements FoldPass::by_columns(std::int64_t width, std::int64_t lines) const {
  return folding::Tracer(*this).by_columns(width, lines);
}

} // namespace rill::algorithm
