#pragma once

// The algebra that every tuned pass applies as it emits. Results stay the same bit for bit. Constants move
// to the outside of integer sums, so that neighbouring addresses read as one base plus an offset.

#include <rill/ir/evaluate.hpp>
#include <rill/passes/emitter.hpp>

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

namespace rill::passes {

/// Exact index arithmetic keeps this far from the end of its type, so moving a smaller constant is safe.
inline constexpr std::int64_t index_margin = 1 << 20;

struct Displaced {
  /// `none` for a constant.
  Id base;
  std::int64_t offset;
};

/// An integer as a base plus a constant.
template <class Nodes>
  requires requires(const Nodes& nodes) { nodes[Id{}].op; }
Displaced split_constant(const Nodes& nodes, Id id) {
  const Node node = nodes[id];
  const Type with_sign = core::signed_type(node.type);
  if (node.op == Op::Constant) return {none, core::canonical(with_sign, node.bits)};
  if (node.op != Op::Add || nodes[node.in[1]].op != Op::Constant) return {id, 0};
  return {node.in[0], core::canonical(with_sign, nodes[node.in[1]].bits)};
}

namespace detail {

inline bool is_small(std::int64_t value) { return value > -index_margin / 16 && value < index_margin / 16; }

inline Id fold_sum(Emitter& out, const Node& node) {
  const Displaced a = split_constant(out, node.in[0]);
  const Displaced b = split_constant(out, node.in[1]);
  if (b.base == none && b.offset == 0) return node.in[0];
  if (a.offset == 0 && (b.offset == 0 || (b.base == none && node.op == Op::Add)))
    return node.op == Op::Sub && a.base == b.base ? out.bits_like(node.in[0], 0) : none;
  if (a.base == none && b.offset == 0) return none;
  const std::uint8_t flags = is_small(a.offset) && is_small(b.offset) ? node.flags : 0;
  const Id offset = out.bits_like(node.in[0], *ir::evaluate(node.op, node.type, a.offset, b.offset));
  if (a.base == none) return out.apply(Op::Sub, offset, b.base, none, flags);
  const Id base = b.base == none ? a.base : out.apply(node.op, a.base, b.base, none, flags);
  return out.apply(Op::Add, base, offset, none, flags);
}

inline Id fold_product(Emitter& out, const Node& node, std::int64_t factor) {
  if (factor == 0) return node.in[1];
  if (factor == 1) return node.in[0];
  const Displaced a = split_constant(out, node.in[0]);
  if (a.offset == 0) return none;
  const bool stays_small = is_small(a.offset) && is_small(factor) && is_small(a.offset * factor);
  const std::uint8_t flags = stays_small ? node.flags : 0;
  const Id offset = out.bits_like(a.base, *ir::evaluate(Op::Mul, node.type, a.offset, factor));
  return out.apply(Op::Add, out.apply(Op::Mul, a.base, node.in[1], none, flags), offset, none, flags);
}

/// Whether the bits of `mask`, which are the lowest, are zero in an integer.
inline bool lacks_low_bits(Emitter& out, Id id, std::int64_t mask, int depth = 4) {
  const Node node = out[id];
  if (node.op == Op::Mul) return (out.constant_of(node.in[1]).value_or(-1) & mask) == 0;
  return node.op == Op::Add && depth > 0 && lacks_low_bits(out, node.in[0], mask, depth - 1) &&
         lacks_low_bits(out, node.in[1], mask, depth - 1);
}

/// Neighbours 4i + k share their quotient by 4, and their remainder is known.
inline Id fold_low_bits(Emitter& out, const Node& node, std::int64_t right) {
  if (right <= 0 || right >= 16) return none;
  const int width = node.op == Op::Shr ? static_cast<int>(right)
                                       : static_cast<int>(std::bit_width(static_cast<unsigned>(right)));
  const std::int64_t mask = (std::int64_t{1} << width) - 1;
  const Displaced a = split_constant(out, node.in[0]);
  if (a.base == none || core::size_of(node.type) < 4 || !lacks_low_bits(out, a.base, mask)) return none;
  if (node.op == Op::And) return out.bits_like(a.base, a.offset & right);
  if ((a.offset & mask) == 0) return none;
  // The first neighbour keeps its sum's flags, and the others must become that same node.
  const std::uint8_t flags = out[node.in[0]].flags;
  return out.apply(Op::Shr, out.apply(Op::Add, a.base, out.bits_like(a.base, a.offset & ~mask), none, flags),
                   node.in[1]);
}

inline Id fold_integer(Emitter& out, const Node& node) {
  const Id a = node.in[0];
  const Id b = node.in[1];
  const std::optional<std::int64_t> right = out.constant_of(b);
  const std::int64_t ones = core::canonical(out.type(a), -1);
  switch (node.op) {
  case Op::Add:
  case Op::Sub: return fold_sum(out, node);
  case Op::Mul: return right ? fold_product(out, node, *right) : none;
  case Op::Div: return right == 1 ? a : none;
  case Op::Rem: return right == 1 ? out.bits_like(a, 0) : none;
  case Op::Shl:
    return right ? out.apply(Op::Mul, a, out.bits_like(a, *ir::evaluate(Op::Shl, node.type, 1, *right)))
                 : none;
  case Op::Shr: return right == 0 ? a : fold_low_bits(out, node, right.value_or(0));
  case Op::Xor: return right == 0 ? a : none;
  case Op::And:
    return right == 0 ? b : right == ones || a == b ? a : fold_low_bits(out, node, right.value_or(0));
  case Op::Or: return right == ones ? b : right == 0 || a == b ? a : none;
  case Op::Not: return out[a].op == Op::Not ? out[a].in[0] : none;
  case Op::Min:
  case Op::Max: return a == b ? a : none;
  default: return none;
  }
}

inline Id fold_select(Emitter& out, const Node& node) {
  const auto [condition, a, b, unused] = node.in;
  if (const std::optional<std::int64_t> known = out.constant_of(condition)) return *known != 0 ? a : b;
  if (a == b) return a;
  if (out[condition].op == Op::Not) return out.select(out[condition].in[0], b, a);
  if (node.type != Type::Bool || out[condition].lanes != node.lanes) return none;
  if (out.constant_of(b) == 0) return out.apply(Op::And, condition, a);
  if (out.constant_of(a) == 1) return out.apply(Op::Or, condition, b);
  return none;
}

inline Id fold_convert(Emitter& out, const Node& node) {
  const Node from = out[node.in[0]];
  if (from.op == Op::Constant && core::is_integer(from.type) && core::is_float(node.type) &&
      is_small(from.bits) && (from.bits >= 0 || core::is_signed(from.type)))
    return out.float_like(out.constant(node.type, 0, node.lanes), static_cast<double>(from.bits));
  if (!core::is_integer(node.type) || !core::is_integer(from.type)) return none;
  const int size = core::size_of(node.type);
  const bool narrows = size <= core::size_of(from.type);
  if (narrows && from.op == Op::Convert && core::is_integer(out.type(from.in[0])))
    return out.convert(node.type, from.in[0]);
  const Displaced parts = split_constant(out, node.in[0]);
  if (parts.offset == 0 || size < 4 || !(narrows || (from.has(flag::exact) && core::is_signed(from.type))))
    return none;
  const Id base = out.convert(node.type, parts.base, node.flags);
  return out.apply(Op::Add, base, out.bits_like(base, parts.offset), none, narrows ? 0 : flag::exact);
}

inline Id fold_bitcast(Emitter& out, const Node& node) {
  const Node from = out[node.in[0]];
  if (from.op == Op::Constant) return out.constant(node.type, from.bits, node.lanes);
  return from.op == Op::Bitcast ? out.bitcast(node.type, from.in[0]) : none;
}

inline bool commutes(Op op) {
  return op == Op::Add || op == Op::Mul || (op >= Op::Min && op <= Op::Xor) || op == Op::Equal ||
         op == Op::NotEqual;
}

} // namespace detail

inline Id fold(Emitter& out, const Node& node) {
  const Node a = out[node.in[0]];
  const Node b = out[node.in[1]];
  switch (node.op) {
  case Op::Select: return detail::fold_select(out, node);
  case Op::Bitcast: return detail::fold_bitcast(out, node);
  case Op::Any: return a.op == Op::Constant ? out.constant(Type::Bool, a.bits) : none;
  case Op::Splat: return a.op == Op::Constant ? out.constant(a.type, a.bits, node.lanes) : none;
  default: break;
  }
  if (!ir::is_arithmetic(node.op) || node.op == Op::Call || core::is_float(a.type)) return none;
  if (a.op == Op::Constant && (b.op == Op::Constant || b.op == Op::Nop) && !core::is_float(node.type))
    if (const std::optional<std::int64_t> value = ir::evaluate(node.op, a.type, a.bits, b.bits))
      return out.constant(node.type, *value, node.lanes);
  if (node.op == Op::Convert) return detail::fold_convert(out, node);
  if (a.op == Op::Constant && detail::commutes(node.op))
    return out.apply(node.op, node.in[1], node.in[0], none, node.flags);
  return detail::fold_integer(out, node);
}

} // namespace rill::passes
