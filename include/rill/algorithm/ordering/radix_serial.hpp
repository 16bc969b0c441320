#pragma once

// One pass of a radix sort on a CPU. Each thread counts the digits of its chunk, and then moves it. Elements
// collect in a line for each digit and leave as whole vectors, so no pattern of keys thrashes the cache.

#include <rill/algorithm/ordering/radix_keys.hpp>
#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>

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
        counts_(task.positions(chunks_.count * radix)) {}

  void pass(const Shuttle& from, const Shuttle& to, int shift) const {
    if (chunks_.count > 1) launch(from, to, shift, true, false);
    launch(from, to, shift, chunks_.count == 1, true);
  }

private:
  static constexpr std::int64_t radix = 1 << bits;

  /// A column's way through one pass.
  struct Route {
    Memory from;
    Memory to;
    Cells lines;
  };

  /// All the instances of a group take the same steps, and each writes its own lane of a line.
  void launch(const Shuttle& from, const Shuttle& to, int shift, bool counts, bool moves) const {
    Step step(task_, lanes_);
    const std::int64_t line = line_;
    std::vector<Route> routes;
    const auto add_route = [&](const Column& source, const Column& target) {
      routes.push_back({step.read(source.elements, *source.type),
                        step.stream_to(target.elements, *target.type),
                        Cells(ir::Access::Array, types_of(*source.type), radix * line)});
    };
    add_route(from.keys, to.keys);
    if (from.values) add_route(*from.values, *to.values);
    const Digits digits(step, order_, bits);
    const Word place = step.argument(order_.bits_type(), shift);
    const auto digit_at = [&](Word index) { return digits.of(routes[0].from[index], place); };
    const Memory table = step.write(counts_, description_of(task_.index));
    const Step::Share chunk = step.share(chunks_);

    when(step.flag(counts), [&] { count(step, chunk, table, digit_at); });
    barrier();
    const Word chunks = step.position(chunks_.count);
    when(step.flag(moves), [&] {
      const Word has_one_digit = total_of(digit_at(chunk.first), table, chunks) == step.length;
      when(
          has_one_digit,
          [&] {
            together(step, lanes_, chunk.count, [&](Word k) {
              for (const Route& route : routes)
                route.to.store(past(chunk.first, k), route.from.load(past(chunk.first, k)));
            });
          },
          [&] { move(step, chunk, find_starts(step, table, chunks), routes, line, digit_at); });
    });
    step.run(chunks_.count);
  }

  template <class DigitAt>
  void count(const Step& step, const Step::Share& chunk, const Memory& table, const DigitAt& digit_at) const {
    constexpr std::int64_t copies = tuning::bin_copies;
    const Memory tallies = local(ir::Access::Array, Type::I32, radix * copies);
    const Memory places = shared_indices(Type::U16, tuning::serial_tile);
    loop(number(0), number(radix * copies), [&](Word k) { tallies.set(k, number(0)); });
    for_tiles(chunk, tuning::serial_tile, [&](Word first, Word count) {
      together(step, lanes_, count, [&](Word k) {
        places.set(k, (digit_at(past(first, k)) * copies + (k & (copies - 1))).as(Type::U16));
      });
      barrier();
      in_batches(
          count, {Type::U16}, [&](Word k) { return places.load(k); },
          [&](const Item& place) { tallies.add(Word{place[0]}.as(Type::I32), 1); });
      barrier();
    });
    loop(number(0), number(radix), [&](Word digit) {
      Word total = number(0);
      for (std::int64_t copy = 0; copy < copies; ++copy) total = total + tallies[digit * copies + copy];
      table.set(past(step.group * radix, digit), total.fitted(task_.index));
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

  template <class DigitAt>
  void move(const Step& step, const Step::Share& chunk, const Memory& starts,
            const std::vector<Route>& routes, std::int64_t line, const DigitAt& digit_at) const {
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
          const Word k = piece * lanes_ + step.local;
          route.to.store(past(line_start, k), route.lines[digit * line + k]);
        });
    };

    // Each phase of a batch knows its addresses before the next one loads; see `in_batches`.
    const auto move_batch = [&](Word first, std::int64_t batch) {
      const Memory digits = local(ir::Access::Array, Type::I32, batch);
      const Memory places = local(ir::Access::Array, task_.index, batch);
      repeat(0, batch, [&](Word k) { digits.set(k, digit_at(past(first, k))); });
      repeat(0, batch, [&](Word k) {
        places.set(k, ends[digits[k]]);
        ends.set(digits[k], places[k] + 1);
      });
      repeat(0, batch, [&](Word k) {
        const Word digit = digits[k];
        const Word end = places[k] + 1;
        for (const Route& route : routes)
          route.lines.set(cell(digit, places[k]), route.from.load(past(first, k)));
        when((end & (line - 1)) == 0, [&] {
          when(
              end - line >= starts[digit], [&] { write_line(digit, end - line); },
              [&] { write_part(digit, end - line, end); });
        });
      });
    };
    const std::int64_t batch = tuning::radix_batch;
    loop(number(0), chunk.count >> std::countr_zero(static_cast<std::uint64_t>(batch)),
         [&](Word turn) { move_batch(past(chunk.first, turn * batch), batch); });
    loop(chunk.count & -batch, chunk.count, [&](Word k) { move_batch(past(chunk.first, k), 1); });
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
};

} // namespace rill::ordering
