#pragma once

// One pass of a radix sort on a CPU. Each thread counts the digits of its chunk, and then moves it. Elements
// collect in a line for each digit and leave as whole vectors, so no pattern of keys thrashes the cache.
//
// If it can, the first pass spreads the keys over buckets instead. Those are then sorted in the cache, and
// the other passes, of which there is an odd number, do nothing.

#include <rill/algorithm/ordering/radix_keys.hpp>
#include <rill/algorithm/ordering/radix_runs.hpp>
#include <rill/algorithm/ordering/radix_spread.hpp>
#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace rill::ordering {

class SerialRadix {
public:
  static constexpr int bits = 8;

  SerialRadix(const Task& task, const KeyOrder& order, const Shuttle& unsorted)
      : task_(task), order_(order),
        bytes_(unsorted.keys.type->size + (unsorted.values ? unsorted.values->type->size : 0)),
        line_(power_within((unsorted.values ? 2 : 1) * tuning::radix_line_bytes / bytes_, 16, 64)),
        // The arrays of a whole group must fit a thread's stack.
        lanes_(std::min<std::int64_t>(serial_lanes(*task.target), line_ * bytes_ > 192 ? 8 : 16)),
        chunks_(task.length, 1, tuning::shortest_chunk,
                tuning::radix_chunks_for_each_thread * task.target->compute_units),
        counts_(task.positions(chunks_.count * radix)), bounds_(task.positions(radix + 1)),
        may_spread_(Spread::is_possible(order, *task.target) && task.length <= tuning::longest_spread_sort) {}

  void pass(const Shuttle& from, const Shuttle& to, int shift) const {
    launch(from, to, shift, false);
    launch(from, to, shift, true);
    if (shift == 0 && may_spread_) RunSort::run(task_, order_, to, from, &bounds_);
  }

private:
  static constexpr std::int64_t radix = Spread::buckets;
  static_assert(radix == 1 << bits);

  /// A column's way through one pass.
  struct Route {
    Memory from;
    Memory to;
    Cells lines;
  };

  /// Finds the digits of a group's chunk in its lanes, a tile at a time.
  struct Reading {
    const Step& step;
    std::int64_t lanes;
    Step::Share chunk;
    std::function<Word(Word)> digit_at;
    Memory found = shared_indices(Type::U16, tuning::serial_tile);

    /// Calls `use(first, count)` for each tile, with one of `copies` places for each digit in `found`.
    template <class Use>
    void for_each_tile(std::int64_t copies, const Use& use) const {
      for_tiles(chunk, tuning::serial_tile, [&](Word first, Word count) {
        together(step, lanes, count, [&](Word k) {
          found.set(k, (digit_at(past(first, k)) * copies + (k & (copies - 1))).as(Type::U16));
        });
        barrier();
        use(first, count);
        barrier();
      });
    }
  };

  /// All the instances of a group take the same steps, and each writes its own lane of a line.
  void launch(const Shuttle& from, const Shuttle& to, int shift, bool moves) const {
    Step step(task_, lanes_);
    std::vector<Route> routes;
    const auto add_route = [&](const Column& source, const Column& target) {
      routes.push_back({step.read(source.elements, *source.type),
                        step.stream_to(target.elements, *target.type),
                        Cells(ir::Access::Array, types_of(*source.type), radix * line_)});
    };
    add_route(from.keys, to.keys);
    if (from.values) add_route(*from.values, *to.values);
    const Memory& keys = routes[0].from;
    const Digits digits(step, order_, bits);
    const Word place = step.argument(order_.bits_type(), shift);
    const Memory table = step.write(counts_, description_of(task_.index));
    const Memory bounds = step.write(bounds_, description_of(task_.index));
    const Step::Share chunk = step.share(chunks_);
    const Word chunks = step.position(chunks_.count);
    const Word is_moving = step.flag(moves);
    const Word may_spread = step.flag(may_spread_);

    const auto probe = [&] { digits.note(step); };
    step.run(chunks_.count, probe, [&] {
      const Word is_first = place == 0;
      when(!is_first, [&] { when(bounds[number(radix)] != 0, [] { builder().end_instance_early(); }); });
      std::optional<Spread> spread;
      if (Spread::is_possible(order_, *task_.target))
        spread.emplace(order_, digits, keys, step.length, may_spread & is_first);
      const Reading reading{step, lanes_, chunk, [&](Word index) {
                              const Word key = keys[index];
                              const Counter digit(digits.of(key, place));
                              if (spread) when(spread->is_even, [&] { digit.set(spread->bucket_of(key)); });
                              return *digit;
                            }};
      when(!is_moving, [&] {
        count(reading, table);
        builder().end_instance_early();
      });
      const Memory starts = find_starts(step, table, chunks);
      when(is_first & (step.group == 0), [&] {
        keep_bounds(bounds, starts, step.length, spread ? spread->is_even : constant(Type::Bool, 0));
      });
      const Word has_one_digit = total_of(reading.digit_at(chunk.first), table, chunks) == step.length;
      when(
          has_one_digit, [&] { copy(reading, routes); }, [&] { move(reading, starts, routes); });
    });
  }

  static void keep_bounds(const Memory& bounds, const Memory& starts, Word length, Word is_spread) {
    const Word zero = length.like(0);
    seldom(number(0), number(radix), [&](Word k) { bounds.set(k, choose(is_spread, starts[k], zero)); });
    bounds.set(number(radix), choose(is_spread, length, zero));
  }

  void copy(const Reading& reading, const std::vector<Route>& routes) const {
    together(reading.step, lanes_, reading.chunk.count, [&](Word k) {
      const Word index = past(reading.chunk.first, k);
      for (const Route& route : routes) route.to.store(index, route.from.load(index));
    });
  }

  void count(const Reading& reading, const Memory& table) const {
    constexpr std::int64_t copies = tuning::bin_copies;
    const Memory tallies = local(ir::Access::Array, Type::I32, radix * copies);
    loop(number(0), number(radix * copies), [&](Word k) { tallies.set(k, number(0)); });
    reading.for_each_tile(copies, [&](Word /*first*/, Word count) {
      in_batches(
          count, {Type::U16}, [&](Word k) { return reading.found.load(k); },
          [&](const Item& place) { tallies.add(Word{place[0]}.as(Type::I32), 1); });
    });
    loop(number(0), number(radix), [&](Word digit) {
      Word total = number(0);
      for (std::int64_t copy = 0; copy < copies; ++copy) total = total + tallies[digit * copies + copy];
      table.set(past(reading.step.group * radix, digit), total.fitted(task_.index));
    });
  }

  /// Of a digit in the first `chunks` chunks.
  static Word total_of(Word digit, const Memory& table, Word chunks) {
    const Counter total(chunks.like(0));
    loop(*total, chunks, [&](Word chunk) { total.add(table[past(chunk * radix, digit)]); });
    return *total;
  }

  [[nodiscard]] Memory find_starts(const Step& step, const Memory& table, Word chunks) const {
    const Memory starts = local(ir::Access::Array, task_.index, radix);
    const Counter lower(chunks.like(0));
    loop(number(0), number(radix), [&](Word digit) {
      starts.set(digit, *lower + total_of(digit, table, step.group));
      lower.add(total_of(digit, table, chunks));
    });
    return starts;
  }

  void move(const Reading& reading, const Memory& starts, const std::vector<Route>& routes) const {
    const std::int64_t line = line_;
    const Memory ends = local(ir::Access::Array, task_.index, radix);
    loop(number(0), number(radix), [&](Word digit) { ends.set(digit, starts[digit]); });
    const auto cell = [&](Word digit, Word place) {
      return digit * line + (place & (line - 1)).fitted(Type::I32);
    };
    // Another digit or chunk has the rest of the line.
    const auto write_part = [&](Word digit, Word line_start, Word end) {
      seldom(greatest(line_start, starts[digit]), end, [&](Word place) {
        for (const Route& route : routes) route.to.store(place, route.lines[cell(digit, place)]);
      });
    };
    const auto write_line = [&](Word digit, Word line_start) {
      for (const Route& route : routes)
        repeat(0, line / lanes_, [&](Word piece) {
          const Word k = piece * lanes_ + reading.step.local;
          route.to.store(past(line_start, k), route.lines[digit * line + k]);
        });
    };

    reading.for_each_tile(1, [&](Word first, Word count) {
      const auto digit_at = [&](Word k) { return reading.found[k].as(Type::I32); };
      in_radix_batches(count, ends, digit_at, [&](Word k, Word digit, Word place) {
        for (const Route& route : routes)
          route.lines.set(cell(digit, place), route.from.load(past(first, k)));
        const Word end = place + 1;
        when((end & (line - 1)) == 0, [&] {
          when(
              end - line >= starts[digit], [&] { write_line(digit, end - line); },
              [&] { write_part(digit, end - line, end); });
        });
      });
    });
    loop(number(0), number(radix), [&](Word digit) { write_part(digit, ends[digit] & -line, ends[digit]); });
  }

  const Task& task_;
  KeyOrder order_;
  /// Of a key and its value, and how many of them a line holds.
  std::int64_t bytes_;
  std::int64_t line_;
  std::int64_t lanes_;
  Chunks chunks_;
  /// For each chunk and digit.
  Elements counts_;
  /// Of the buckets, or zeros if the first pass went by its digit.
  Elements bounds_;
  bool may_spread_;
};

} // namespace rill::ordering
