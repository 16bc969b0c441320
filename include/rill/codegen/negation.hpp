#pragma once

// NVIDIA's assembler for Hopper (CUDA 13.0) fuses max(max(a, -b), c) of 32-bit integers into one instruction,
// and loses the minus. It keeps a complement and an increment, so negations are spelt that way for it.

#include <rill/codegen/expressions.hpp>

#include <cstdint>
#include <string>

namespace rill::codegen {

inline bool is_constant(const ir::Kernel& kernel, Id id, std::int64_t value) {
  return kernel[id].op == Op::Constant && kernel[id].bits == core::canonical(kernel[id].type, value);
}

/// A difference that feeds a Min or Max counts too, since the driver may find that its first term is zero.
inline bool may_negate(const ir::Kernel& kernel, Id id, bool feeds_extremum) {
  const Node& node = kernel[id];
  if (!core::is_integer(node.type) || core::size_of(node.type) != 4 || node.lanes != 1) return false;

  return node.op == Op::Neg ||
         (node.op == Op::Sub && (feeds_extremum || is_constant(kernel, node.in[0], 0))) ||
         (node.op == Op::Mul && (is_constant(kernel, node.in[0], -1) || is_constant(kernel, node.in[1], -1)));
}

inline std::string guarded_negation(Prelude& prelude, const ir::Kernel& kernel, const Node& node,
                                    const Operands& in) {
  const std::string name = prelude.function("difference", R"(uint $F(uint a, uint b) {
  uint result;
  asm("{ .reg .b32 t; not.b32 t, %2; add.s32 t, t, 1; add.s32 %0, t, %1; }" : "=r"(result) : "r"(a), "r"(b));
  return result;
})");
  const bool negates_second =
      node.op == Op::Sub || (node.op == Op::Mul && is_constant(kernel, node.in[0], -1));
  return detail::reinterpret(
      node.type, 1, detail::call(name, {node.op == Op::Sub ? in[0] : "0", in[negates_second ? 1 : 0]}));
}

} // namespace rill::codegen
