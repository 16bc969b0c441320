#pragma once

// One pass of a radix sort on a GPU. A group has one instance for each digit. It sorts its tile in Shared
// memory, and writes each digit's keys as one run. With warps it finds where by looking back at earlier
// tiles; otherwise a first launch of the same program counts each tile's digits, and a scan adds them up.

#include <rill/algorithm/ordering/plain_scan.hpp>
#include <rill/algorithm/ordering/radix_keys.hpp>
#include <rill/algorithm/ordering/tally.hpp>

#include <cstdint>
#include <optional>

namespace rill::ordering {

class TiledRadix final : Binning {
public:
  TiledRadix(const Task& task, const KeyOrder& order, const Shuttle& unsorted)
      : bits(std::countr_zero(static_cast<std::uint64_t>(power_within(256, 1, task.target->max_group_size)))),
        task_(task), order_(order), has_warps_(style_of(*task.target) == Style::Warps), radix_(1 << bits),
        words_(std::max(word_count(types_of(*unsorted.keys.type)),
                        unsorted.values ? word_count(types_of(*unsorted.values->type)) : 1)),
        tiling_{radix_, core::warp_size, choose_rows(unsorted.values.has_value()), 1},
        tiles_(divide_up(task.length, tiling_.tile())),
        status_(task.length < (1 << 30) ? Type::U32 : Type::U64),
        totals_(has_warps_ && tiles_ > 1
                    ? tally_in_groups(task, Source::memory(unsorted.keys.elements, *unsorted.keys.type),
                                      *this, passes() * radix_)
                    : scratch(task.device, 1, types::description<std::uint64_t>)) {}

  void pass(const Shuttle& from, const Shuttle& to, int shift) const {
    const bool is_alone = tiles_ == 1;
    const types::Description& type = description_of(has_warps_ ? status_ : task_.index);
    Elements table = (has_warps_ && !is_alone ? cleared : scratch)(task_.device, tiles_ * radix_, type);
    if (!has_warps_ && !is_alone) {
      launch(from, to, shift, table, false);
      Task sums = task_;
      sums.length = table.count();
      const std::int64_t zero = 0;
      table = PlainScan::run(sums, Source::memory(table, type), nullptr, Source::constant(&zero, type));
    }
    launch(from, to, shift, table, true);
  }

  const int bits;

private:
  /// The tags in the low bits of a tile's entry for a digit.
  static constexpr std::int64_t own_count = 1;
  static constexpr std::int64_t running_count = 2;

  struct Route {
    Memory from;
    Memory to;
  };
  /// The buffers and arguments of a launch.
  struct Operands {
    Digits digits;
    Word shift;
    /// Where the totals of this pass start.
    Word first_total;
    Memory table;
    Memory totals;
    Word tiles;
    /// An argument, which keeps the driver from unrolling a loop with barriers.
    Word rows;
    Word moves;
    Route keys;
    std::optional<Route> values;
  };

  [[nodiscard]] std::int64_t passes() const { return divide_up(core::bits_of(order_.leaf.type), bits); }
  [[nodiscard]] std::int64_t choose_rows(bool has_values) const {
    const std::int64_t counters = 2 * radix_ / core::warp_size + 2;
    const std::int64_t room = usable_shared_bytes(*task_.target) / (4 * radix_) - counters;
    const std::int64_t wanted = !has_warps_  ? tuning::portable_radix_words
                                : has_values ? tuning::radix_pair_words
                                             : tuning::radix_words;
    return std::max<std::int64_t>(std::min(wanted, room) / words_, 1);
  }

  void declare(Step& step) override { all_digits_.emplace(step, order_, bits); }
  [[nodiscard]] Item bins_of(const Item& sample) const override {
    const Word key{sample[0]};
    Item bins;
    for (std::int64_t pass = 0; pass < passes(); ++pass)
      bins.push_back((all_digits_->of(key, key.like(pass * bits)) + pass * radix_).ref);
    return bins;
  }

  void synchronise_team() const { builder().synchronise(has_warps_ ? Op::WarpSync : Op::Barrier); }

  /// The sum of the counts of the instances before this one.
  [[nodiscard]] Word sum_before(const Step& step, const Tile& tile, Word count) const {
    const Counter sum(count.like(0));
    if (has_warps_) {
      sum.set(warp_sum(count, tile.lane) - count);
    } else {
      const Memory counts = local(ir::Access::Shared, count.type(), radix_);
      counts.set(step.local, count);
      barrier();
      loop(step.local - tile.lane, step.local, [&](Word other) { sum.add(counts[other]); });
    }
    const Memory teams = local(ir::Access::Shared, count.type(), tiling_.teams());
    when(tile.lane == core::warp_size - 1, [&] { teams.set(tile.team, *sum + count); });
    barrier();
    repeat(0, tiling_.teams() - 1,
           [&](Word team) { sum.add(choose(team < tile.team, teams[team], count.like(0))); });
    return *sum;
  }

  /// A column's elements in this tile, by row.
  [[nodiscard]] Cells load(const Tile& tile, const Memory& column, const Item& padding) const {
    Cells items(ir::Access::Array, types_of(padding), tiling_.rows);
    when(
        tile.is_full,
        [&] { tile.each([&](Word row, Word k) { items.set(row, column.load(tile.index(row, k))); }); },
        [&] {
          tile.each([&](Word row, Word k) {
            const Holder item(padding);
            when(tile.is_real(row, k), [&] { item.set(column.load(tile.index(row, k))); });
            items.set(row, *item);
          });
        });
    return items;
  }

  /// The place in the sorted tile of each key of a row, whose team keeps its next place for the digit in
  /// `cell`.
  [[nodiscard]] Word rank(const Tile& tile, Word cell, const Memory& next, const Memory& peers_of) const {
    const Word own_bit = constant(Type::U32, 1) << tile.lane.as(Type::U32);
    // This finds the lanes with the same digit faster than ballots or a warp's match do.
    peers_of.atomic(ir::AtomicOp::Or, cell, own_bit);
    synchronise_team();
    const Word peers = peers_of[cell];
    const Word place = next[cell] + bit_count(peers & (own_bit - 1));
    synchronise_team();
    when(peers <= (own_bit | (own_bit - 1)), [&] {
      next.set(cell, place + 1);
      peers_of.set(cell, peers.like(0));
    });
    synchronise_team();
    return place;
  }

  [[nodiscard]] Word tagged(Word count, std::int64_t tag) const { return count.as(status_) << 2 | tag; }

  /// Where the first key with the instance's digit goes, for a tile after the first.
  [[nodiscard]] Word look_back(const Memory& table, Word entry, Word count) const {
    const Counter sum(constant(status_, 0));
    const Counter earlier(entry - radix_);
    forever([&] {
      const Word seen = table.atomic(ir::AtomicOp::Load, *earlier);
      sum.add(seen >> 2);
      leave_if((seen & running_count) != 0);
      earlier.set(choose(seen != 0, *earlier - radix_, *earlier));
    });
    table.atomic(ir::AtomicOp::Exchange, entry, tagged(*sum + count.as(status_), running_count));
    return (*sum).as(task_.index);
  }

  void launch(const Shuttle& from, const Shuttle& to, int shift, const Elements& entries, bool moves) const {
    Step step(task_, radix_);
    const auto route = [&](const Column& source, const Column& target) {
      return Route{step.read(source.elements, *source.type), step.write(target.elements, *target.type)};
    };
    const Operands operands{{step, order_, bits},
                            step.argument(order_.bits_type(), shift),
                            step.position(shift / bits * radix_),
                            step.write(entries, description_of(has_warps_ ? status_ : task_.index)),
                            step.read(totals_, types::description<std::uint64_t>),
                            step.position(tiles_),
                            step.argument(Type::I32, tiling_.rows),
                            step.flag(moves),
                            route(from.keys, to.keys),
                            from.values ? std::optional(route(*from.values, *to.values)) : std::nullopt};
    const auto probe = [&] {
      operands.digits.note(step);
      tiling_.note(step);
    };
    step.run(tiles_, probe, [&] { sort_tile(step, operands); });
  }

  void sort_tile(const Step& step, const Operands& given) const {
    const auto digit_of = [&](const Item& key) { return given.digits.of(Word{key[0]}, given.shift); };
    const Memory& table = given.table;
    const Word tiles = given.tiles;
    const Word first = step.group * tiling_.tile();
    const Tile tile(tiling_, step.local, first, step.length - first);
    const Cells keys = load(tile, given.keys.from, {given.digits.last_key().ref});

    // Count each team's digits.
    const Memory next = local(ir::Access::Shared, Type::I32, tiling_.teams() * radix_);
    const Memory peers_of = local(ir::Access::Shared, Type::U32, tiling_.teams() * radix_);
    repeat(0, tiling_.teams(), [&](Word team) {
      next.set(team * radix_ + step.local, number(0));
      peers_of.set(team * radix_ + step.local, constant(Type::U32, 0));
    });
    barrier();
    const auto cell_of = [&](Word row) { return tile.team * radix_ + digit_of(keys[row]); };
    repeat(0, tiling_.rows, [&](Word row) { next.atomic(ir::AtomicOp::Add, cell_of(row), number(1)); });
    barrier();

    // Turn the counts into places in the sorted tile.
    const Memory earlier_teams = local(ir::Access::Array, Type::I32, tiling_.teams());
    const Counter counted(number(0));
    repeat(0, tiling_.teams(), [&](Word team) {
      earlier_teams.set(team, *counted);
      counted.add(next[team * radix_ + step.local]);
    });
    const Word count = (*counted).fitted(task_.index);
    const Word digit = step.local.fitted(task_.index);
    const Word entry = has_warps_ ? step.group * radix_ + digit : digit * tiles + step.group;
    if (has_warps_) {
      when(step.group > 0, [&] { table.atomic(ir::AtomicOp::Exchange, entry, tagged(count, own_count)); });
    } else {
      when(!given.moves, [&] {
        table.set(entry, count);
        builder().end_instance_early();
      });
    }
    const Word start = sum_before(step, tile, *counted);
    repeat(0, tiling_.teams(),
           [&](Word team) { next.set(team * radix_ + step.local, start + earlier_teams[team]); });
    const Counter target(start.fitted(task_.index));
    if (has_warps_) {
      const Word own_total = given.first_total + digit;
      when((step.group == 0) & (tiles > 1), [&] {
        target.set(sum_before(step, tile, given.totals[own_total].as(task_.index)));
        table.atomic(ir::AtomicOp::Exchange, entry, tagged(*target + count, running_count));
      });
    }
    barrier();

    // Sort the tile.
    const Cells sorted(ir::Access::Shared, Types(static_cast<std::size_t>(words_), Type::U32),
                       tiling_.tile());
    const Memory ranks = local(ir::Access::Array, Type::I32, tiling_.rows);
    const auto rank_row = [&](Word row) {
      ranks.set(row, rank(tile, cell_of(row), next, peers_of));
      sorted.set(ranks[row], to_words(keys[row]));
    };
    if (has_warps_)
      repeat(0, tiling_.rows, rank_row);
    else
      loop(number(0), given.rows, rank_row);
    const Memory shifts = local(ir::Access::Shared, task_.index, radix_);
    if (has_warps_)
      when(step.group > 0, [&] { target.set(look_back(table, entry, count)); });
    else
      when(tiles > 1, [&] { target.set(table[entry]); });
    shifts.set(step.local, *target - start.fitted(task_.index));
    barrier();

    // Write it. The padding has sorted to its end.
    const Memory targets = local(ir::Access::Array, task_.index, tiling_.rows);
    const auto write = [&](const Memory& result, bool is_key) {
      repeat(0, tiling_.rows, [&](Word row) {
        const Word k = row * radix_ + step.local;
        const Item item = from_words(sorted[k], types_of(*result.type));
        if (is_key) targets.set(row, past(shifts[digit_of(item)], k));
        when(k < tile.count, [&] { result.store(targets[row], item); });
      });
    };
    write(given.keys.to, true);
    if (given.values) {
      const Memory& column = given.values->from;
      const Cells values = load(tile, column, zeros(types_of(*column.type)));
      barrier();
      repeat(0, tiling_.rows, [&](Word row) { sorted.set(ranks[row], to_words(values[row])); });
      barrier();
      write(given.values->to, false);
    }
  }

  const Task& task_;
  KeyOrder order_;
  bool has_warps_;
  std::int64_t radix_;
  /// In a key or a value, whichever has more.
  std::int64_t words_;
  Tiling tiling_;
  std::int64_t tiles_;
  Type status_;
  std::optional<Digits> all_digits_;
  /// How many keys have each digit, in each pass.
  Elements totals_;
};

} // namespace rill::ordering
