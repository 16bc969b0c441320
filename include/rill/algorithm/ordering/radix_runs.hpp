#pragma once

// The radix sort of runs that fit a CPU's cache. One thread takes a run through all its passes, which cover
// only the bits in which its keys differ, and writes each key straight to its place.

#include <rill/algorithm/ordering/radix_keys.hpp>
#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>
#include <vector>

namespace rill::ordering {

class RunSort {
public:
  /// Sorts into `to` each run between two of the `bounds`, or without any all the keys. Spoils `from`.
  static void run(const Task& task, const KeyOrder& order, const Shuttle& from, const Shuttle& to,
                  const Elements* bounds) {
    RunSort sort(task, order, from, to);
    Step& step = sort.step_;
    const Memory table = step.read(bounds != nullptr ? *bounds : task.anchor, description_of(task.index));
    const Word is_bounded = step.flag(bounds != nullptr);
    const auto probe = [&] { sort.digits_.note(step); };
    step.run(bounds != nullptr ? bounds->count() - 1 : 1, probe, [&] {
      const Counter first(step.length.like(0));
      const Counter limit(step.length);
      when(is_bounded, [&] {
        first.set(table[step.group]);
        limit.set(table[step.group + 1]);
      });
      sort.sort(*first, (*limit - *first).fitted(Type::I32));
    });
  }

private:
  static constexpr std::int64_t most_bits = 9;
  /// Beyond those that number the keys. With these, one in 16 evenly spread keys has a tie.
  static constexpr std::int64_t spare_bits = 4;
  /// The keys, and the values if there are any.
  using Side = std::vector<Memory>;

  RunSort(const Task& task, const KeyOrder& order, const Shuttle& from, const Shuttle& to)
      : step_(task, 1), digits_(step_, order, most_bits), from_(declare(from)), to_(declare(to)) {}

  Side declare(const Shuttle& shuttle) {
    Side side{step_.write(shuttle.keys.elements, *shuttle.keys.type)};
    if (shuttle.values) side.push_back(step_.write(shuttle.values->elements, *shuttle.values->type));
    return side;
  }

  static std::vector<Item> take(const Side& side, Word index) {
    std::vector<Item> row;
    for (const Memory& column : side) row.push_back(column.load(index));
    return row;
  }
  static void put(const Side& side, Word index, const std::vector<Item>& row) {
    for (std::size_t column = 0; column < side.size(); ++column) side[column].store(index, row[column]);
  }

  void sort(Word first, Word count) {
    first_ = first;
    count_ = count;
    const Type type = from_[0].type->leaves[0].type;
    const auto key_at = [&](Word k) { return digits_.ordered(from_[0][past(first, k)]); };
    const Counter lowest(constant(type, -1));
    const Counter highest(constant(type, 0));
    loop(number(0), count, [&](Word k) {
      const Word key = key_at(k);
      lowest.set(least(*lowest, key));
      highest.set(greatest(*highest, key));
    });
    // Keys in order would be slow, since the places of their digits lie a power of two apart.
    const Counter in_order(number(1));
    forever([&] {
      leave_if(*in_order >= count);
      leave_if(key_at(*in_order) < key_at(*in_order - 1));
      in_order.add(1);
    });
    lowest_ = *lowest;
    const Word bits = choose(*in_order >= count, number(0), bit_length(*highest - lowest_));
    const Word magnitude = bit_length(count.as(Type::U32));
    // A short run does not repay many counters.
    const Word widest = greatest(least(magnitude - 2, number(most_bits)), number(4));
    const auto passes_for = [&](Word wanted) { return (wanted + widest - 1) / widest; };

    // The highest bits tell most keys apart. If they do not, a second round takes all.
    const Counter covered(least(bits, passes_for(magnitude + spare_bits) * widest));
    const Memory places = local(ir::Access::Array, Type::I32, std::int64_t{1} << most_bits);
    forever([&] {
      const Word passes = passes_for(*covered);
      width_ = (*covered + passes - 1) / greatest(passes, number(1));
      // This brings both sides into the cache, and lets the passes start on the one that makes them end in
      // `to_`.
      loop(number(0), count, [&](Word k) { put(to_, past(first, k), take(from_, past(first, k))); });
      loop(number(0), passes, [&](Word turn) {
        const Word shift = (bits - *covered + turn * width_).as(type);
        when(((passes - turn) & 1) == 0, [&] { pass(to_, from_, shift, places); },
             [&] { pass(from_, to_, shift, places); });
      });
      leave_if(*covered == bits);
      leave_if(insert_stragglers());
      covered.set(bits);
    });
  }

  /// An insertion sort that gives up, with false, once it has moved as many keys as there are.
  [[nodiscard]] Word insert_stragglers() const {
    const auto key_at = [&](Word k) { return digits_.ordered(to_[0][past(first_, k)]); };
    const Counter moves(number(0));
    loop(number(1), count_, [&](Word k) {
      const Word key = key_at(k);
      when(key < key_at(k - 1), [&] {
        const std::vector<Item> own = take(to_, past(first_, k));
        const Counter place(k);
        forever([&] {
          put(to_, past(first_, *place), take(to_, past(first_, *place - 1)));
          place.add(-1);
          leave_if(*place == 0);
          leave_if(key >= key_at(*place - 1));
        });
        put(to_, past(first_, *place), own);
        moves.add(k - *place);
        leave_if(*moves > count_);
      });
    });
    return *moves <= count_;
  }

  void pass(const Side& from, const Side& to, Word shift, const Memory& places) const {
    const Word radix = number(1) << width_;
    // The driver turns a loop that only finds digits into vector code.
    const Memory found = local(ir::Access::Array, Type::U16, tuning::serial_tile);
    const auto digit_at = [&](Word k) { return found[k].as(Type::I32); };
    const auto for_digits = [&](const auto& use) {
      for_tiles({first_, count_}, tuning::serial_tile, [&](Word first, Word count) {
        loop(number(0), count, [&](Word k) {
          const Word distance = digits_.ordered(from[0][past(first, k)]) - lowest_;
          found.set(k, ((distance >> shift).as(Type::I32) & (radix - 1)).as(Type::U16));
        });
        use(first, count);
      });
    };
    loop(number(0), radix, [&](Word digit) { places.set(digit, number(0)); });
    for_digits([&](Word /*first*/, Word count) {
      in_batches(
          count, {Type::I32}, [&](Word k) { return Item{digit_at(k).ref}; },
          [&](const Item& digit) { places.add(Word{digit[0]}, 1); });
    });
    const Counter total(number(0));
    loop(number(0), radix, [&](Word digit) {
      const Word size = places[digit];
      places.set(digit, *total);
      total.add(size);
    });
    for_digits([&](Word first, Word count) {
      in_radix_batches(count, places, digit_at, [&](Word k, Word /*digit*/, Word place) {
        put(to, past(first_, place), take(from, past(first, k)));
      });
    });
  }

  Step step_;
  Digits digits_;
  Side from_;
  Side to_;
  /// The run, its least key, and the bits of a digit.
  Word first_;
  Word count_;
  Word lowest_;
  Word width_;
};

} // namespace rill::ordering
