#pragma once

// Finds the fold of all the tiles before a group's own while their groups are still running. Tiles form
// batches of 32. One warp scans the totals of the earlier tiles in the batch. Another looks back to a batch
// that knows its running total, and folds from left to right from there. Neither result depends on timing.

#include <rill/algorithm/ordering/tiles.hpp>

#include <cstdint>

namespace rill::ordering {

class LookBack {
public:
  /// Needs two warps or more. A single tile reads nothing.
  static Elements board(const Task& task, std::int64_t tiles, const Types& types) {
    return (tiles == 1 ? scratch : cleared)(task.device, (tiles + tiles / batch) * word_count(types),
                                            types::description<std::uint64_t>);
  }

  LookBack(Step& step, const Elements& board, std::int64_t tiles, const Types& types)
      : types_(types), board_(step.write(board, types::description<std::uint64_t>)), tile_(step.group),
        batch_number_(tile_ >> 5), own_batch_(step.position(tiles) + batch_number_),
        place_((tile_ & (batch - 1)).fitted(Type::I32)), found_(ir::Access::Shared, types, 3) {}

  /// One instance gives the total of a full tile.
  void announce(const Item& total) const { post(tile_, total, constant(Type::U64, own_total)); }

  /// For the whole group. The first tile gets no meaningful value.
  template <class Operator>
  Item prefix(const Tile& tile, const Operator& op) const {
    const Word ends_batch = (place_ == batch - 1) & tile.is_full;
    when((tile.team == 0) & (place_ > 0), [&] { scan_batch(tile.lane, ends_batch, op); });
    when((tile.team == 1) & (batch_number_ > 0), [&] { fold_batches(tile.lane, op); });
    barrier();
    const Holder prefix(found_[choose(place_ > 0, number(in_batch), number(before_batch))]);
    when(batch_number_ > 0, [&] {
      const Item before = found_[number(before_batch)];
      when(ends_batch & (tile.lane == batch - 1) & (tile.team == 0), [&] {
        post(own_batch_, op(before, found_[number(whole_batch)]), constant(Type::U64, running_total));
      });
      when(place_ > 0, [&] { prefix.set(op(before, *prefix)); });
    });
    return *prefix;
  }

private:
  static constexpr std::int64_t batch = core::warp_size;
  /// Tags. Every word of a total carries its own, so no fence is needed.
  static constexpr std::int64_t own_total = 1;
  static constexpr std::int64_t running_total = 2;
  /// The cells of `found_`.
  static constexpr std::int64_t in_batch = 0;
  static constexpr std::int64_t before_batch = 1;
  static constexpr std::int64_t whole_batch = 2;

  void post(Word entry, const Item& total, Word tag) const {
    std::int64_t k = 0;
    for (const Ref word : to_words(total))
      board_.atomic(ir::AtomicOp::Exchange, entry * word_count(types_) + k++,
                    Word{word}.as(Type::U64) | tag << 32);
  }

  /// Gives the tag, or 0 if the entry is not ready.
  [[nodiscard]] Word peek(Word entry, const Holder& total) const {
    Item words;
    Word tag = constant(Type::U32, own_total | running_total);
    for (std::int64_t k = 0; k < word_count(types_); ++k) {
      const Word both = board_.atomic(ir::AtomicOp::Load, entry * word_count(types_) + k);
      words.push_back(both.as(Type::U32).ref);
      tag = tag & (both >> 32).as(Type::U32);
    }
    total.set(from_words(words, types_));
    return tag;
  }

  template <class Operator>
  void scan_batch(Word lane, Word ends_batch, const Operator& op) const {
    const Word is_wanted = (lane < place_) | ends_batch;
    const Holder total(zeros(types_));
    const Counter is_missing(is_wanted);
    forever([&] {
      when(*is_missing, [&] { is_missing.set(peek(past(tile_, lane - place_), total) == 0); });
      leave_if(ballot(*is_missing) == 0);
    });
    const Item scanned = warp_scan(*total, lane, is_wanted, op);
    when(lane == place_ - 1, [&] { found_.set(number(in_batch), scanned); });
    when(ends_batch & (lane == batch - 1), [&] {
      found_.set(number(whole_batch), scanned);
      post(own_batch_, scanned,
           choose(batch_number_ > 0, constant(Type::U64, own_total), constant(Type::U64, running_total)));
    });
  }

  template <class Operator>
  void fold_batches(Word lane, const Operator& op) const {
    const Holder total(zeros(types_));
    const Counter nearest(number(0));
    forever([&] {
      const Counter tag(constant(Type::U32, 0));
      const Word back = (lane + 1).fitted(tile_.type());
      when(back <= batch_number_, [&] { tag.set(peek(own_batch_ - back, total)); });
      const Word known = ballot(*tag == running_total);
      const Word nearer = ~known & (known - 1);
      nearest.set(bit_count(nearer));
      leave_if((known != 0) & ((ballot(*tag == 0) & nearer) == 0));
    });
    const Holder fold(shuffle(*total, *nearest));
    loop(number(0), *nearest, [&](Word k) { fold.set(op(*fold, shuffle(*total, *nearest - k - 1))); });
    when(lane == 0, [&] { found_.set(number(before_batch), *fold); });
  }

  Types types_;
  /// An entry for each tile, and then one for each whole batch.
  Memory board_;
  Word tile_;
  Word batch_number_;
  Word own_batch_;
  Word place_;
  Cells found_;
};

} // namespace rill::ordering
