#pragma once

#include <rill/core/error.hpp>
#include <rill/dsl/routine.hpp>

#include <algorithm>
#include <utility>

namespace rill::dsl {

namespace detail {

/// A choice of the lesser or greater of two integers as a Min or Max.
inline ir::Node as_extreme(const ir::Node& select, const ir::Node& test) {
  const bool compares = test.op == ir::Op::Less || test.op == ir::Op::LessEqual;
  if (!compares || !core::is_integer(select.type) ||
      std::minmax(select.in[1], select.in[2]) != std::minmax(test.in[0], test.in[1]))
    return select;
  return {.op = select.in[1] == test.in[0] ? ir::Op::Min : ir::Op::Max, .type = select.type, .in = test.in};
}

} // namespace detail

RILL_DECL Routine::Routine(ir::Builder& builder, std::span<const Ref> results) {
  results_.reserve(results.size());
  for (const Ref result : results) {
    // Refuses a value of another kernel, or of a block that has ended.
    builder.type_of(result);
    results_.push_back(result.id);
  }
  code_ = builder.finish();
  constexpr ir::Id whole_trace = 1;
  for (const ir::Node& node : code_.nodes)
    if (node.op == ir::Op::Leave && node.in[0] == whole_trace)
      throw TraceError("return_() would leave a map or an operator without a result; build the result in a "
                       "Var, and return that");
}

RILL_DECL bool Routine::is_symmetric() const {
  using ir::Op;
  constexpr ir::Id longest = 256;
  if (code_.size() > longest) return false;
  // Equal nodes get equal numbers, once the operands of those that commute are sorted.
  std::vector<ir::Node> known;
  const auto numbered = [&](std::uint32_t shift) {
    std::vector<ir::Id> numbers(code_.size());
    for (ir::Id id = 2; id + 1 < code_.size(); ++id) {
      ir::Node node = code_[id];
      if (!ir::is_pure(node.op)) return std::vector<ir::Id>{shift};
      for (ir::Id& operand : node.in) operand = numbers[operand];
      if (node.op == Op::Argument)
        node.slot = (node.slot + shift) % (2 * static_cast<std::uint32_t>(results_.size()));
      if (node.op == Op::Select) node = detail::as_extreme(node, known[node.in[0] - 1]);
      const bool commutes = node.op == Op::Add || node.op == Op::Mul || node.op == Op::Fma ||
                            (node.op >= Op::Min && node.op <= Op::Xor) || node.op == Op::Equal ||
                            node.op == Op::NotEqual;
      if (commutes && node.in[1] < node.in[0]) std::swap(node.in[0], node.in[1]);
      numbers[id] = static_cast<ir::Id>(std::ranges::find(known, node) - known.begin()) + 1;
      if (numbers[id] > known.size()) known.push_back(node);
    }
    std::vector<ir::Id> results = results_;
    for (ir::Id& result : results) result = numbers[result];
    return results;
  };
  return numbered(0) == numbered(static_cast<std::uint32_t>(results_.size()));
}

RILL_DECL bool Routine::may_report() const {
  return std::ranges::any_of(code_.nodes, [&](const ir::Node& node) {
    const ir::Node& divisor = code_[node.in[1]];
    const bool divides = (node.op == ir::Op::Div || node.op == ir::Op::Rem) && core::is_integer(node.type);
    return (divides && (divisor.op != ir::Op::Literal || divisor.bits == 0)) || node.op == ir::Op::Check ||
           ir::is_reference(node.op);
  });
}

RILL_DECL void Routine::arguments(const Description& type, Ref* leaves) {
  for (const Leaf leaf : type.leaves) *leaves++ = ir::Builder::current().argument(leaf.type);
}

} // namespace rill::dsl
