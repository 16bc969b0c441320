#pragma once

// Makes a version of the kernel for the interior of its domain, where bounds checks pass, clamps do nothing
// and tests of the position all go one way. The host finds that box at each launch and passes it in, so one
// program serves every shape, and the full kernel runs wherever the assumptions might not hold.

#include <rill/core/target.hpp>
#include <rill/passes/difference.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/ranges.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <vector>

namespace rill::passes {

/// lesser + gap <= greater, where `none` is zero.
struct Ordering {
  Id lesser = none;
  Id greater = none;
  std::int64_t gap = 0;
};

namespace detail {

/// Shrinks a box until a range is nowhere negative in it. False if no cut along one dimension does that.
inline bool cut(Box& box, const Range& range) {
  if (range.over(box).low >= 0) return true;
  if (std::ranges::count(range.slope, 0) != core::max_rank - 1) return false;
  const auto floor_divide = [](std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); };
  for (std::size_t d = 0; d < core::max_rank; ++d) {
    if (range.slope[d] > 0) box.low[d] = std::min(box.high[d], -floor_divide(range.low, range.slope[d]));
    if (range.slope[d] < 0) box.high[d] = std::max(box.low[d], floor_divide(range.low, -range.slope[d]) + 1);
  }
  return true;
}

inline bool cut(Box& box, const Ordering& ordering, const Ranges& ranges, std::span<const Node> nodes) {
  // A comparison sees wrapped values, so both sides must fit their type as well.
  for (const Id side : {ordering.lesser, ordering.greater}) {
    if (side == none) continue;
    const Range limits = Range::of(nodes[side].type);
    if (!cut(box, ranges[side] - Range{limits.low, limits.low}) ||
        !cut(box, Range{limits.high, limits.high} - ranges[side]))
      return false;
  }
  if (ranges[ordering.lesser].high >= unbounded || ranges[ordering.greater].low <= -unbounded) return false;
  return cut(box, ranges[ordering.greater] - ranges[ordering.lesser] - Range{ordering.gap, ordering.gap});
}

} // namespace detail

/// What an interior version takes for granted, with the part of the kernel that the host needs to test it.
struct Assumptions {
  std::vector<Node> slice{Node{}};
  std::vector<Ordering> orderings;

  /// Where they all hold. `ranges` is scratch space.
  [[nodiscard]] Box interior(const Facts& facts, Ranges& ranges) const {
    Box box = facts.whole();
    if (orderings.empty()) return box;
    ranges.restart(facts);
    ranges.extend(slice);
    for (const Ordering& ordering : orderings)
      if (!detail::cut(box, ordering, ranges, slice)) return {};
    return box;
  }
};

namespace detail {

class InteriorFinder {
public:
  InteriorFinder(const Kernel& kernel, const Facts& facts, Plan plan)
      : out_(kernel, fold), facts_(facts), aligns_loops_(plan == Plan::Cpu), box_(facts.whole()) {
    ranges_.restart(facts);
  }

  Kernel run(Assumptions& assumptions) {
    for (Id id = 1; id < out_.source.size(); ++id) {
      Node node = out_.translated(id);
      if (node.op == Op::For && aligns_loops_ && count_from_zero(id, node)) continue;
      if (const Id block = out_.source[id].in[0]; node.op == Op::Leave && loops_.contains(block))
        node.in[0] = loops_[block];
      const Id kept = out_.add(node);
      const bool may_assume = core::is_integer(out_.type(node.in[0])) && out_[kept].op == node.op;
      const Id assumed = may_assume ? assume(out_[kept]) : none;
      out_.map[id] = assumed != none ? assumed : kept;
    }
    assumptions = slice();
    return out_.finish();
  }

private:
  /// A launch this small says little about later ones, so it does not rule an assumption out.
  static constexpr std::int64_t small_launch = 4096;
  /// A test that the user wrote is worth a second version only if it singles out a thin border.
  static constexpr std::int64_t thin_border = 16;

  /// A loop over a window around the position makes as many passes in every instance, so it needs no masks.
  bool count_from_zero(Id id, Node loop) {
    const Id first = loop.in[0];
    const Id passes = cancelled_difference(out_, loop.in[1], first);
    ranges_.extend(out_.kernel().nodes);
    if (!ranges_[first].is_sloped() || !ranges_[passes].is_exact() ||
        !accept({{first, loop.in[1], 0}, {none, passes, 0}}, true))
      return false;
    loop.in = {out_.bits_like(first, 0), passes};
    out_.map[id] = out_.apply(Op::Add, first, loops_[id] = out_.add(loop));
    return true;
  }

  Id assume(const Node& node) {
    const Id a = node.in[0];
    const Id b = node.in[1];
    const auto truth = [&](bool value) { return out_.constant(Type::Bool, value ? 1 : 0); };
    ranges_.extend(out_.kernel().nodes);
    if (node.op == Op::InRange) return accept({{none, a, 0}, {a, b, 1}}, true) ? truth(true) : none;
    if (!ir::is_arithmetic(node.op) || b == none || !(ranges_[a] - ranges_[b]).is_sloped()) return none;
    const bool a_is_less = centre(ranges_[b] - ranges_[a]) > (node.op == Op::LessEqual ? -1 : 0);
    const auto ordered = [&](std::int64_t gap_if_less, std::int64_t gap_if_not) {
      return accept({a_is_less ? Ordering{a, b, gap_if_less} : Ordering{b, a, gap_if_not}},
                    node.op == Op::Min || node.op == Op::Max);
    };
    switch (node.op) {
    case Op::Less: return ordered(1, 0) ? truth(a_is_less) : none;
    case Op::LessEqual: return ordered(0, 1) ? truth(a_is_less) : none;
    case Op::Equal:
    case Op::NotEqual: return ordered(1, 1) ? truth(node.op == Op::NotEqual) : none;
    case Op::Min:
    case Op::Max: return !ordered(0, 0) ? none : a_is_less == (node.op == Op::Min) ? a : b;
    case Op::Rem: {
      // (i + 1) % n and (i + n - 1) % n.
      const Id rest = a_is_less ? a : out_.apply(Op::Sub, a, b);
      ranges_.extend(out_.kernel().nodes);
      const bool wraps_seldom = out_[b].op != Op::Constant || out_[b].bits > thin_border;
      return wraps_seldom && accept({{none, a, 0}, {none, rest, 0}, {rest, b, 1}}, true) ? rest : none;
    }
    default: return none;
    }
  }

  [[nodiscard]] std::int64_t centre(const Range& range) const {
    const Range covered = range.over(facts_.whole());
    return covered.low / 2 + covered.high / 2;
  }

  /// Takes the orderings on if they leave most of the domain in the box.
  bool accept(std::initializer_list<Ordering> orderings, bool guards_an_access) {
    Box box = box_;
    for (const Ordering& ordering : orderings)
      if (!cut(box, ordering, ranges_, out_.kernel().nodes)) return false;
    for (std::size_t d = 0; d < facts_.form->rank; ++d) {
      const std::int64_t extent = facts_[ParameterKind::Domain][d];
      const std::int64_t border = std::max(box.low[d], extent - box.high[d]);
      std::int64_t allowed = guards_an_access ? extent / 8 : std::min(extent / 8, thin_border);
      if (facts_.instances() < small_launch) allowed = std::max(allowed, thin_border);
      // A group's barriers cannot be split between two versions.
      if (out_.source.group.rank != 0) allowed = 0;
      if (border > allowed) return false;
    }
    // An empty box would make every later test pass for no reason.
    if (box.count(facts_.form->rank) != 0) box_ = box;
    orderings_.insert(orderings_.end(), orderings);
    return true;
  }

  Assumptions slice() {
    std::vector<Node> nodes = out_.kernel().nodes;
    std::vector<Id> map(nodes.size());
    for (const Ordering& ordering : orderings_) map[ordering.lesser] = map[ordering.greater] = 1;
    for (std::size_t id = nodes.size(); id-- > 1;) {
      Node& node = nodes[id];
      const bool is_followed =
          (ir::is_pure(node.op) || node.op == Op::For) && !core::is_float(out_.type(node.in[0]));
      if (!is_followed) node = {.type = node.type};
      for (const Id operand : node.in) map[operand] |= map[id];
    }
    map[none] = none;
    Assumptions result;
    for (std::size_t id = 1; id < nodes.size(); ++id) {
      if (map[id] == none) continue;
      map[id] = static_cast<Id>(result.slice.size());
      for (Id& operand : nodes[id].in) operand = map[operand];
      result.slice.push_back(nodes[id]);
    }
    for (const Ordering& ordering : orderings_)
      result.orderings.push_back({map[ordering.lesser], map[ordering.greater], ordering.gap});
    return result;
  }

  Rewriter out_;
  const Facts& facts_;
  bool aligns_loops_;
  /// What became of the loops that now count from zero; `map` holds their old counters.
  std::map<Id, Id> loops_;
  Ranges ranges_;
  Box box_;
  std::vector<Ordering> orderings_;
};

} // namespace detail

/// `facts` only guide which assumptions are worth making.
inline Kernel assume_interior(const Kernel& kernel, const Facts& facts, Plan plan, Assumptions& assumptions) {
  return detail::InteriorFinder(kernel, facts, plan).run(assumptions);
}

} // namespace rill::passes
