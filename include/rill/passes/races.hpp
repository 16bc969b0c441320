#pragma once

// Makes races faults. Takes a trace and gives a trace, so every plan can run the result.
//
// Each cell of a Scatter has a shadow word that holds the last instance to write it. Each cell of a Shared
// has words for its last writer, two of its readers and two of its atomic users. Those hold a tag: the
// number of barriers passed, above the instance's number in its group. An access that finds the tag of
// another instance with the same count of barriers has raced with it.

#include <rill/core/target.hpp>
#include <rill/passes/demand.hpp>
#include <rill/passes/prune.hpp>
#include <rill/passes/shadow_cells.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace rill::passes {

/// A buffer of 32-bit zeros that the launch must supply after its own.
struct Shadow {
  /// The memory that it watches.
  std::uint32_t memory;
  /// For each element of a Scatter, or for each group.
  std::int64_t words;
};

struct RaceChecked {
  Kernel trace;
  std::vector<Shadow> shadows;
};

namespace detail {

class Races {
public:
  Races(const Kernel& trace, std::size_t rank, const core::Target& target)
      : out_(trace, nullptr), rank_(rank), takes_turns_(target.is_cpu && target.plan != Plan::Gpu),
        live_(find_live(trace, ir::Blocks(trace))), demand_(out_, live_),
        cell_sizes_(find_cell_sizes(trace, live_)), watches_(trace.memories.size()),
        spare_shared_(target.shared_bytes),
        step_(static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(trace.group.count())))) {
    for (const ir::Memory& memory : trace.memories)
      if (memory.access == ir::Access::Shared) spare_shared_ -= memory.bytes() + shared_padding;
  }

  std::optional<RaceChecked> run() {
    const Kernel& trace = out_.source;
    for (std::uint32_t slot = 0; slot < trace.memories.size(); ++slot) watch(slot);
    if (out_.kernel().memories.size() == trace.memories.size()) return std::nullopt;
    for (Id id = 1; id < trace.size(); ++id)
      if (live_[id]) visit(id);
    RaceChecked result{out_.finish(), std::move(shadows_)};
    for (Node& node : result.trace.nodes)
      if (node.op == Op::Literal) node.slot = 0;
    return result;
  }

private:
  static constexpr std::int64_t shared_padding = 64;
  /// The words of a Shared's cell. Readers and atomic users have two each.
  enum Word : std::uint8_t { Writer = 0, Readers = 1, Updaters = 3, AllWords = 5 };

  struct Watch {
    std::uint32_t shadow = 0;
    /// For a Shared: its cells, the tags in each, the group's first word, and the variable with the
    /// instance's tag. The first words of all cells come first, then the second ones.
    std::int64_t cells = 0;
    std::int64_t words = 0;
    Id base = none;
    Id tag = none;
  };

  Id word(std::int64_t value) { return out_.constant(Type::U32, value); }

  /// The row-major number of a position of this kind, among those of the domain, or of the group.
  Id number_of(Op kind) {
    const Type type = kind == Op::LocalPosition ? Type::I32 : Type::I64;
    Id number = out_.constant(type, 0);
    for (std::uint32_t d = 0; d < rank_; ++d) {
      const Id group = out_.constant(type, out_.source.group.of[d]);
      Id extent =
          kind == Op::LocalPosition ? group : out_.add({.op = Op::DomainExtent, .type = type, .slot = d});
      if (kind == Op::GroupPosition) extent = out_.apply(Op::Div, extent, group);
      number = out_.apply(Op::Add, out_.apply(Op::Mul, number, extent),
                          out_.add({.op = kind, .type = type, .slot = d}));
    }
    return number;
  }

  void watch(std::uint32_t slot) {
    const Kernel& trace = out_.source;
    const ir::Memory& memory = trace.memories[slot];
    if (cell_sizes_[slot] == 0) return;
    Watch& watch = watches_[slot];
    const auto use_buffer = [&](std::int64_t words) {
      watch.shadow = out_.add_memory({.access = ir::Access::Atomic});
      shadows_.push_back({slot, words});
    };
    if (memory.access == ir::Access::Scatter) use_buffer(memory.size / cell_sizes_[slot]);
    if (memory.access != ir::Access::Shared || trace.group.rank != rank_) return;

    const bool is_updated = std::ranges::any_of(trace.nodes, [&](const Node& node) {
      return node.op == Op::Update && memory_of(trace, node) == slot;
    });
    watch.words = is_updated ? AllWords : Updaters;
    watch.cells = memory.bytes() / cell_sizes_[slot];
    const std::int64_t words = watch.cells * (watch.words + (takes_turns_ ? 0 : 1));
    if (4 * words + shared_padding <= spare_shared_) {
      spare_shared_ -= 4 * words + shared_padding;
      watch.shadow = out_.add_memory({.access = ir::Access::Shared, .extents = {words}});
      out_.add({.op = Op::Declare, .slot = watch.shadow});
      watch.base = out_.constant(Type::I32, 0);
    } else {
      use_buffer(words);
      watch.base = out_.times(number_of(Op::GroupPosition), words);
    }
    // The lanes of a sub-group that synchronises itself count as one instance.
    const bool has_warps = std::ranges::find(trace.nodes, Op::WarpSync, &Node::op) != trace.nodes.end();
    const Id local = out_.apply(Op::And, out_.convert(Type::U32, number_of(Op::LocalPosition)),
                                word(has_warps ? -core::warp_size : -1));
    watch.tag = out_.variable(out_.apply(Op::Add, local, word(step_)));
  }

  void visit(Id id) {
    Node node = out_.translated(id);
    const std::optional<std::uint32_t> slot = memory_of(out_.source, out_.source[id]);
    const bool is_watched = slot && watches_[*slot].shadow != 0;
    if (node.op == Op::Load && is_watched) reads_.push_back(id);
    if (!ir::is_pure(node.op) && node.op != Op::Load && node.op != Op::Get) check_reads(id);
    // Literals that are equal in this launch may differ in the next, so they must not merge.
    if (node.op == Op::Literal) node.slot = id;
    out_.map[id] = out_.add(node);

    if (node.op == Op::Barrier)
      for (const Watch& watch : watches_) pass_barrier(watch);
    if (!is_watched || node.op == Op::Load) return;
    if (node.op == Op::Declare) return pass_barrier(watches_[*slot]);
    const Id reference = out_.source[id].in[0];
    const bool is_whole = cell_sizes_[*slot] == out_.source.memories[*slot].size;
    if (!is_whole || std::exchange(last_written_, reference) != reference) check(id, none);
  }

  /// At the last count all instances share one tag, which ends the checks rather than raise false alarms.
  void pass_barrier(const Watch& watch) {
    if (watch.tag == none) return;
    const Id last = word(-step_);
    const Id next =
        out_.apply(Op::Add, out_.apply(Op::Min, out_.get(watch.tag), word(-step_ - 1)), word(step_));
    out_.set(watch.tag, out_.apply(Op::Min, next, last));
  }

  /// A read counts only if its value is used, which is known at the next statement.
  void check_reads(Id statement) {
    if (reads_.empty()) return;
    demand_.find(reads_.front(), statement);
    std::set<std::pair<Id, Id>> whole_reads;
    for (const Id id : std::exchange(reads_, {})) {
      const std::uint32_t slot = *memory_of(out_.source, out_.source[id]);
      const bool is_whole = cell_sizes_[slot] == out_.source.memories[slot].size;
      if (!is_whole || whole_reads.emplace(out_.source[id].in[0], demand_[id]).second) check(id, demand_[id]);
    }
  }

  void check(Id id, Id is_used) {
    const Node& access = out_.source[id];
    const std::uint32_t slot = *memory_of(out_.source, access);
    const Watch& watch = watches_[slot];
    const Type type = watch.tag == none ? Type::I64 : Type::I32;
    const Cell cell = find_cell(out_, access, cell_sizes_[slot], type);
    // A subscript that came from a bad read is the access's fault to raise, and not the check's.
    const auto trusted = [&](Id value) {
      return out_.add(
          {.op = Op::Bitcast, .type = core::unsigned_type(type), .flags = flag::unchecked, .in = {value}});
    };
    const Id nowhere = out_.constant(type, -1);
    const Id number = trusted(out_.select(out_.both(is_used, cell.is_inside), cell.number, nowhere));
    out_.begin_if(out_.apply(Op::NotEqual, number, out_.bits_like(number, -1)));
    const auto [has_raced, other] =
        watch.tag == none ? scatter(watch, number) : share(watch, number, access.op);
    const Id element =
        out_.apply(Op::Shl, out_.convert(Type::I64, trusted(cell.element)), out_.constant(Type::I64, 32));
    out_.add({.op = Op::Check,
              .slot = slot,
              .in = {out_.apply(Op::Not, has_raced),
                     out_.apply(Op::Or, element, out_.convert(Type::I64, other))}});
    out_.end();
  }

  Id update(ir::AtomicOp op, const Watch& watch, Id index, Id value = none) {
    const Id place = out_.add({.op = Op::Subscript,
                               .flags = flag::unchecked,
                               .slot = watch.shadow,
                               .in = {out_.add({.op = Op::Whole, .slot = watch.shadow}), index}});
    return out_.add(
        {.op = Op::Update, .type = Type::U32, .slot = static_cast<std::uint32_t>(op), .in = {place, value}});
  }

  /// These two give whether the access raced, and with which instance.
  std::pair<Id, Id> scatter(const Watch& watch, Id cell) {
    const Id mine = out_.apply(Op::Add, out_.convert(Type::U32, number_of(Op::Position)), word(1));
    const Id old = update(ir::AtomicOp::Exchange, watch, cell, mine);
    return {out_.both(out_.apply(Op::NotEqual, old, word(0)), out_.apply(Op::NotEqual, old, mine)),
            out_.apply(Op::Sub, old, word(1))};
  }

  std::pair<Id, Id> share(const Watch& watch, Id cell, Op op) {
    const Id first = out_.exact(Op::Add, watch.base, out_.convert(out_.type(watch.base), cell));
    const auto load = [&](std::int64_t k) {
      return update(ir::AtomicOp::Load, watch, out_.plus(first, k * watch.cells));
    };
    const auto exchange = [&](std::int64_t k, Id tag) {
      return update(ir::AtomicOp::Exchange, watch, out_.plus(first, k * watch.cells), tag);
    };
    const Id mine = out_.get(watch.tag);
    const auto is_rival = [&](Id tag) {
      return out_.apply(Op::Less, out_.apply(Op::Sub, out_.apply(Op::Xor, tag, mine), word(1)),
                        word(step_ - 1));
    };

    const Word own = op == Op::Store ? Writer : op == Op::Load ? Readers : Updaters;
    Id before = none;
    Id displaced = none;
    if (takes_turns_) {
      // A load, a store and a second load then see all that an exchange would, for a fraction of its cost.
      const Id old = load(own);
      exchange(own, mine);
      const Id after = load(own);
      const Id is_kept = out_.apply(Op::Equal, after, mine);
      before = out_.select(is_kept, old, after);
      displaced = out_.select(is_kept, old, mine);
    } else if (own == Writer) {
      before = displaced = exchange(own, mine);
    } else {
      // Exchanges on one word wait for each other and stores do not, so those who come at once elect one.
      exchange(watch.words, mine);
      const Id elected = load(watch.words);
      const Id is_elected = out_.apply(Op::Equal, elected, mine);
      const Id found = out_.variable(elected);
      out_.begin_if(is_elected);
      out_.set(found, exchange(own, mine));
      out_.end();
      before = out_.get(found);
      displaced = out_.select(is_elected, before, mine);
    }
    if (own != Writer) {
      out_.begin_if(is_rival(before));
      exchange(own + 1, displaced);
      out_.end();
    }
    Id rival = own == Writer ? before : load(Writer);
    for (std::int64_t k = Readers; k < watch.words; ++k)
      if (own == Writer || (k != own && k != own + 1)) rival = out_.select(is_rival(rival), rival, load(k));
    return {is_rival(rival), out_.apply(Op::And, rival, word(step_ - 1))};
  }

  Rewriter out_;
  std::size_t rank_;
  /// A group's instances run in turn or in step.
  bool takes_turns_;
  std::vector<bool> live_;
  Demand demand_;
  std::vector<std::int64_t> cell_sizes_;
  std::vector<Watch> watches_;
  std::vector<Shadow> shadows_;
  std::int64_t spare_shared_;
  /// What a barrier adds to a tag.
  std::int64_t step_;
  /// The Loads since the last statement.
  std::vector<Id> reads_;
  Id last_written_ = none;
};

} // namespace detail

/// Empty if the trace has nothing that could race. `rank` is the domain's.
inline std::optional<RaceChecked> add_race_checks(const Kernel& trace, std::size_t rank,
                                                  const core::Target& target) {
  return detail::Races(trace, rank, target).run();
}

} // namespace rill::passes
