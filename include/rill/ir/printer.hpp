#pragma once

#include <rill/ir/kernel.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace rill::ir {

inline std::string_view name_of(Op op) {
  static constexpr std::array names{"nop",
                                    "constant",
                                    "literal",
                                    "argument",
                                    "extent",
                                    "domain_extent",
                                    "position",
                                    "group_position",
                                    "local_position",
                                    "add",
                                    "sub",
                                    "mul",
                                    "div",
                                    "rem",
                                    "fma",
                                    "neg",
                                    "abs",
                                    "min",
                                    "max",
                                    "and",
                                    "or",
                                    "xor",
                                    "not",
                                    "shl",
                                    "shr",
                                    "equal",
                                    "not_equal",
                                    "less",
                                    "less_equal",
                                    "in_range",
                                    "select",
                                    "convert",
                                    "bitcast",
                                    "call",
                                    "variable",
                                    "get",
                                    "set",
                                    "if",
                                    "else",
                                    "for",
                                    "loop",
                                    "scope",
                                    "end",
                                    "leave",
                                    "whole",
                                    "own",
                                    "subscript",
                                    "member",
                                    "load",
                                    "store",
                                    "update",
                                    "declare",
                                    "check",
                                    "barrier",
                                    "warp_sync",
                                    "warp_shuffle",
                                    "warp_ballot",
                                    "parameter",
                                    "group_index",
                                    "item_index",
                                    "read",
                                    "write",
                                    "atomic",
                                    "report",
                                    "prefetch",
                                    "any",
                                    "ramp",
                                    "splat",
                                    "join",
                                    "shuffle"};
  static_assert(names.size() == static_cast<std::size_t>(Op::Shuffle) + 1);
  return names[static_cast<std::size_t>(op)];
}

/// "%7 = add.i32x16 %5 %6"
inline std::string to_string(const Kernel& kernel, Id id) {
  const Node& node = kernel[id];
  std::string text = "%" + std::to_string(id) + " = " + std::string(name_of(node.op));
  if (node.type != Type::Void) text += "." + std::string(core::name_of(node.type));
  if (node.lanes != 1) text += "x" + std::to_string(node.lanes);
  for (const Id operand : node.in)
    if (operand != none) text += " %" + std::to_string(operand);
  if (node.slot != 0) text += " slot=" + std::to_string(node.slot);
  if (node.bits != 0 || node.op == Op::Constant) text += " bits=" + std::to_string(node.bits);
  if (node.flags != 0) text += " flags=" + std::to_string(node.flags);
  return text;
}

inline std::string to_string(const Kernel& kernel) {
  std::string text;
  std::size_t depth = 0;
  for (Id id = 1; id < kernel.size(); ++id) {
    const Op op = kernel[id].op;
    if (op == Op::End || op == Op::Else) --depth;
    text += std::string(2 * depth, ' ') + to_string(kernel, id) + "\n";
    if (opens_block(op) || op == Op::Else) ++depth;
  }
  return text;
}

} // namespace rill::ir
