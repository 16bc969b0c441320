#pragma once

// Packs chosen elements in order.

#include <rill/algorithm/ordering/packing.hpp>

#include <algorithm>
#include <cstdint>

namespace rill::ordering {

/// Says which elements to keep.
class Selection {
public:
  virtual void declare(Step& step) = 0;
  /// A Bool, followed by the element.
  [[nodiscard]] virtual Item read(Word index) const = 0;

protected:
  ~Selection() = default;
};

class SelectionScan final : public PackingJob {
public:
  SelectionScan(const Task& task, Selection& selection, const types::Description& type)
      : selection_(selection) {
    operand_types = {task.index};
    item_types = joined(operand_types, types_of(type));
  }

  void declare(Step& step) override {
    selection_.declare(step);
    declare_results(step);
  }
  [[nodiscard]] Item read(Word index) const override {
    Item item = selection_.read(index);
    item[0] = Word{item[0]}.as(operand_types[0]).ref;
    return item;
  }
  [[nodiscard]] Item finish(const Item& item, const Item& before, const Item& /*through*/) const override {
    return joined(before, item);
  }
  void write(Word index, const Item& result) const override {
    const Word place{result[0]};
    const Word kept{result[1]};
    put(0, kept != 0, place, part(result, 2, result.size() - 2));
    note_count(index, place + kept);
  }

private:
  void run(const Task& task) override {
    const Types element(item_types.begin() + 1, item_types.end());
    Tiling tiling = Tiling::of_warps(tuning::warp_group, tuning::warp_scan_words, element);
    // A byte must hold the count of a row.
    if (tiling.run > 4) tiling = {tiling.size, tiling.team, tiling.items() / 4, 4};
    if (style_of(*task.target) == Style::Warps &&
        tiling.tile() * bytes_of(element) <= usable_shared_bytes(*task.target))
      run_on_warps(task, tiling, element);
    else
      PackingJob::run(task);
  }

  /// Packs a tile in Shared memory while the tiles before it are still counting, and then writes whole lines.
  void run_on_warps(const Task& task, const Tiling& tiling, const Types& element) {
    const std::int64_t tiles = divide_up(task.length, tiling.tile());
    const Elements board = LookBack::board(task, tiles, operand_types);
    Step step(task, tiling.size);
    declare(step);
    const LookBack earlier(step, board, tiles, operand_types);
    const Word first = step.group * tiling.tile();
    const Tile tile(tiling, step.local, first, step.length - first);
    const Cells items =
        tile.load(joined({Type::Bool}, element), [&](Word index) { return selection_.read(index); });
    const auto is_kept = [&](Word row, Word k) {
      return Word{items[tile.slot(row, k)][0]} & tile.is_real(row, k);
    };

    // The counts of four rows share a word, and so one scan.
    const Memory starts = local(ir::Access::Array, Type::I32, tiling.rows);
    const Counter in_team(number(0));
    const std::int64_t at_once = std::min<std::int64_t>(tiling.rows, 4);
    repeat(0, tiling.rows / at_once, [&](Word batch) {
      const Counter counts(constant(Type::U32, 0));
      const auto shift = [](Word byte) { return (byte * 8).as(Type::U32); };
      repeat(0, at_once, [&](Word byte) {
        repeat(0, tiling.run,
               [&](Word k) { counts.add(is_kept(batch * at_once + byte, k).as(Type::U32) << shift(byte)); });
      });
      const Word through = warp_sum(*counts, tile.lane);
      const Word totals{shuffle({through.ref}, number(core::warp_size - 1))[0]};
      repeat(0, at_once, [&](Word byte) {
        starts.set(batch * at_once + byte,
                   *in_team + ((through - *counts) >> shift(byte) & 255).as(Type::I32));
        in_team.add((totals >> shift(byte) & 255).as(Type::I32));
      });
    });
    const Memory teams = local(ir::Access::Shared, Type::I32, tiling.teams());
    when(tile.lane == 0, [&] { teams.set(tile.team, *in_team); });
    barrier();
    const Counter before(number(0));
    const Counter count(number(0));
    repeat(0, tiling.teams(), [&](Word team) {
      before.set(choose(team == tile.team, *count, *before));
      count.add(teams[team]);
    });
    once([&] { earlier.announce({(*count).fitted(task.index).ref}); });

    const Cells packed(ir::Access::Shared, element, tiling.tile());
    repeat(0, tiling.rows, [&](Word row) {
      const Counter place(*before + starts[row]);
      repeat(0, tiling.run, [&](Word k) {
        when(is_kept(row, k), [&] {
          packed.set(*place, part(items[tile.slot(row, k)], 1, element.size()));
          place.add(1);
        });
      });
    });
    const Word base = choose(step.group > 0, Word{earlier.prefix(tile, add_counts)[0]}, first);
    const Word lead = (base & (core::warp_size - 1)).fitted(Type::I32);
    together(step, tiling.size, *count + lead, [&](Word k) {
      when(k >= lead, [&] { put(0, constant(Type::Bool, 1), past(base, k - lead), packed[k - lead]); });
    });
    once([&] { note_count(past(first, tile.count - 1), past(base, *count)); });
    step.run(tiles);
  }

  Selection& selection_;
};

/// A CPU thread's lanes test a tile, and it then copies the tile's elements one by one without a branch. One
/// program counts and writes, so both see the same answers.
inline Elements compact_serially(const Task& task, Selection& selection, const types::Description& type) {
  const std::int64_t lanes = serial_lanes(*task.target);
  const std::int64_t tile =
      power_within(usable_shared_bytes(*task.target) / (type.size + 4), 1, tuning::serial_tile);
  const Chunks chunks(task.length, tile, tuning::shortest_chunk,
                      tuning::chunks_for_each_thread * task.target->compute_units);
  const Elements chunk_counts = task.positions(chunks.count);

  const auto launch = [&](const Elements& room, bool counts, bool writes) {
    Step step(task, lanes);
    selection.declare(step);
    const Memory result = step.write(room, type);
    const Memory totals = step.write(chunk_counts, description_of(task.index));
    const Word is_counting = step.flag(counts);
    const Word is_writing = step.flag(writes);
    const Counter next(step.group.like(0));
    loop(*next, choose(is_writing, step.group, *next), [&](Word earlier) { next.add(totals[earlier]); });

    const Counter limit(step.length);
    when(!is_counting, [&] { limit.set(*next + totals[step.group]); });
    const Word chunk_end = *limit;

    const Types types = joined({Type::I32}, types_of(type));
    for_tiles(step.share(chunks), tile, [&](Word first, Word count) {
      const Cells items(ir::Access::Shared, types, tile);
      const Memory lane_counts = local(ir::Access::Shared, Type::I32, lanes);
      const Counter kept(number(0));
      together(step, lanes, count, [&](Word k) {
        Item item = selection.read(past(first, k));
        item[0] = Word{item[0]}.as(Type::I32).ref;
        kept.add(Word{item[0]});
        when(is_writing, [&] { items.set(k, item); });
      });
      lane_counts.set(step.local, *kept);
      barrier();
      once([&] {
        const Counter end(*next);
        repeat(0, lanes, [&](Word lane) { end.set(past(*end, lane_counts[lane])); });
        when(is_writing & (*next < *end), [&] {
          // An element that is not kept is overwritten by the next, unless none follows in this chunk.
          const auto copy = [&](const Item& item) {
            result.store(*next, part(item, 1, type.leaves.size()));
            next.set(past(*next, Word{item[0]}));
          };
          when(
              *end < chunk_end,
              [&] {
                in_batches(
                    count, types, [&](Word k) { return items[k]; }, copy);
              },
              [&] {
                seldom(number(0), count, [&](Word k) { when(*next < *end, [&] { copy(items[k]); }); });
              });
        });
        next.set(*end);
      });
    });
    once([&] { when(is_counting, [&] { totals.set(step.group, *next); }); });
    step.run(chunks.count);
  };

  const bool is_short = chunks.count == 1;
  const Elements room = scratch(task.device, is_short ? task.length : 1, type);
  launch(room, true, is_short);
  const std::int64_t count = read_total(chunk_counts, task.reports_faults);
  if (is_short || count == 0) return first_of(room, count);
  Elements result = scratch(task.device, count, type);
  launch(result, false, true);
  return result;
}

inline Elements compact(const Task& task, Selection& selection, const types::Description& type) {
  if (task.length == 0) return scratch(task.device, 0, type);
  if (style_of(*task.target) == Style::Serial) return compact_serially(task, selection, type);
  return SelectionScan(task, selection, type).pack(task, task.length, {&type})[0];
}

} // namespace rill::ordering
