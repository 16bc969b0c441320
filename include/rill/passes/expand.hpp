#pragma once

// Spells out the operations whose meaning in Rill differs from OpenCL's, or on which drivers disagree.

#include <rill/core/target.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/math.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace rill::passes {

namespace detail {

inline Id expand_extremum(Emitter& out, Op op, Id a, Id b) {
  if (out.constant_of(a)) std::swap(a, b);
  const auto beats = [&](Op test, Id x, Id y) {
    return op == Op::Min ? out.apply(test, x, y) : out.apply(test, y, x);
  };
  const Type bits = core::unsigned_type(out.type(a));
  if (const std::optional<std::int64_t> known = out.constant_of(b)) {
    const std::int64_t magnitude = *known & core::highest_of(core::signed_type(bits));
    const std::int64_t infinity = out[out.float_like(a, HUGE_VAL)].bits;
    if (magnitude > infinity) return a;
    // A tie with a zero goes to `a` if the constant is the zero that must lose.
    const bool constant_loses_ties = magnitude == 0 && (*known == 0) == (op == Op::Min);
    return out.select(beats(constant_loses_ties ? Op::LessEqual : Op::Less, a, b), a, b);
  }
  const Id unequal =
      out.select(out.apply(Op::Or, beats(Op::Less, a, b), out.apply(Op::NotEqual, b, b)), a, b);
  const Id merged = out.apply(op == Op::Min ? Op::Or : Op::And, out.bitcast(bits, a), out.bitcast(bits, b));
  return out.select(out.apply(Op::Equal, a, b), out.bitcast(out.type(a), merged), unequal);
}

inline Id expand_saturation(Emitter& out, Type to, Id value) {
  const bool with_sign = core::is_signed(to);
  const double limit = std::ldexp(1.0, core::bits_of(to) - (with_sign ? 1 : 0));
  const Id low = out.float_like(value, with_sign ? -limit : 0.0);
  const Id high = out.float_like(value, limit);
  // Narrow results go through I32, which every SIMD unit converts to directly.
  const Type through = core::size_of(to) < 4 ? Type::I32 : to;
  const Id zero = out.float_like(value, 0.0);
  const Id raised = with_sign ? out.select(out.apply(Op::LessEqual, value, low), low, value)
                              : out.select(out.apply(Op::Less, zero, value), value, zero);
  if (through != to && !with_sign) {
    const Id top = out.float_like(value, limit - 1);
    return out.convert(
        to, out.convert(through, out.select(out.apply(Op::Less, raised, top), raised, top), flag::exact));
  }
  const Id inside =
      out.convert(through, out.select(out.apply(Op::Less, raised, high), raised, zero), flag::exact);
  return out.convert(to, out.select(out.apply(Op::LessEqual, high, value),
                                    out.bits_like(inside, core::highest_of(to)), inside));
}

/// Clamp is written around its test, so that the interior can drop it. Where it stays, two extrema are
/// cheaper.
inline Id expand_clamp(Emitter& out, const Node& select) {
  const Node inside = out[select.in[0]];
  const Node edge = out[select.in[2]];
  const Node before = out[edge.in[0]];
  const Displaced last = split_constant(out, edge.in[2]);
  const Displaced extent = split_constant(out, inside.in[1]);
  const bool is_clamp = inside.op == Op::InRange && inside.in[0] == select.in[1] && edge.op == Op::Select &&
                        before.op == Op::Less && before.in[0] == select.in[1] &&
                        out.constant_of(before.in[1]) == 0 && out.constant_of(edge.in[1]) == 0 &&
                        last.base == extent.base && last.offset + 1 == extent.offset;
  return is_clamp ? out.clamp(select.in[1], edge.in[1], edge.in[2]) : none;
}

/// Intel's runtime takes a conversion to an integer and back for trunc, which would turn -0.5 into -0.
inline Id without_fraction_below_one(Emitter& out, Id value) {
  const Id is_small = out.apply(Op::Less, out.apply(Op::Abs, value), out.float_like(value, 1));
  return out.select(is_small, out.float_like(value, 0), value);
}

/// Intel's pown loses the sign of a result that underflows.
inline Id signed_power(Emitter& out, const Node& pown) {
  const Id one = out.bits_like(pown.in[1], 1);
  const Id is_odd = out.apply(Op::Equal, out.apply(Op::And, pown.in[1], one), one);
  return out.call(ir::Builtin::copysign, out.add(pown),
                  out.select(is_odd, pown.in[0], out.float_like(pown.in[0], 1)));
}

inline Id expand_node(Emitter& out, const Node& node, const core::Target& target) {
  const Id a = node.in[0];
  const Type from = out.type(a);
  // NVIDIA's instructions already skip NaN, order zeros and saturate as Rill does.
  const bool is_native = target.has_ptx && target.plan != Plan::Plain;
  switch (node.op) {
  case Op::Call:
    if (const Id product = target.plan != Plan::Plain ? expand_small_power(out, node) : none; product != none)
      return product;
    return target.vectorises_itself && static_cast<ir::Builtin>(node.slot) == ir::Builtin::pown
               ? signed_power(out, node)
               : none;
  case Op::Select:
    return core::is_signed(node.type) && target.plan != Plan::Plain ? expand_clamp(out, node) : none;
  case Op::Min:
  case Op::Max:
    return core::is_float(from) && !is_native ? expand_extremum(out, node.op, a, node.in[1]) : none;
  case Op::Abs:
    if (core::is_float(from)) return none;
    return core::is_signed(from) ? out.apply(Op::Max, a, out.apply(Op::Neg, a)) : a;
  case Op::Convert:
    if (node.type == Type::Bool) return out.apply(Op::NotEqual, a, out.bits_like(a, 0));
    if (from == Type::Bool) {
      const Id zero = out.constant(node.type, 0);
      return out.select(a, core::is_float(node.type) ? out.float_like(zero, 1.0) : out.bits_like(zero, 1),
                        zero);
    }
    if (!core::is_float(from) || core::is_float(node.type) || node.has(flag::exact)) return none;
    if (is_native && from == Type::F32 && core::size_of(node.type) <= 4) return none;
    return expand_saturation(out, node.type,
                             target.vectorises_itself ? without_fraction_below_one(out, a) : a);
  case Op::Equal: return from == Type::Bool ? out.apply(Op::Not, out.apply(Op::Xor, a, node.in[1])) : none;
  case Op::NotEqual: return from == Type::Bool ? out.apply(Op::Xor, a, node.in[1]) : none;
  case Op::Less: return from == Type::Bool ? out.apply(Op::And, out.apply(Op::Not, a), node.in[1]) : none;
  case Op::LessEqual: return from == Type::Bool ? out.apply(Op::Or, out.apply(Op::Not, a), node.in[1]) : none;
  default: return none;
  }
}

} // namespace detail

inline Kernel expand(const Kernel& kernel, const core::Target& target, Folder folder) {
  Rewriter out(kernel, folder);
  // A driver that vectorises by itself has a good library for it, and many expansions would be slow to build.
  constexpr std::ptrdiff_t most_calls = 512;
  const bool has_own_math = target.plan == Plan::Cpu && !target.vectorises_itself &&
                            std::ranges::count(kernel.nodes, Op::Call, &Node::op) <= most_calls;
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node node = out.translated(id);
    out.map[id] = detail::expand_node(out, node, target);
    if (out.map[id] == none && node.op == Op::Call && has_own_math) {
      out.map[id] = expand_math(out, node);
      // The formulas depend on each rounding.
      if (out.map[id] != none) out.kernel().fast_math = false;
    }
    if (out.map[id] == none) out.copy(id);
  }
  return out.finish();
}

} // namespace rill::passes
