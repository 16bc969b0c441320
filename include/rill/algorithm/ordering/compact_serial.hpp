#pragma once

// Packs chosen elements on a CPU. A thread's lanes test a tile, and it then copies the tile without a branch.
// One program counts and writes, so both see the same answers.

#include <rill/algorithm/ordering/packing.hpp>
#include <rill/algorithm/ordering/selection.hpp>

#include <cstdint>

namespace rill::ordering {

class SerialCompaction {
public:
  SerialCompaction(const Task& task, Selection& selection, const types::Description& type)
      : task_(task), selection_(selection), type_(type), lanes_(serial_lanes(*task.target)),
        packs_lanes_(task.target->packs_lanes && lanes_ == window && type.leaves.size() == 1 &&
                     type.size == core::size_of(type.leaves[0].type) && type.size >= 4),
        tile_(power_within(usable_shared_bytes(*task.target) / (type.size + 12), 1,
                           packs_lanes_ ? tuning::packed_tile : tuning::serial_tile)),
        chunks_(task.length, tile_, tuning::shortest_chunk,
                tuning::chunks_for_each_thread * task.target->compute_units),
        chunk_counts_(task.positions(chunks_.count)) {}

  [[nodiscard]] Elements run() const {
    const bool is_short = chunks_.count == 1;
    const Elements room = scratch(task_.device, is_short ? task_.length : 1, type_);
    launch(room, true, is_short);
    const std::int64_t count = read_total(chunk_counts_, task_.reports_faults);
    if (is_short || count == 0) return first_of(room, count);
    Elements result = scratch(task_.device, count, type_);
    launch(result, false, true);
    return result;
  }

private:
  /// The lanes of a vector that one instruction packs.
  static constexpr std::int64_t window = 16;

  /// A tile that has been tested. Its marks, 1 for each element that is kept, start at `window`.
  struct Tested {
    Word count;
    Memory marks;
    Cells items;
  };

  void launch(const Elements& room, bool counts, bool writes) const {
    Step step(task_, lanes_);
    selection_.declare(step);
    const Memory result = step.write(room, type_);
    builder().memories()[result.slot].is_packed = packs_lanes_;
    const Memory totals = step.write(chunk_counts_, description_of(task_.index));
    const Word is_counting = step.flag(counts);
    const Word is_writing = step.flag(writes);
    const Step::Share chunk = step.share(chunks_);
    const auto probe = [&] { step.note(selection_.read(step.length)); };
    step.run(chunks_.count, probe, [&] {
      const Counter next(step.group.like(0));
      loop(*next, choose(is_writing, step.group, *next), [&](Word earlier) { next.add(totals[earlier]); });
      const Counter limit(step.length);
      when(!is_counting, [&] { limit.set(*next + totals[step.group]); });

      for_tiles(chunk, tile_, [&](Word first, Word count) {
        const Tested tile{count, local(ir::Access::Shared, Type::I32, window + tile_),
                          Cells(ir::Access::Shared, types_of(type_), tile_)};
        const Word end = past(*next, test(step, tile, first, is_writing));
        if (packs_lanes_)
          when(is_writing, [&] { copy_in_lanes(step, tile, result, *next); });
        else
          once([&] {
            when(is_writing & (*next < end), [&] { copy_in_turn(tile, result, *next, end, *limit); });
          });
        next.set(end);
      });
      once([&] { when(is_counting, [&] { totals.set(step.group, *next); }); });
    });
  }

  /// Gives how many are kept.
  [[nodiscard]] Word test(const Step& step, const Tested& tile, Word first, Word is_writing) const {
    const Memory lane_counts = local(ir::Access::Shared, Type::I32, lanes_);
    const Counter kept(number(0));
    tile.marks.set(step.local, number(0));
    together(step, lanes_, tile.count, [&](Word k) {
      const Item item = selection_.read(past(first, k));
      const Word mark = Word{item[0]}.as(Type::I32);
      kept.add(mark);
      when(is_writing, [&] {
        tile.marks.set(k + window, mark);
        tile.items.set(k, part(item, 1, type_.leaves.size()));
      });
    });
    lane_counts.set(step.local, *kept);
    barrier();
    const Counter total(number(0));
    repeat(0, lanes_, [&](Word lane) { total.add(lane_counts[lane]); });
    return *total;
  }

  /// A lane's place moves on by the marks in the window behind it, which it adds as four sums of four.
  void copy_in_lanes(const Step& step, const Tested& tile, const Memory& result, Word start) const {
    const Memory fours = local(ir::Access::Shared, Type::I32, window + tile_);
    const auto behind = [](const Memory& counts, Word k, std::int64_t gap) {
      Word total = counts[k + window];
      for (std::int64_t term = 1; term < 4; ++term) total = total + counts[k + (window - term * gap)];
      return total;
    };
    fours.set(step.local, number(0));
    together(step, lanes_, tile.count, [&](Word k) { fours.set(k + window, behind(tile.marks, k, 1)); });
    barrier();
    const Counter through(number(0));
    together(step, lanes_, tile.count, [&](Word k) {
      through.add(behind(fours, k, 4));
      const Word mark = tile.marks[k + window];
      const Word place = past(start, *through - mark);
      const Item item = tile.items[k];
      when(mark != 0, [&] { result.store(place, item); });
    });
  }

  /// An element that is not kept is overwritten by the next, unless none follows before the chunk's `limit`.
  void copy_in_turn(const Tested& tile, const Memory& result, Word start, Word end, Word limit) const {
    const Counter next(start);
    const auto fetch = [&](Word k) { return joined(tile.marks.load(k + window), tile.items[k]); };
    const auto copy = [&](const Item& item) {
      result.store(*next, part(item, 1, type_.leaves.size()));
      next.set(past(*next, Word{item[0]}));
    };
    when(
        end < limit, [&] { in_batches(tile.count, joined({Type::I32}, types_of(type_)), fetch, copy); },
        [&] { seldom(number(0), tile.count, [&](Word k) { when(*next < end, [&] { copy(fetch(k)); }); }); });
  }

  const Task& task_;
  Selection& selection_;
  const types::Description& type_;
  std::int64_t lanes_;
  bool packs_lanes_;
  std::int64_t tile_;
  Chunks chunks_;
  Elements chunk_counts_;
};

} // namespace rill::ordering
