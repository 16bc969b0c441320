#pragma once

// Works out an index modulo a power of two. Where that hangs on parameters, such as a view's offset, it is
// assumed to be as at the present launch, and the host tests the assumption at later ones.

#include <rill/passes/facts.hpp>
#include <rill/passes/tile.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace rill::passes {

/// A weighted sum of parameters has a given residue.
struct Congruence {
  std::vector<std::pair<ir::Parameter, std::int64_t>> terms;
  std::int64_t modulus = 1;
  std::int64_t residue = 0;

  [[nodiscard]] std::int64_t actual(const Facts& facts) const {
    std::int64_t sum = 0;
    for (const auto& [parameter, weight] : terms) sum += (facts.value(parameter) & (modulus - 1)) * weight;
    return sum & (modulus - 1);
  }
  friend bool operator==(const Congruence&, const Congruence&) = default;
};

class Alignment {
public:
  Alignment(const Kernel& kernel, const Tile& tile, const Facts& facts, std::int64_t modulus)
      : kernel_(kernel), tile_(tile), facts_(facts), modulus_(modulus) {}

  /// The residue of `weight` times a node, given `needed`.
  std::optional<std::int64_t> residue(Id id, std::int64_t weight = 1) {
    Sum sum{{{}, modulus_}};
    if (!add(sum, id, weight)) return std::nullopt;
    sum.parameters.residue = sum.parameters.actual(facts_);
    if (!sum.parameters.terms.empty()) needed.push_back(sum.parameters);
    return (sum.parameters.residue + sum.constant) & (modulus_ - 1);
  }

  std::vector<Congruence> needed;

private:
  struct Sum {
    Congruence parameters;
    std::int64_t constant = 0;
  };

  bool is_multiple(Id id, std::int64_t weight) {
    const std::size_t before = needed.size();
    if (residue(id, weight) == 0) return true;
    needed.resize(before);
    return false;
  }

  bool add(Sum& sum, Id id, std::int64_t weight) {
    weight &= modulus_ - 1;
    if (id == none || weight == 0) return true;
    const Node& node = kernel_[id];
    const auto [a, b, c, unused] = node.in;
    const std::int64_t constant = kernel_[b].op == Op::Constant ? kernel_[b].bits & (modulus_ - 1) : -1;
    if (--visits_left_ < 0 || !core::is_integer(node.type)) return false;
    switch (node.op) {
    case Op::Constant: sum.constant += weight * (node.bits & (modulus_ - 1)); return true;
    case Op::Parameter: return add_parameter(sum, ir::Parameter::of(node), weight);
    case Op::Position: return add_position(sum, node, weight);
    case Op::Add: return add(sum, a, weight) && add(sum, b, weight);
    case Op::Sub: return add(sum, a, weight) && add(sum, b, -weight);
    case Op::Convert: return add(sum, a, weight);
    case Op::Mul:
      return constant >= 0 ? add(sum, a, weight * constant)
                           : is_multiple(b, weight) || is_multiple(a, weight);
    case Op::And: return constant == 0;
    case Op::Min:
    case Op::Max: return is_multiple(a, weight) && is_multiple(b, weight);
    case Op::Select: return is_multiple(b, weight) && is_multiple(c, weight);
    default: return false;
    }
  }

  bool add_parameter(Sum& sum, const ir::Parameter& parameter, std::int64_t weight) const {
    // With no edge version to fall back on, a failed assumption means a new program, and a new length or
    // uniform value must not cause one.
    const bool is_layout = parameter.kind == ParameterKind::Offset || parameter.kind == ParameterKind::Stride;
    if (tile_.schedule == Schedule::Groups && !is_layout) return false;
    sum.parameters.terms.emplace_back(parameter, weight);
    return true;
  }

  /// Tiles start at the interior's corner and follow each other without gaps.
  bool add_position(Sum& sum, const Node& node, std::int64_t weight) const {
    const std::size_t from_end = facts_.form->rank - node.slot;
    const int step = from_end == 1 && !tile_.is_spread ? tile_.columns : from_end == 2 ? tile_.rows : 1;
    return weight * step % modulus_ == 0 &&
           add_parameter(sum, {ParameterKind::Low, 0, node.slot, node.type}, weight);
  }

  const Kernel& kernel_;
  const Tile& tile_;
  const Facts& facts_;
  std::int64_t modulus_;
  int visits_left_ = 200;
};

} // namespace rill::passes
