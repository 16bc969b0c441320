#pragma once

#include <rill/algorithm/ordering/step.hpp>
#include <rill/algorithm/ordering/tuning.hpp>

#include <cstdint>
#include <numeric>

namespace rill::ordering {

/// How a group's instances share out a tile. Each team has a contiguous part of it, made of rows; in each row
/// the team's instances have a run of neighbouring elements each.
struct Tiling {
  std::int64_t size = 1;
  std::int64_t team = 1;
  std::int64_t rows = 1;
  std::int64_t run = 1;

  /// Warps whose runs fill 16-byte accesses, and whose instances hold about `words` words.
  static Tiling of_warps(std::int64_t size, std::int64_t words, const Types& types) {
    const std::int64_t items = power_within(words / word_count(types), 1, words);
    const std::int64_t run = std::min(items, 16 / std::gcd<std::int64_t>(16, bytes_of(types)));
    return {size, core::warp_size, items / run, run};
  }

  void note(Step& step) const { step.note({size, team, rows, run}); }
  [[nodiscard]] std::int64_t teams() const { return size / team; }
  [[nodiscard]] std::int64_t items() const { return rows * run; }
  [[nodiscard]] std::int64_t tile() const { return size * items(); }
};

/// One tile, as one instance sees it. The last tile may be incomplete.
class Tile {
public:
  /// `remaining` counts the elements from the tile's start on.
  Tile(const Tiling& tiling, Word local, Word start, Word remaining)
      : first(start), count(least(remaining, remaining.like(tiling.tile())).fitted(Type::I32)),
        is_full(count == tiling.tile()), lane(tiling.team == 1 ? number(0) : local & (tiling.team - 1)),
        team(local >> std::countr_zero(static_cast<std::uint64_t>(tiling.team))), tiling_(tiling),
        offset_(team * (tiling.team * tiling.items()) + lane * tiling.run), index_(past(first, offset_)),
        reach_(count - offset_) {}

  /// Of element `k` in the instance's run in a row.
  [[nodiscard]] Word index(Word row, Word k) const { return past(index_, distance(row, k)); }
  [[nodiscard]] Word is_real(Word row, Word k) const { return distance(row, k) < reach_; }
  [[nodiscard]] Word slot(Word row, Word k) const { return row * tiling_.run + k; }

  /// Calls `body(row, k)` for each of the instance's elements, real or not.
  template <class Body>
  void each(const Body& body) const {
    repeat(0, tiling_.rows, [&](Word row) { repeat(0, tiling_.run, [&](Word k) { body(row, k); }); });
  }

  /// The instance's elements by slot, as `read(index)` gives them. The last real one stands in for the rest.
  template <class Read>
  Cells load(const Types& types, const Read& read) const {
    Cells items(ir::Access::Array, types, tiling_.items());
    when(
        is_full, [&] { each([&](Word row, Word k) { items.set(slot(row, k), read(index(row, k))); }); },
        [&] {
          // A loop keeps the code small, but its array cannot live in registers.
          const Cells slow(ir::Access::Array, types, tiling_.items());
          const Word last = past(first, count - 1);
          seldom(number(0), number(tiling_.items()), [&](Word item) {
            const Word row = item >> std::countr_zero(static_cast<std::uint64_t>(tiling_.run));
            slow.set(item, read(least(index(row, item & (tiling_.run - 1)), last)));
          });
          repeat(0, tiling_.items(), [&](Word item) { items.set(item, slow[item]); });
        });
    return items;
  }

  Word first;
  /// Of the real elements.
  Word count;
  Word is_full;
  Word lane;
  Word team;

private:
  [[nodiscard]] Word distance(Word row, Word k) const { return row * (tiling_.team * tiling_.run) + k; }

  Tiling tiling_;
  Word offset_;
  Word index_;
  Word reach_;
};

/// Calls `body(first, count)` for each tile of a chunk. A tile's size is a power of two.
template <class Body>
void for_tiles(const Step::Share& chunk, std::int64_t tile, const Body& body) {
  loop(number(0), (chunk.count + (tile - 1)) >> std::countr_zero(static_cast<std::uint64_t>(tile)),
       [&](Word k) { body(past(chunk.first, k * tile), least(chunk.count - k * tile, number(tile))); });
}

/// Has the group's instances call `body(k)` for each k below `count`, side by side.
template <class Body>
void together(const Step& step, std::int64_t size, Word count, const Body& body) {
  loop(number(0), count >> std::countr_zero(static_cast<std::uint64_t>(size)),
       [&](Word turn) { body(turn * size + step.local); });
  const Word k = (count & -size) + step.local;
  if (size > 1) when(k < count, [&] { body(k); });
}

/// Calls `use(fetch(k))` for each k below `count`, in order, with the fetches of a batch ahead of its uses. A
/// CPU that will not run a load ahead of a store to an unknown address is otherwise several times slower.
template <class Fetch, class Use>
void in_batches(Word count, const Types& types, const Fetch& fetch, const Use& use) {
  const std::int64_t batch = tuning::serial_batch;
  loop(number(0), count >> std::countr_zero(static_cast<std::uint64_t>(batch)), [&](Word turn) {
    const Cells fetched(ir::Access::Array, types, batch);
    repeat(0, batch, [&](Word k) { fetched.set(k, fetch(past(turn.fitted(Type::I64) * batch, k))); });
    repeat(0, batch, [&](Word k) { use(fetched[k]); });
  });
  loop(count & -batch, count, [&](Word k) { use(fetch(k.fitted(Type::I64))); });
}

/// The same for the scatter of a radix sort: calls `use(k, digit, place)`, with the place taken from `next`.
template <class DigitAt, class Use>
void in_radix_batches(Word count, const Memory& next, const DigitAt& digit_at, const Use& use) {
  const auto take = [&](Word first, std::int64_t batch) {
    const Memory digits = local(ir::Access::Array, Type::I32, batch);
    const Memory places = local(ir::Access::Array, next.type->leaves[0].type, batch);
    repeat(0, batch, [&](Word k) { digits.set(k, digit_at(past(first, k))); });
    repeat(0, batch, [&](Word k) {
      places.set(k, next[digits[k]]);
      next.set(digits[k], places[k] + 1);
    });
    repeat(0, batch, [&](Word k) { use(past(first, k), digits[k], places[k]); });
  };
  const std::int64_t batch = tuning::radix_batch;
  loop(number(0), count >> std::countr_zero(static_cast<std::uint64_t>(batch)),
       [&](Word turn) { take(turn * batch, batch); });
  seldom(count & -batch, count, [&](Word k) { take(k, 1); });
}

} // namespace rill::ordering
