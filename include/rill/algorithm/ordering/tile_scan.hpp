#pragma once

// The scan under every algorithm here. Each instance folds its runs, the group scans those totals, and each
// instance goes through its runs again from its own prefix. With warps a group takes one tile and looks back.
// Otherwise it takes a chunk, and a first launch of the same program finds the totals of the chunks.

#include <rill/algorithm/ordering/look_back.hpp>

#include <cstdint>
#include <optional>

namespace rill::ordering {

/// What is scanned, and what becomes of the results.
class ScanJob {
public:
  /// Adds its buffers and arguments.
  virtual void declare(Step& step) = 0;
  /// The operand at an index, followed by anything else that `finish` needs.
  [[nodiscard]] virtual Item read(Word index) const = 0;
  /// By default the operand is a single count.
  [[nodiscard]] virtual Item combine(const Item& a, const Item& b) const { return add_counts(a, b); }
  /// What comes before the first operand, if anything does.
  [[nodiscard]] virtual std::optional<Item> initial() const { return std::nullopt; }
  /// Picks what `write` needs of an item and the folds `before` and `through` it. Without an initial value,
  /// `before` means nothing at index 0.
  [[nodiscard]] virtual Item finish(const Item& item, const Item& before, const Item& through) const = 0;
  virtual void write(Word index, const Item& result) const = 0;

  /// Of what `read` gives, and of its operand.
  Types item_types;
  Types operand_types;
  /// Results go to irregular places, which suits neighbouring elements in neighbouring instances.
  bool scatters = false;
  /// `write` is too long to be repeated.
  bool is_long = false;

protected:
  ~ScanJob() = default;
};

class TileScan {
public:
  /// The task has at least one element.
  static void run(const Task& task, ScanJob& job) { TileScan(task, job).launch(); }

private:
  TileScan(const Task& task, ScanJob& job)
      : task_(task), job_(job), style_(style_of(*task.target)), tiling_(choose_tiling()) {}

  [[nodiscard]] Tiling choose_tiling() const {
    const core::Target& target = *task_.target;
    if (style_ == Style::Warps) {
      Tiling tiling =
          Tiling::of_warps(tuning::warp_group, job_.is_long ? 4 : tuning::warp_scan_words, job_.item_types);
      if (job_.scatters) tiling.rows *= std::exchange(tiling.run, 1);
      return tiling;
    }
    const bool is_serial = style_ == Style::Serial;
    const std::int64_t words = job_.is_long ? 1
                               : is_serial  ? tuning::serial_scan_words
                                            : tuning::portable_scan_words;
    const std::int64_t size =
        is_serial ? serial_lanes(target) : std::min(tuning::portable_group, target.max_group_size);
    return {.size = power_within(usable_shared_bytes(target) / bytes_of(job_.operand_types), 1, size),
            .run = power_within(words / static_cast<std::int64_t>(job_.item_types.size()), 1, words)};
  }

  void launch() {
    if (style_ == Style::Warps) return look_back();
    const Chunks chunks(task_.length, tiling_.tile(),
                        style_ == Style::Serial ? tuning::shortest_chunk : 4 * tiling_.tile(),
                        tuning::most_scan_chunks);
    const Elements totals =
        scratch(task_.device, chunks.count * word_count(job_.operand_types), types::description<unsigned>);
    if (chunks.count > 1) go_through(chunks, totals, false);
    go_through(chunks, totals, true);
  }

  [[nodiscard]] auto op() const {
    return [this](const Item& a, const Item& b) { return job_.combine(a, b); };
  }
  [[nodiscard]] Item operand(const Item& item) const { return part(item, 0, job_.operand_types.size()); }

  /// Notes all that the kernels take from the job.
  [[nodiscard]] auto probe(Step& step) const {
    return [this, &step] {
      tiling_.note(step);
      step.note({job_.scatters});
      step.note(job_.read(step.length));
      step.note(job_.initial().value_or(Item()));
      const Item left = zeros(job_.operand_types);
      const Item right = zeros(job_.operand_types);
      step.note(job_.combine(left, right));
      const Item result = job_.finish(zeros(job_.item_types), left, right);
      step.note(result);
      job_.write(step.length, zeros(types_of(result)));
    };
  }

  /// The fold of what exists of `a` and `b`. It means nothing if neither does, or unless `is_needed`.
  [[nodiscard]] Item join(Word has_a, const Item& a, Word has_b, const Item& b, Word is_needed) const {
    const Holder fold(choose(has_a, a, b));
    when(has_a & has_b & is_needed, [&] { fold.set(job_.combine(a, b)); });
    return *fold;
  }

  /// A tile between the two passes over it.
  struct Folded {
    Cells items;
    /// For each row, the fold of the team's elements before the instance's run.
    Cells starts;
    /// The total of each team, and later the fold of the teams before it.
    Cells teams;
  };

  [[nodiscard]] Folded fold_teams(const Tile& tile) const {
    Folded folded{tile.load(job_.item_types, [&](Word index) { return job_.read(index); }),
                  {ir::Access::Array, job_.operand_types, tiling_.rows},
                  {ir::Access::Shared, job_.operand_types, tiling_.teams()}};
    const Word zero = number(0);
    if (const std::optional<Item> initial = job_.initial()) {
      const Holder first(operand(folded.items[zero]));
      when(tile.index(zero, zero) == 0, [&] { first.set(job_.combine(*initial, *first)); });
      folded.items.set(zero, *first);
    }
    const Holder total(zeros(job_.operand_types));
    repeat(0, tiling_.rows, [&](Word row) {
      const Holder run(operand(folded.items[tile.slot(row, zero)]));
      repeat(1, tiling_.run, [&](Word k) {
        const Item next = operand(folded.items[tile.slot(row, k)]);
        when(tile.is_real(row, k), [&] { run.set(job_.combine(*run, next)); });
      });
      if (style_ == Style::Warps)
        folded.starts.set(row, scan_row(tile, row, *run, total));
      else
        total.set(*run);
    });
    when(tile.lane == 0, [&] { folded.teams.set(tile.team, *total); });
    barrier();
    return folded;
  }

  /// Adds a row to the warp's total, and gives the fold before the instance's run.
  [[nodiscard]] Item scan_row(const Tile& tile, Word row, const Item& run, const Holder& total) const {
    const Word is_real = tile.is_real(row, number(0));
    const Item scanned = warp_scan(run, tile.lane, is_real, op());
    Item start = join(row > 0, *total, tile.lane > 0,
                      shuffle(scanned, (tile.lane - 1) & (core::warp_size - 1)), is_real);
    const std::int64_t row_length = tiling_.team * tiling_.run;
    const Word is_full = (tile.team * tiling_.rows + row + 1) * row_length <= tile.count;
    total.set(join(row > 0, *total, constant(Type::Bool, 1), shuffle(scanned, number(core::warp_size - 1)),
                   is_full));
    return start;
  }

  /// For one instance. Gives the tile's total, if it is full.
  [[nodiscard]] Item scan_teams(const Tile& tile, const Cells& teams) const {
    const std::int64_t each = tiling_.team * tiling_.items();
    const Holder running(teams[number(0)]);
    const auto scan = [&](Word is_full, Word team) {
      const Item next = teams[team];
      teams.set(team, *running);
      when(is_full, [&] { running.set(job_.combine(*running, next)); });
    };
    const auto scan_all = [&](Word team) { scan(constant(Type::Bool, 1), team); };
    when(
        tile.is_full, [&] { loop(number(1), number(tiling_.teams()), scan_all); },
        [&] {
          loop(number(1), least(tile.count, number(tiling_.teams())),
               [&](Word team) { scan((team + 1) * each <= tile.count, team); });
        });
    return *running;
  }

  /// `prefix` is the fold of the tiles before this one.
  void write_results(const Tile& tile, const Folded& folded, const Item& prefix) const {
    const Word zero = number(0);
    const Word has_start = (tile.first > 0) | (tile.team > 0);
    const Item start =
        join(tile.first > 0, prefix, tile.team > 0, folded.teams[tile.team], tile.is_real(zero, zero));
    repeat(0, tiling_.rows, [&](Word row) {
      const Word follows = (row > 0) | (tile.lane > 0);
      const Holder running(style_ != Style::Warps ? start
                                                  : join(has_start, start, follows, folded.starts[row],
                                                         tile.is_real(row, zero)));
      const Item blank = zeros(job_.operand_types);
      const Cells results(ir::Access::Array, types_of(job_.finish(zeros(job_.item_types), blank, blank)),
                          tiling_.run);
      repeat(0, tiling_.run, [&](Word k) {
        const Item item = folded.items[tile.slot(row, k)];
        const Word has_before = has_start | follows | (k > 0);
        const Item before = choose(has_before, *running, job_.initial().value_or(blank));
        running.set(join(has_before, *running, constant(Type::Bool, 1), operand(item), tile.is_real(row, k)));
        results.set(k, job_.finish(item, before, *running));
      });
      const auto write = [&](Word k) { job_.write(tile.index(row, k), results[k]); };
      const auto write_some = [&] {
        repeat(0, tiling_.run, [&](Word k) {
          // Under the branch this would be a masked read, which keeps the array out of registers.
          const Item result = results[k];
          when(tile.is_real(row, k), [&] { job_.write(tile.index(row, k), result); });
        });
      };
      if (tiling_.run == 1 || job_.scatters) return write_some();
      when(
          tile.is_full, [&] { repeat(0, tiling_.run, write); }, write_some);
    });
  }

  void look_back() {
    const std::int64_t tiles = divide_up(task_.length, tiling_.tile());
    const Elements board = LookBack::board(task_, tiles, job_.operand_types);
    Step step(task_, tiling_.size);
    job_.declare(step);
    const LookBack earlier(step, board, tiles, job_.operand_types);
    step.run(tiles, probe(step), [&] {
      const Word first = step.group * tiling_.tile();
      const Tile tile(tiling_, step.local, first, step.length - first);
      const Folded folded = fold_teams(tile);
      once([&] {
        const Item total = scan_teams(tile, folded.teams);
        when(tile.is_full, [&] { earlier.announce(total); });
      });
      write_results(tile, folded, earlier.prefix(tile, op()));
    });
  }

  /// Finds the total of each chunk but the last, or else writes the results.
  void go_through(const Chunks& chunks, const Elements& chunk_totals, bool writes) {
    Step step(task_, tiling_.size);
    job_.declare(step);
    const Memory totals = step.write(chunk_totals, types::description<unsigned>);
    const Word is_writing = step.flag(writes);
    const Step::Share chunk = step.share(chunks);
    step.run(writes ? chunks.count : chunks.count - 1, probe(step),
             [&] { take_chunk(step, chunk, totals, is_writing); });
  }

  void take_chunk(const Step& step, const Step::Share& chunk, const Memory& totals, Word is_writing) const {
    const std::int64_t words = word_count(job_.operand_types);
    const Word always = constant(Type::Bool, 1);
    const Holder base(zeros(job_.operand_types));
    once([&] {
      loop(step.group.like(0), choose(is_writing, step.group, step.group.like(0)), [&](Word earlier) {
        Item total;
        for (std::int64_t k = 0; k < words; ++k) total.push_back(totals[earlier * words + k].ref);
        base.set(join(earlier > 0, *base, always, from_words(total, job_.operand_types), always));
      });
    });
    const Holder carried(zeros(job_.operand_types));
    for_tiles(chunk, tiling_.tile(), [&](Word first, Word count) {
      const Tile tile(tiling_, step.local, first, count);
      const Folded folded = fold_teams(tile);
      once([&] {
        const Item total = scan_teams(tile, folded.teams);
        const Word follows = first > chunk.first;
        folded.teams.set(number(0), join(step.group > 0, *base, follows, *carried, is_writing));
        carried.set(join(follows, *carried, always, total, tile.is_full));
      });
      barrier();
      when(is_writing, [&] { write_results(tile, folded, folded.teams[number(0)]); });
    });
    once([&] {
      when(!is_writing, [&] {
        std::int64_t k = 0;
        for (const Ref word : to_words(*carried)) totals.set(step.group * words + k++, {word});
      });
    });
  }

  const Task& task_;
  ScanJob& job_;
  Style style_;
  Tiling tiling_;
};

} // namespace rill::ordering
