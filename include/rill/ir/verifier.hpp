#pragma once

#include <rill/core/error.hpp>
#include <rill/ir/printer.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace rill::ir {

namespace detail {

/// Whether the types and lanes of a node's operands are what its operation takes.
inline bool is_well_typed(const Kernel& kernel, const Node& node) {
  const Node& a = kernel[node.in[0]];
  const Node& b = kernel[node.in[1]];
  const Node& c = kernel[node.in[2]];
  const auto same = [](const Node& x, const Node& y) { return x.type == y.type && x.lanes == y.lanes; };
  const auto absent_or = [](const Node& x, bool holds) { return x.op == Op::Nop || holds; };
  if (is_comparison(node.op)) return same(a, b) && node.type == Type::Bool && node.lanes == a.lanes;
  if (is_access(node.op))
    return core::is_integer(a.type) && absent_or(b, b.type == Type::Bool) && absent_or(c, same(node, c)) &&
           node.slot < kernel.memories.size() &&
           (node.op == Op::Read || !kernel.memories[node.slot].is_read_only());
  switch (node.op) {
  case Op::Select:
    return a.type == Type::Bool && (a.lanes == 1 || a.lanes == node.lanes) && same(node, b) && same(node, c);
  case Op::Convert:
  case Op::Call: return a.lanes == node.lanes;
  case Op::Bitcast: return core::size_of(a.type) == core::size_of(node.type) && a.lanes == node.lanes;
  case Op::Fma: return core::is_float(node.type) && same(node, a) && same(node, b) && same(node, c);
  case Op::Variable: return same(node, a);
  case Op::Get: return a.op == Op::Variable && same(node, a);
  case Op::Set: return a.op == Op::Variable && same(a, b);
  case Op::If:
  case Op::Check: return a.type == Type::Bool && a.lanes == 1;
  case Op::For: return core::is_integer(node.type) && node.lanes == 1 && same(node, a) && same(node, b);
  case Op::Leave: return is_loop(a.op) || a.op == Op::Scope;
  case Op::Subscript:
  case Op::Member: return is_reference(a.op) && core::is_integer(b.type);
  case Op::Load:
  case Op::Update: return is_reference(a.op) && node.type != Type::Bool;
  case Op::Store: return is_reference(a.op) && b.type > Type::Bool;
  default: return !is_arithmetic(node.op) || (same(node, a) && absent_or(b, same(node, b)));
  }
}

} // namespace detail

/// Throws InternalError unless blocks nest, operands are visible and types agree. `stage` names the culprit.
inline void verify(const Kernel& kernel, std::string_view stage) {
  std::vector<Id> side_of(kernel.size());
  std::vector<bool> is_open(kernel.size());
  std::vector<Id> sides{none};
  is_open[none] = true;
  const auto require = [&](bool holds, Id id, const char* rule) {
    if (!holds)
      throw InternalError("after " + std::string(stage) + ", " + to_string(kernel, id) + " " + rule);
  };
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    for (const Id operand : node.in)
      require(operand < id && is_open[side_of[operand]], id, "cannot see an operand");
    require(detail::is_well_typed(kernel, node), id, "has operands of the wrong type");
    if (node.op == Op::End || node.op == Op::Else) {
      require(sides.size() > 1 && (node.op == Op::End || kernel[sides.back()].op == Op::If), id,
              "has no block");
      is_open[sides.back()] = false;
      sides.pop_back();
    }
    if (opens_block(node.op) || node.op == Op::Else) {
      sides.push_back(id);
      is_open[id] = true;
    }
    side_of[id] = is_everywhere(node.op) ? none : sides.back();
  }
  require(sides.size() == 1, sides.back(), "never ends");
}

} // namespace rill::ir
