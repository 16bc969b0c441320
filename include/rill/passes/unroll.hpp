#pragma once

// Unrolls short loops fully, so that their subscripts become constants, and unrolls loops that walk along
// memory in part, so that their reads can be merged into wide ones. The order of operations is kept.

#include <rill/ir/blocks.hpp>
#include <rill/passes/fold.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace rill::passes {

namespace detail {

class Unroller {
public:
  explicit Unroller(const Kernel& kernel) : out_(kernel, fold), blocks_(kernel), is_left_(kernel.size()) {
    for (const Node& node : kernel.nodes)
      if (node.op == Op::Leave) is_left_[node.in[0]] = true;
  }

  Kernel run(std::int64_t budget, const std::vector<int>& factors) {
    budget_ = budget;
    factors_ = factors;
    factors_.resize(out_.source.size(), 1);
    copy(1, out_.source.size());
    return out_.finish();
  }

private:
  /// The size of a loop unrolled, if it and the loops in it have constant bounds and stay within the budget.
  [[nodiscard]] std::optional<std::int64_t> unrolled_size(Id loop) const {
    const Node& first = out_.source[out_.source[loop].in[0]];
    const Node& limit = out_.source[out_.source[loop].in[1]];
    if (first.op != Op::Constant || limit.op != Op::Constant || is_left_[loop] ||
        out_.source[loop].has(flag::unlikely))
      return std::nullopt;
    const std::int64_t passes = *ir::evaluate(Op::Sub, Type::I64, limit.bits, first.bits);
    if (ir::evaluate(Op::Less, first.type, limit.bits, first.bits) == 1) return std::nullopt;
    std::int64_t size = 0;
    for (Id id = loop + 1; id < blocks_.end[loop] && size <= budget_; ++id) {
      const Op op = out_.source[id].op;
      if (!ir::is_everywhere(op)) size += op == Op::Call ? 16 : 1;
      if (!ir::is_loop(op)) continue;
      size += unrolled_size(id).value_or(budget_ + 1);
      id = blocks_.end[id];
    }
    return passes >= 0 && passes <= budget_ && passes * size <= budget_ ? std::optional(passes * size)
                                                                        : std::nullopt;
  }

  void copy(Id from, Id to) {
    for (Id id = from; id < to; ++id) {
      const bool is_for = out_.source[id].op == Op::For;
      const Node node = out_.translated(id);
      if (is_for && (node.has(flag::unrolled) || unrolled_size(id)))
        passes(id, node.in[0],
               *ir::evaluate(Op::Sub, Type::I64, out_[node.in[1]].bits, out_[node.in[0]].bits));
      else if (is_for && factors_[id] > 1 && !is_left_[id])
        unroll_in_part(id, node.in[0], node.in[1]);
      else {
        out_.copy(id);
        continue;
      }
      id = blocks_.end[id];
    }
  }

  void passes(Id loop, Id first, std::int64_t count) {
    // The counter fits its type, but a constant in `first` may have wrapped it there.
    const std::uint8_t flags = split_constant(out_, first).offset == 0 ? flag::exact : 0;
    for (std::int64_t pass = 0; pass < count; ++pass) {
      out_.map[loop] = out_.apply(Op::Add, first, out_.bits_like(first, pass), none, flags);
      copy(loop + 1, blocks_.end[loop]);
    }
  }

  void unroll_in_part(Id loop, Id first, Id limit) {
    const Type type = out_.type(first);
    const Type counting = core::unsigned_type(type);
    const Id factor = out_.constant(counting, factors_[loop]);
    const Id length = out_.convert(counting, out_.apply(Op::Sub, out_.apply(Op::Max, limit, first), first));
    const Id rounds = out_.convert(type, out_.apply(Op::Div, length, factor));
    const auto start_of = [&](Id round) {
      const Id done = out_.apply(Op::Mul, round, out_.convert(type, factor));
      return out_.apply(Op::Add, first, done);
    };
    passes(loop, start_of(out_.begin_for(out_.constant(type, 0), rounds)), factors_[loop]);
    out_.end();
    passes(loop,
           out_.add({.op = Op::For, .type = type, .flags = flag::unlikely, .in = {start_of(rounds), limit}}),
           1);
    out_.end();
  }

  Rewriter out_;
  ir::Blocks blocks_;
  std::vector<bool> is_left_;
  std::int64_t budget_ = 0;
  std::vector<int> factors_;
};

} // namespace detail

/// `budget` is the most nodes that one loop may become.
inline Kernel unroll_short_loops(const Kernel& kernel, std::int64_t budget) {
  return detail::Unroller(kernel).run(budget, {});
}

inline Kernel unroll_loops(const Kernel& kernel, const std::vector<Id>& loops, int factor) {
  std::vector<int> factors(kernel.size(), 1);
  for (const Id loop : loops) factors[loop] = factor;
  return detail::Unroller(kernel).run(0, factors);
}

} // namespace rill::passes
