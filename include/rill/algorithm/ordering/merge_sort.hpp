#pragma once

// A stable merge sort. Groups first sort tiles in Shared memory, and then each makes one tile of the merge of
// two runs. A comparator that is no order cannot lose an element: the cuts between tiles are searched within
// the cuts around them, and a group whose own cuts cross copies its pieces as they are.

#include <rill/algorithm/ordering/column.hpp>
#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>
#include <utility>

namespace rill::ordering {

class MergeSort {
public:
  MergeSort(const Task& task, const dsl::Routine& less, const Shuttle& unsorted)
      : task_(task), less_(less), key_leaves_(unsorted.keys.type->leaves.size()),
        types_(joined(types_of(*unsorted.keys.type),
                      unsorted.values ? types_of(*unsorted.values->type) : Types())) {
    const core::Target& target = *task.target;
    const bool is_serial = style_of(target) == Style::Serial;
    size_ = is_serial ? 1 : power_within(tuning::merge_group, 1, target.max_group_size);
    tile_ = power_within(usable_shared_bytes(target) / (2 * bytes_of(types_)), 2,
                         is_serial ? tuning::serial_merge_tile : size_ * tuning::merge_items);
    size_ = std::min(size_, tile_ / 2);
  }

  /// Leaves the result in `from`, and swaps the two as often as it needs.
  void run(Shuttle& from, Shuttle& to) const {
    const std::int64_t tiles = divide_up(task_.length, tile_);
    const Elements cuts = task_.positions(tiles);
    for (std::int64_t width = 0; width < task_.length; width = std::max(tile_, 2 * width)) {
      if (width != 0) find_cuts(from.keys, cuts, width);
      merge_tiles(from, to, cuts, width);
      std::swap(from, to);
    }
  }

private:
  [[nodiscard]] Word is_less(const Item& a, const Item& b) const {
    return holds(less_, joined(part(a, 0, key_leaves_), part(b, 0, key_leaves_)));
  }

  /// Cuts a merge after `before` elements. Gives the cut's place in the first run, from `low` to `high`; its
  /// place in the second is `second + before` less that.
  template <class Read>
  [[nodiscard]] Word search(Word low, Word high, Word before, Word second, const Read& read) const {
    const Counter from(low);
    const Counter to(high);
    forever([&] {
      leave_if(*from >= *to);
      const Word middle = *from + ((*to - *from) >> 1);
      const Word second_leads = is_less(read(second + (before - middle - 1)), read(middle));
      to.set(choose(second_leads, middle, *to));
      from.set(choose(second_leads, *from, middle + 1));
    });
    return *from;
  }

  /// The two runs that are merged at a position: where they start, and their lengths.
  struct Pair {
    Word first;
    Word first_length;
    Word length;
  };
  static Pair pair_at(Word position, Word width, Word length) {
    const Word first = position & ~(width - 1) & ~width;
    const Word first_length = least(width, length - first);
    return {first, first_length, first_length + least(width, length - first - first_length)};
  }

  /// For each tile, how many elements of its pair's first run go before it.
  void find_cuts(const Column& column, const Elements& cuts, std::int64_t run_length) const {
    Step step(task_, size_);
    const Memory keys = step.read(column.elements, *column.type);
    const Memory result = step.write(cuts, description_of(task_.index));
    const Word width = step.position(run_length);
    const Word tile = past(step.group * size_, step.local);
    when(tile < step.position(cuts.count()), [&] {
      const Pair pair = pair_at(tile * tile_, width, step.length);
      const Word wanted = tile * tile_ - pair.first;
      // Two cuts that enclose the wanted one: the elements before each, and how many of them the first run
      // gave.
      const Counter low(tile.like(0));
      const Counter low_taken(tile.like(0));
      const Counter high(pair.length);
      const Counter high_taken(pair.first_length);
      const Counter half(width);
      forever([&] {
        leave_if(*low == wanted);
        when(*half < *high - *low, [&] {
          const Word cut = *low + *half;
          const Word taken = search(greatest(*low_taken, *high_taken - (*high - cut)),
                                    *low_taken + least(*high_taken - *low_taken, *half), cut,
                                    pair.first_length, [&](Word k) { return keys.load(pair.first + k); });
          when(
              cut <= wanted,
              [&] {
                low.set(cut);
                low_taken.set(taken);
              },
              [&] {
                high.set(cut);
                high_taken.set(taken);
              });
        });
        half.set(*half >> 1);
      });
      result.set(tile, *low_taken);
    });
    step.run(divide_up(cuts.count(), size_));
  }

  /// With a width of 0 it sorts each tile.
  void merge_tiles(const Shuttle& from, const Shuttle& to, const Elements& all_cuts,
                   std::int64_t run_length) const {
    Step step(task_, size_);
    const Memory cuts = step.read(all_cuts, description_of(task_.index));
    const Word width = step.position(run_length);
    const Word first = step.group * tile_;
    const Word count = least(step.length - first, first.like(tile_)).fitted(Type::I32);

    // The tile's elements lie in two pieces, of which the first has `middle`.
    const Counter middle(count);
    const Counter first_piece(first);
    const Counter second_piece(first);
    when(width > 0, [&] {
      const Pair pair = pair_at(first, width, step.length);
      const Word before = first - pair.first;
      const Word taken = cuts[step.group];
      const Counter end(pair.first_length);
      when(past(before, count) < pair.length, [&] { end.set(cuts[step.group + 1]); });
      middle.set((*end - taken).fitted(Type::I32));
      first_piece.set(pair.first + taken);
      second_piece.set(pair.first + pair.first_length + (before - taken));
    });

    const Cells cells(ir::Access::Shared, types_, 2 * tile_);
    const Memory keys = step.read(from.keys.elements, *from.keys.type);
    const Memory values = from.values ? step.read(from.values->elements, *from.values->type) : Memory();
    const auto fetch = [&](Word source, Word offset, Word length) {
      together(step, size_, length, [&](Word k) {
        const Word index = past(source, k);
        cells.set(offset + k, joined(keys.load(index), from.values ? values.load(index) : Item()));
      });
    };
    fetch(*first_piece, number(0), *middle);
    fetch(*second_piece, *middle, count - *middle);
    const Word sorted = merge_levels(step, cells, count, width > 0, *middle);

    const Memory sorted_keys = step.write(to.keys.elements, *to.keys.type);
    const Memory sorted_values = to.values ? step.write(to.values->elements, *to.values->type) : Memory();
    together(step, size_, count, [&](Word k) {
      const Item item = cells[sorted + k];
      sorted_keys.store(past(first, k), part(item, 0, key_leaves_));
      if (to.values) sorted_values.store(past(first, k), part(item, key_leaves_, item.size() - key_leaves_));
    });
    step.run(all_cuts.count());
  }

  /// Merges two pieces, or else runs of 1, 2, 4 and so on. Gives the half of the cells that holds the result.
  [[nodiscard]] Word merge_levels(const Step& step, const Cells& cells, Word count, Word has_pieces,
                                  Word between) const {
    const std::int64_t items = tile_ / size_;
    const Memory cuts = local(ir::Access::Shared, Type::I32, size_ + 1);
    const Word is_crossed = number(size_);
    once([&] { cuts.set(is_crossed, number(0)); });
    barrier();
    const Word levels = choose(has_pieces, number(1), number(32) - (count - 1).call(ir::Builtin::clz));
    loop(number(0), levels, [&](Word level) {
      const Word source = (level & 1) * tile_;
      const Word width = choose(has_pieces, number(tile_), number(1) << level);
      const auto read = [&](Word k) { return cells[source + k]; };
      const Word own = step.local * items;
      const Word own_end = least(own + items, count);
      const auto middle_of = [&](const Pair& pair) {
        return choose(has_pieces, between, pair.first + pair.first_length);
      };

      // Where the instance's part starts and ends in the first run, if it shares its pair with others.
      const Pair shared = pair_at(least(own, count - 1), width, count);
      const Word middle = middle_of(shared);
      const Word end = shared.first + shared.length;
      const Word is_sharing = (width * 2 > items) & (own < count);
      const Counter cut(middle);
      const Counter next_cut(middle);
      when(is_sharing, [&] {
        cut.set(search(greatest(shared.first, own - (end - middle)), least(own, middle), own, middle, read));
      });
      cuts.set(step.local, *cut);
      barrier();
      when(is_sharing & (own_end < end), [&] {
        next_cut.set(cuts[step.local + 1]);
        when((*next_cut < *cut) | (*next_cut - *cut > items),
             [&] { cuts.atomic(ir::AtomicOp::Or, is_crossed, number(1)); });
      });
      barrier();
      when(cuts[is_crossed] != 0, [&] {
        cut.set(least(own, middle));
        next_cut.set(least(own_end, middle));
      });

      const Counter place(own);
      forever([&] {
        leave_if(*place >= own_end);
        const Pair pair = pair_at(*place, width, count);
        const Word second = middle_of(pair);
        const Word limit = least(pair.first + pair.length, own_end);
        const Word a = choose(is_sharing, *cut, pair.first);
        const Word a_end = choose(is_sharing, *next_cut, second);
        merge(cells, source + a, source + a_end, source + second + *place - a,
              source + second + limit - a_end, number(tile_) - source + *place);
        place.set(limit);
      });
      barrier();
    });
    return (levels & 1) * tile_;
  }

  void merge(const Cells& cells, Word a_first, Word a_end, Word b_first, Word b_end, Word target) const {
    const Counter a(a_first);
    const Counter b(b_first);
    const Counter place(target);
    forever([&] {
      leave_if((*a >= a_end) | (*b >= b_end));
      const Item left = cells[*a];
      const Item right = cells[*b];
      const Word takes_right = is_less(right, left);
      cells.set(*place, choose(takes_right, right, left));
      const Word moved = takes_right.as(Type::I32);
      b.add(moved);
      a.add(number(1) - moved);
      place.add(1);
    });
    const Word has_left = *a < a_end;
    const Word rest = choose(has_left, *a, *b);
    loop(number(0), choose(has_left, a_end, b_end) - rest,
         [&](Word k) { cells.set(*place + k, cells[rest + k]); });
  }

  const Task& task_;
  const dsl::Routine& less_;
  std::size_t key_leaves_;
  Types types_;
  std::int64_t size_;
  std::int64_t tile_;
};

} // namespace rill::ordering
