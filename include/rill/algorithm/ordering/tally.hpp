#pragma once

// Counts how many elements fall in each bin.

#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>
#include <vector>

namespace rill::ordering {

/// Says which bins an element falls in.
class Binning {
public:
  virtual void declare(Step& step) = 0;
  /// An I32 for each time that the sample counts. The number after the last bin stands for none.
  [[nodiscard]] virtual Item bins_of(const Item& sample) const = 0;

protected:
  ~Binning() = default;
};

/// Each thread counts in its own row of a table, and a second launch adds the rows up.
inline Elements tally_serially(const Task& task, const Source::Pointer& samples, Binning& binning,
                               std::int64_t bins) {
  const std::int64_t lanes = serial_lanes(*task.target);
  const std::int64_t copies = bins <= tuning::few_bins ? tuning::bin_copies : 1;
  // Rows do not share cache lines.
  const std::int64_t row = divide_up((bins + 1) * copies, 32) * 32;
  const Chunks chunks(task.length, tuning::serial_tile, std::max(tuning::shortest_chunk, row),
                      tuning::chunks_for_each_thread * task.target->compute_units);
  const Elements rows = scratch(task.device, chunks.count * row, types::description<int>);
  {
    Step step(task, lanes);
    const Input input = step.read(samples);
    binning.declare(step);
    const Memory table = step.write(rows, types::description<int>);
    const Word width = step.argument(Type::I32, row);
    const Word spread = step.argument(Type::I32, copies);
    const Word own = step.group.fitted(Type::I64) * width.fitted(Type::I64);
    const Memory places = shared_indices(Type::I32, tuning::serial_tile);
    once([&] { loop(number(0), width, [&](Word k) { table.set(past(own, k), number(0)); }); });
    for_tiles(step.share(chunks), tuning::serial_tile, [&](Word first, Word count) {
      together(step, lanes, count, [&](Word k) {
        places.set(k, Word{binning.bins_of(input[past(first, k)])[0]} * spread + (k & (spread - 1)));
      });
      barrier();
      once([&] {
        in_batches(
            count, {Type::I32}, [&](Word k) { return places.load(k); },
            [&](const Item& place) { table.add(past(own, {place[0]}), 1); });
      });
      barrier();
    });
    step.run(chunks.count);
  }
  Elements counts = scratch(task.device, bins, types::description<std::uint64_t>);
  Task sums = task;
  sums.length = bins;
  sums.index = Type::I64;
  const Chunks parts(bins, 1, tuning::shortest_chunk, task.target->compute_units);
  Step step(sums, 1);
  const Memory table = step.read(rows, types::description<int>);
  const Memory result = step.write(counts, types::description<std::uint64_t>);
  const Word width = step.position(row);
  const Word spread = step.position(copies);
  const Word height = step.position(chunks.count);
  const Step::Share own = step.share(parts);
  loop(own.first, past(own.first, own.count), [&](Word bin) {
    const Counter total(constant(Type::U64, 0));
    loop(bin.like(0), height, [&](Word chunk) {
      loop(bin.like(0), spread,
           [&](Word k) { total.add(table[chunk * width + bin * spread + k].as(Type::U64)); });
    });
    result.set(bin, *total);
  });
  step.run(parts.count);
  return counts;
}

/// Each group counts in Shared memory if the bins fit there, in as many copies as fit, which spreads a warp's
/// updates over the banks. Otherwise each instance adds its runs of equal bins straight to the result.
inline Elements tally_in_groups(const Task& task, const Source::Pointer& samples, Binning& binning,
                                std::int64_t bins) {
  const core::Target& target = *task.target;
  const Types types = types_of(*samples->type);
  const Tiling tiling = Tiling::of_warps(
      power_within(tuning::tally_group, core::warp_size, target.max_group_size), tuning::tally_words, types);
  const Chunks chunks(task.length, tiling.tile(),
                      std::max(tiling.tile(), std::min(bins, tuning::shortest_chunk)),
                      tuning::tally_groups_for_each_unit * target.compute_units);
  const std::int64_t room = usable_shared_bytes(target) / 4;
  const std::int64_t cells = bins < tuning::tally_cells ? std::min(room, tuning::tally_cells) : room;
  const bool is_shared = bins < cells;
  Elements counts = cleared(task.device, bins, types::description<std::uint64_t>);

  Step step(task, tiling.size);
  const Input input = step.read(samples);
  binning.declare(step);
  const Memory result = step.write(counts, types::description<std::uint64_t>);
  const Word limit = step.argument(Type::I32, bins);
  const Word copies = step.argument(
      Type::I32, power_within(std::min(cells, chunks.length / 4) / (bins + 1), 1, core::warp_size));
  const Step::Share chunk = step.share(chunks);
  const Word one = constant(Type::U32, 1);
  const auto add_to_result = [&](Word bin, Word count) {
    when((bin < limit) & (count != 0), [&] {
      const auto add = [&](std::int64_t offset, Word amount) {
        return Word{builder().update(ir::AtomicOp::Add, result.at(bin), amount.type(), offset, amount.ref)};
      };
      if (target.has_atomics64)
        add(0, count.as(Type::U64));
      else
        when(add(0, count) + count < count, [&] { add(4, count.like(1)); });
    });
  };
  const auto for_bins = [&](const auto& use) {
    const auto take = [&](const Item& sample) {
      for (const Ref bin : binning.bins_of(sample)) use(Word{bin});
    };
    const Word in_tiles = chunk.count & -tiling.tile();
    for_tiles({chunk.first, in_tiles}, tiling.tile(), [&](Word first, Word count) {
      const Tile tile(tiling, step.local, first, count);
      const Cells items(ir::Access::Array, types, tiling.items());
      tile.each([&](Word row, Word k) { items.set(tile.slot(row, k), input[tile.index(row, k)]); });
      tile.each([&](Word row, Word k) { take(items[tile.slot(row, k)]); });
    });
    together(step, tiling.size, chunk.count - in_tiles,
             [&](Word k) { take(input[past(chunk.first, in_tiles + k)]); });
  };
  const auto count_in_shared = [&] {
    const Memory own = local(ir::Access::Shared, Type::U32, cells);
    const Word copy = step.local & (copies - 1);
    together(step, tiling.size, (limit + 1) * copies, [&](Word cell) { own.set(cell, one.like(0)); });
    barrier();
    for_bins([&](Word bin) { own.atomic(ir::AtomicOp::Add, bin * copies + copy, one); });
    barrier();
    together(step, tiling.size, limit, [&](Word bin) {
      const Counter total(one.like(0));
      loop(number(0), copies, [&](Word k) { total.add(own[bin * copies + (k ^ copy)]); });
      add_to_result(bin, *total);
    });
  };
  const auto count_runs = [&] {
    const Counter latest(limit);
    const Counter run(one.like(0));
    for_bins([&](Word bin) {
      when(bin != *latest, [&] {
        add_to_result(*latest, *run);
        latest.set(bin);
        run.set(one.like(0));
      });
      run.add(one);
    });
    add_to_result(*latest, *run);
  };
  const auto probe = [&] {
    tiling.note(step);
    step.note({is_shared, cells});
    step.note(input[step.length]);
    step.note(binning.bins_of(zeros(types)));
  };
  step.run(chunks.count, probe, [&] { is_shared ? count_in_shared() : count_runs(); });
  return counts;
}

} // namespace rill::ordering
