#pragma once

// The values that a kernel's integers can take at one launch, worked out on the host.

#include <rill/ir/evaluate.hpp>
#include <rill/passes/facts.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rill::passes {

/// A bound of this size stands for infinity. It leaves room to add two ranges.
inline constexpr std::int64_t unbounded = 1LL << 60;

/// slope . position + a number in [low, high]. It equals the node's value modulo the width of its type.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;
  core::Coordinates slope{};

  static Range of(Type type) {
    if (core::size_of(type) == 8) return {type == Type::U64 ? 0 : -unbounded, unbounded};
    return {core::lowest_of(type), core::highest_of(type)};
  }
  [[nodiscard]] bool is_sloped() const { return slope != core::Coordinates{}; }
  [[nodiscard]] bool is_bounded() const { return low > -unbounded && high < unbounded; }
  [[nodiscard]] bool is_exact() const { return low == high && !is_sloped(); }

  /// The plain interval that it covers in a box.
  [[nodiscard]] Range over(const Box& box) const {
    Range flat{low, high};
    for (std::size_t d = 0; d < core::max_rank; ++d) {
      flat.low += std::min(slope[d] * box.low[d], slope[d] * (box.high[d] - 1));
      flat.high += std::max(slope[d] * box.low[d], slope[d] * (box.high[d] - 1));
    }
    return flat;
  }
  [[nodiscard]] Range times(std::int64_t factor) const {
    Range product{std::min(low * factor, high * factor), std::max(low * factor, high * factor), slope};
    for (std::int64_t& entry : product.slope) entry *= factor;
    return product;
  }
  friend Range operator+(Range a, const Range& b) {
    for (std::size_t d = 0; d < core::max_rank; ++d) a.slope[d] += b.slope[d];
    return {a.low + b.low, a.high + b.high, a.slope};
  }
  friend Range operator-(const Range& a, const Range& b) { return a + b.times(-1); }
};

class Ranges {
public:
  /// Forgets all nodes.
  void restart(const Facts& facts) {
    facts_ = &facts;
    domain_ = facts.whole();
    ranges_.assign(1, Range{});
  }

  /// Evaluates the nodes that were added since the last call.
  void extend(std::span<const Node> nodes) {
    nodes_ = nodes;
    while (ranges_.size() < nodes.size()) {
      const Node& node = nodes[ranges_.size()];
      const bool counts = node.type != Type::Void && !core::is_float(node.type);
      const Range range = counts ? evaluate(node) : Range{};
      ranges_.push_back(!range.is_sloped() || size_of(range) < huge ? range : Range::of(node.type));
    }
  }

  const Range& operator[](Id id) const { return ranges_[id]; }

private:
  static constexpr double huge = static_cast<double>(unbounded) / 4;

  [[nodiscard]] double size_of(const Range& range) const {
    double size =
        std::max(std::abs(static_cast<double>(range.low)), std::abs(static_cast<double>(range.high)));
    for (std::size_t d = 0; d < core::max_rank; ++d)
      size += std::abs(static_cast<double>(range.slope[d])) * static_cast<double>(domain_.high[d]);
    return size;
  }

  /// A range that holds the node's true value, not only its residue.
  [[nodiscard]] Range fitted(Id id) const {
    const Range limits = Range::of(nodes_[id].type);
    const Range covered = ranges_[id].over(domain_);
    return covered.low >= limits.low && covered.high <= limits.high ? ranges_[id] : limits;
  }
  [[nodiscard]] Range interval(Id id) const { return fitted(id).over(domain_); }

  static Range exactly(Type type, std::int64_t value) {
    const Range range{value, value};
    return range.is_bounded() && (type != Type::U64 || value >= 0) ? range : Range::of(type);
  }

  [[nodiscard]] Range evaluate(const Node& node) const {
    const auto [a, b, c, unused] = node.in;
    const std::int64_t group = facts_->trace->group.of[node.slot % core::max_rank];
    switch (node.op) {
    case Op::Constant: return exactly(node.type, node.bits);
    case Op::Parameter: return exactly(node.type, facts_->value(ir::Parameter::of(node)));
    case Op::Position: {
      Range position;
      position.slope[node.slot] = 1;
      return position;
    }
    case Op::GroupPosition: return {0, domain_.high[node.slot] / group - 1};
    case Op::LocalPosition: return {0, group - 1};
    case Op::For: return between(a, b, true);
    case Op::Select:
      return ranges_[a].is_exact() ? ranges_[ranges_[a].low != 0 ? b : c] : between(b, c, false);
    default: break;
    }
    if (!ir::is_arithmetic(node.op) || node.op == Op::Call || core::is_float(nodes_[a].type))
      return Range::of(node.type);
    if (const Range x = fitted(a), y = b == none ? x : fitted(b); x.is_exact() && y.is_exact())
      return exactly(node.type,
                     core::canonical(node.type, *ir::evaluate(node.op, nodes_[a].type, x.low, y.low)));
    return node.op <= Op::Mul || node.op == Op::Neg || node.op == Op::Convert ? linear(node)
                                                                              : nonlinear(node);
  }

  /// A loop's counter, or either of two values.
  [[nodiscard]] Range between(Id first, Id second, bool counts) const {
    const bool parallel = fitted(first).slope == fitted(second).slope;
    const Range a = parallel ? fitted(first) : interval(first);
    const Range b = parallel ? fitted(second) : interval(second);
    if (counts) return {a.low, b.high >= unbounded ? unbounded : std::max(a.low, b.high - 1), a.slope};
    return {std::min(a.low, b.low), std::max(a.high, b.high), a.slope};
  }

  [[nodiscard]] Range linear(const Node& node) const {
    const Range& a = ranges_[node.in[0]];
    const Range& b = ranges_[node.in[1]];
    if (node.op == Op::Mul ? size_of(a) * size_of(b) >= huge || size_of(a) + size_of(b) >= huge
                           : size_of(a) + size_of(b) >= huge)
      return Range::of(node.type);
    switch (node.op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Neg: return a.times(-1);
    case Op::Convert:
      if (node.type == Type::Bool) return Range::of(node.type);
      return core::size_of(node.type) <= core::size_of(nodes_[node.in[0]].type) ? a : fitted(node.in[0]);
    default: break;
    }
    if (a.is_exact() || b.is_exact()) return a.is_exact() ? b.times(a.low) : a.times(b.low);
    const Range at_low = a.over(domain_).times(b.over(domain_).low);
    const Range at_high = a.over(domain_).times(b.over(domain_).high);
    return {std::min(at_low.low, at_high.low), std::max(at_low.high, at_high.high)};
  }

  [[nodiscard]] Range nonlinear(const Node& node) const {
    const Range a = interval(node.in[0]);
    const Range b = node.in[1] == none ? a : interval(node.in[1]);
    const bool natural = a.low >= 0 && b.low >= 0;
    const bool bounded = a.is_bounded() && b.is_bounded();
    switch (node.op) {
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Abs:
      if (bounded) return {0, std::max(-a.low, a.high)};
      break;
    case Op::Div:
      if (bounded && b.low > 0)
        return {std::min(a.low / b.low, a.low / b.high), std::max(a.high / b.low, a.high / b.high)};
      break;
    case Op::Rem:
      if (b.low > 0 && b.is_bounded())
        return {a.low >= 0 ? 0 : 1 - b.high, std::min(std::max<std::int64_t>(a.high, 0), b.high - 1)};
      break;
    case Op::Shr:
      if (bounded && b.low >= 0 && b.high < core::bits_of(node.type))
        return {std::min(a.low >> b.low, a.low >> b.high), std::max(a.high >> b.low, a.high >> b.high)};
      break;
    case Op::And:
      if (a.low >= 0 || b.low >= 0)
        return {0, natural ? std::min(a.high, b.high) : a.low >= 0 ? a.high : b.high};
      break;
    case Op::Or:
    case Op::Xor:
      if (natural && bounded)
        return {0, static_cast<std::int64_t>(
                       std::bit_ceil(static_cast<std::uint64_t>(std::max(a.high, b.high)) + 1)) -
                       1};
      break;
    default: break;
    }
    return Range::of(node.type);
  }

  const Facts* facts_ = nullptr;
  Box domain_;
  std::span<const Node> nodes_;
  std::vector<Range> ranges_;
};

} // namespace rill::passes
