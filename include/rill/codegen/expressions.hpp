#pragma once

// Spells the operations that only compute. Every expression is a name, a call or in parentheses.

#include <rill/codegen/builtins.hpp>
#include <rill/core/error.hpp>
#include <rill/ir/builtin.hpp>
#include <rill/ir/printer.hpp>

#include <array>
#include <string>
#include <vector>

namespace rill::codegen {

using ir::Id;
using ir::Node;
using ir::Op;

/// The text of a node's operands.
using Operands = std::array<std::string, 4>;

namespace detail {

inline std::string call(const std::string& name, const Operands& in) {
  std::string text = name + "(";
  for (std::size_t k = 0; k < in.size() && !in[k].empty(); ++k) text += (k == 0 ? "" : ", ") + bare(in[k]);
  return text + ")";
}

inline std::string reinterpret(Type to, int lanes, const std::string& value) {
  return call("as_" + type_name(to, lanes), {value});
}

/// C widens small scalars to int, and leaves signed overflow undefined; Rill does neither.
inline std::string arithmetic(const Node& node, const std::string& a, const char* symbol,
                              const std::string& b, bool may_overflow) {
  const auto spell = [&](const std::string& left, const std::string& right) {
    return "(" + left + " " + symbol + " " + right + ")";
  };
  const bool is_promoted = node.lanes == 1 && core::is_integer(node.type) && core::size_of(node.type) < 4;
  const std::string type = type_name(node.type);
  if (is_promoted)
    return "((" + type + ")" + (may_overflow ? spell("(uint)" + a, "(uint)" + b) : spell(a, b)) + ")";
  if (!may_overflow || !core::is_signed(node.type) || node.has(ir::flag::exact)) return spell(a, b);
  const Type natural = core::unsigned_type(node.type);
  return reinterpret(node.type, node.lanes,
                     spell(reinterpret(natural, node.lanes, a), reinterpret(natural, node.lanes, b)));
}

inline std::string shift(const Node& node, const Operands& in) {
  // OpenCL takes the count modulo the promoted width.
  const bool is_promoted = node.lanes == 1 && core::size_of(node.type) < 4;
  const std::string count =
      is_promoted ? "(" + in[1] + " & " + std::to_string(core::bits_of(node.type) - 1) + ")" : in[1];
  return arithmetic(node, in[0], node.op == Op::Shl ? "<<" : ">>", count, node.op == Op::Shl);
}

inline std::string comparison(Prelude& prelude, const Node& node, Type type, Operands in) {
  if (node.op == Op::InRange)
    for (std::size_t k = 0; k < 2; ++k) in[k] = reinterpret(core::unsigned_type(type), node.lanes, in[k]);
  const char* symbol = node.op == Op::Equal       ? " == "
                       : node.op == Op::NotEqual  ? " != "
                       : node.op == Op::LessEqual ? " <= "
                                                  : " < ";
  const std::string test = "(" + in[0] + symbol + in[1] + ")";
  return node.lanes == 1 || core::size_of(type) == 4 ? test : prelude.convert(Type::I32, node.lanes, test);
}

inline std::string builtin(Prelude& prelude, const Node& node, Type operand, const Operands& in) {
  const ir::Builtin function = static_cast<ir::Builtin>(node.slot);
  const std::string lanes = node.lanes == 1 ? "" : std::to_string(node.lanes);
  const Prelude::Blanks blanks{
      {'T', type_name(operand, node.lanes)}, {'R', type_name(node.type, node.lanes)}, {'N', lanes}};
  if (function == ir::Builtin::from_half)
    return call(prelude.function("from_half" + lanes,
                                 "$R $F($T bits) { return vload_half$N(0, (const half*)&bits); }", blanks),
                in);
  if (function == ir::Builtin::to_half)
    return call(
        prelude.function(
            "to_half_" + type_name(operand, node.lanes),
            "$R $F($T value) {\n  $R bits;\n  vstore_half$N_rte(value, 0, (half*)&bits);\n  return bits;\n}",
            blanks),
        in);
  return call(builtin_name(prelude, node), in);
}

inline std::string shuffle(Prelude& prelude, const ir::Kernel& kernel, const Node& node, const Operands& in) {
  const std::vector<int>& pattern = kernel.patterns[node.slot];
  const int width = kernel[node.in[0]].lanes;
  const auto pick = [&](int k) {
    const int lane = pattern[static_cast<std::size_t>(k)];
    return in[lane < width ? 0 : 1] + lane_name(lane % width);
  };
  if (node.lanes == 1) return pick(0);
  if (node.in[1] == ir::none)
    return in[0] + ".s" + joined(node.lanes, "", [&](int k) { return pick(k).substr(in[0].size() + 2); });
  // Clang builds its own shuffle several times as fast as a list of components.
  prelude.probe();
  const std::string macro =
      prelude.define("SHUFFLE" + std::to_string(node.lanes), R"(#ifdef NATIVE
#define $F(mask_type, a, b, $L) __builtin_shufflevector(a, b, $L)
#else
#define $F(mask_type, a, b, $L) shuffle2(a, b, (mask_type)($L))
#endif)",
                     {{'L', joined(node.lanes, ", ", [](int k) { return "i" + std::to_string(k); })}});
  return call(macro, {type_name(core::unsigned_type(node.type), node.lanes), in[0], in[1],
                      joined(node.lanes, ", ",
                             [&](int k) { return std::to_string(pattern[static_cast<std::size_t>(k)]); })});
}

inline std::string warp(Prelude& prelude, const Node& node, Type operand, const Operands& in) {
  if (node.op == Op::WarpBallot)
    return call(prelude.function("warp_ballot", R"(uint $F(uint holds) {
  uint lanes;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }" : "=r"(lanes) : "r"(holds));
  return lanes;
})"),
                in);
  const std::string bits = core::is_float(operand) ? "as_uint(" + in[0] + ")" : in[0];
  return reinterpret(node.type, 1,
                     call(prelude.function("warp_shuffle", R"(uint $F(uint value, uint lane) {
  uint result;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(value), "r"(lane));
  return result;
})"),
                          {bits, in[1]}));
}

} // namespace detail

inline std::string expression(Prelude& prelude, const ir::Kernel& kernel, Id id, const Operands& in) {
  using detail::arithmetic;
  using detail::call;
  const Node& node = kernel[id];
  const Node& first = kernel[node.in[0]];
  const std::string type = type_name(node.type, node.lanes);
  const bool is_float = core::is_float(node.type);
  if (ir::is_comparison(node.op)) return detail::comparison(prelude, node, first.type, in);
  if (ir::is_warp(node.op)) return detail::warp(prelude, node, first.type, in);
  switch (node.op) {
  case Op::Constant: return literal(node.type, node.bits, node.lanes);
  case Op::Add: return arithmetic(node, in[0], "+", in[1], true);
  case Op::Sub: return arithmetic(node, in[0], "-", in[1], true);
  case Op::Mul: return arithmetic(node, in[0], "*", in[1], true);
  case Op::Div: return arithmetic(node, in[0], "/", in[1], false);
  case Op::Rem: return is_float ? call("fmod", in) : arithmetic(node, in[0], "%", in[1], false);
  case Op::And: return arithmetic(node, in[0], "&", in[1], false);
  case Op::Or: return arithmetic(node, in[0], "|", in[1], false);
  case Op::Xor: return arithmetic(node, in[0], "^", in[1], false);
  case Op::Shl:
  case Op::Shr: return detail::shift(node, in);
  case Op::Neg:
    return is_float ? "(-" + in[0] + ")"
                    : arithmetic(node, literal(node.type, 0, node.lanes), "-", in[0], true);
  case Op::Not:
    if (node.lanes > 1) return "(~" + in[0] + ")";
    return node.type == Type::Bool ? "(!" + in[0] + ")" : "((" + type + ")~" + in[0] + ")";
  case Op::Fma: return call("fma", in);
  case Op::Abs: return call("fabs", in);
  case Op::Min: return call(is_float ? "fmin" : "min", in);
  case Op::Max: return call(is_float ? "fmax" : "max", in);
  case Op::Select: {
    const std::string choice = "(" +
                               (first.lanes == 1 ? in[0] : prelude.mask_for(node.type, node.lanes, in[0])) +
                               " ? " + in[1] + " : " + in[2] + ")";
    return node.lanes == 1 && core::is_integer(node.type) && core::size_of(node.type) < 4
               ? "((" + type + ")" + choice + ")"
               : choice;
  }
  case Op::Convert:
    if (core::is_float(first.type) && !is_float && !node.has(ir::flag::exact))
      return call("convert_" + type + "_sat", in);
    return prelude.convert(node.type, node.lanes, in[0]);
  case Op::Bitcast: return detail::reinterpret(node.type, node.lanes, in[0]);
  case Op::Call: return detail::builtin(prelude, node, first.type, in);
  case Op::GroupIndex: return "((" + type + ")get_group_id(0))";
  case Op::ItemIndex: return "((" + type + ")get_local_id(0))";
  case Op::Any: return first.lanes == 1 ? in[0] : call(prelude.any(first.lanes), in);
  case Op::Ramp:
    return "((" + type + ")(" + joined(node.lanes, ", ", [](int k) { return std::to_string(k); }) + "))";
  case Op::Splat:
    return "(" + call("(" + type + ")", {node.type == Type::Bool ? "-(int)" + in[0] : in[0]}) + ")";
  case Op::Join: return "(" + call("(" + type + ")", in) + ")";
  case Op::Shuffle: return detail::shuffle(prelude, kernel, node, in);
  default: throw InternalError("no OpenCL for " + ir::to_string(kernel, id));
  }
}

} // namespace rill::codegen
