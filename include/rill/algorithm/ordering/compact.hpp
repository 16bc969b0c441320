#pragma once

// Packs chosen elements in order.

#include <rill/algorithm/ordering/compact_serial.hpp>
#include <rill/algorithm/ordering/packing.hpp>
#include <rill/algorithm/ordering/selection.hpp>

#include <algorithm>
#include <cstdint>

namespace rill::ordering {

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

  void run_on_warps(const Task& task, const Tiling& tiling, const Types& element) {
    const std::int64_t tiles = divide_up(task.length, tiling.tile());
    const Elements board = LookBack::board(task, tiles, operand_types);
    Step step(task, tiling.size);
    declare(step);
    const LookBack earlier(step, board, tiles, operand_types);
    const auto probe = [&] {
      tiling.note(step);
      step.note(selection_.read(step.length));
    };
    step.run(tiles, probe, [&] { pack_tile(step, tiling, element, earlier); });
  }

  /// Packs a tile in Shared memory while the tiles before it are still counting, and then writes whole lines.
  void pack_tile(const Step& step, const Tiling& tiling, const Types& element,
                 const LookBack& earlier) const {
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
    once([&] { earlier.announce({(*count).fitted(first.type()).ref}); });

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
  }

  Selection& selection_;
};

inline Elements compact(const Task& task, Selection& selection, const types::Description& type) {
  if (task.length == 0) return scratch(task.device, 0, type);
  if (style_of(*task.target) == Style::Serial) return SerialCompaction(task, selection, type).run();
  return SelectionScan(task, selection, type).pack(task, task.length, {&type})[0];
}

} // namespace rill::ordering
