#pragma once

// Runs neighbouring instances in the lanes of SIMD vectors, which CPU drivers seldom do for a kernel with a
// loop, a branch or a call. What all lanes share stays scalar. Takes a predicated kernel.

#include <rill/core/target.hpp>
#include <rill/passes/widen_arrays.hpp>
#include <rill/passes/widen_atomics.hpp>
#include <rill/passes/widen_memory.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace rill::passes {

namespace detail {

/// The step of a node that is linear in the lane with a step known only at run time, or `none`.
inline Id run_time_stride(Lanes& out, const Node& node) {
  const Id a = node.in[0];
  const Id b = node.in[1];
  if (!core::is_integer(node.type) || !out.is_linear(a) || !out.is_linear(b)) return none;
  if (node.op == Op::Add || node.op == Op::Sub) return out.apply(node.op, out.stride(a), out.stride(b));
  if (node.op == Op::Mul && out.is_uniform(b)) return out.apply(Op::Mul, out.stride(a), out.map[b]);
  if (node.op == Op::Mul && out.is_uniform(a)) return out.apply(Op::Mul, out.stride(b), out.map[a]);
  const bool narrows = node.op == Op::Convert && core::is_integer(out.source[a].type) &&
                       core::size_of(node.type) <= core::size_of(out.source[a].type);
  return narrows ? out.convert(node.type, out.stride(a)) : none;
}

/// A little over 1 / divisor: more than two roundings can take from a whole quotient, and less than any other
/// quotient of 32-bit numbers lacks to the next whole one.
inline Id raised_inverse(Lanes& out, Id divisor) {
  const Id exact = out.convert(Type::F64, divisor);
  return out.apply(Op::Div, out.float_like(exact, 1 + 0x1p-48), exact);
}

inline Id widen_node(Lanes& out, Node node, const core::Target& target) {
  const std::array<Id, 4> in = node.in;
  for (std::size_t k = 0; k < in.size(); ++k) {
    const bool may_stay_scalar = (node.op == Op::Select && k == 0) || (node.op == Op::Report && k == 1);
    node.in[k] = may_stay_scalar ? out.guard(in[k]) : out.vector(in[k]);
  }
  node.lanes = out.width;
  if (node.op == Op::Atomic && !out.is_linear(in[0])) node.flags |= flag::scattered;
  const bool divides = (node.op == Op::Div || node.op == Op::Rem) && core::is_integer(node.type) &&
                       !out.constant_of(node.in[1]);
  if (!divides || core::size_of(node.type) > 4 || !target.has_double || out.source.fast_math)
    return out.add(node);
  // SIMD units cannot divide integers, but a double holds a 32-bit quotient exactly enough to truncate.
  const Id dividend = out.convert(Type::F64, node.in[0]);
  const Id ratio = out.is_uniform(in[1])
                       ? out.apply(Op::Mul, dividend, out.splat(raised_inverse(out, out.map[in[1]])))
                       : out.apply(Op::Div, dividend, out.convert(Type::F64, node.in[1]));
  const Id quotient = out.convert(node.type, ratio, flag::exact);
  return node.op == Op::Div ? quotient
                            : out.apply(Op::Sub, node.in[0], out.apply(Op::Mul, quotient, node.in[1]));
}

} // namespace detail

inline Kernel widen(const Kernel& kernel, std::size_t dimension, int lanes, const core::Target& target) {
  Lanes out(kernel, dimension, lanes);
  WideMemory memory(out);
  WideArrays arrays(out);
  const std::vector<bool> is_used = find_used(kernel);
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    if (node.op == Op::Declare) {
      arrays.declare(id);
    } else if (node.op == Op::Any) {
      out.map[id] = out.is_uniform(node.in[0]) ? out.map[node.in[0]] : out.any(out.map[node.in[0]]);
    } else if (node.op == Op::Set) {
      out.set(out.map[node.in[0]], out.steps[node.in[0]] ? out.map[node.in[1]] : out.vector(node.in[1]));
    } else if (out.steps[id]) {
      out.copy(id);
    } else if (ir::is_access(node.op) && arrays.holds(node)) {
      out.map[id] = arrays.access(node);
    } else if (node.op == Op::Atomic && out.is_uniform(node.in[0]) && combines_lanes(node, is_used[id])) {
      out.map[id] = update_together(out, node);
    } else if (node.op == Op::Read || node.op == Op::Write) {
      memory.access(id);
    } else if (out.strides[id] = detail::run_time_stride(out, node); out.strides[id] != none) {
      out.copy(id);
    } else {
      out.map[id] = detail::widen_node(out, node, target);
    }
  }
  return out.finish();
}

} // namespace rill::passes
