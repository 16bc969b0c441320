#pragma once

// Subscripts and control flow for the transforms. Their radices, groups and arrays are sized at run time, so
// they stand on the untyped half of the DSL.

#include <rill/core/rounding.hpp>
#include <rill/dsl/leaves.hpp>

#include <algorithm>
#include <cstdint>

namespace rill::fourier {

using ir::Op;
using ir::Ref;

/// An `int` of a kernel, with its bounds. What the bounds decide is decided while tracing, and no host number
/// is a literal that could become an argument.
struct Index {
  Index(std::int64_t value = 0) : low(value), high(value) {}
  Index(Ref value, std::int64_t least, std::int64_t most) : low(least), high(most), node(value) {}

  [[nodiscard]] bool is_known() const { return low == high; }
  [[nodiscard]] bool is(std::int64_t value) const { return low == value && high == value; }
  [[nodiscard]] Ref ref() const { return is_known() ? dsl::emit::constant(core::Type::I32, low) : node; }

  std::int64_t low;
  std::int64_t high;
  Ref node{};
};

inline Index combine(Op op, const Index& a, const Index& b, std::int64_t low, std::int64_t high) {
  if (low == high) return low;
  return {ir::Builder::current().apply(op, a.ref(), b.ref(), {}, ir::flag::exact), low, high};
}

inline Index operator+(const Index& a, const Index& b) {
  return a.is(0) ? b : b.is(0) ? a : combine(Op::Add, a, b, a.low + b.low, a.high + b.high);
}
inline Index operator-(const Index& a, const Index& b) {
  return b.is(0) ? a : combine(Op::Sub, a, b, a.low - b.high, a.high - b.low);
}
inline Index lesser(const Index& a, const Index& b) {
  if (a.high <= b.low) return a;
  return b.high <= a.low ? b : combine(Op::Min, a, b, std::min(a.low, b.low), std::min(a.high, b.high));
}

inline Ref natural(const Index& a) { return ir::Builder::current().convert(core::Type::U32, a.ref()); }

// These three take no negative operand.
inline Index operator*(const Index& a, const Index& b) {
  return b.is(1) ? a : combine(Op::Mul, a, b, a.low * b.low, a.high * b.high);
}
inline Index operator/(const Index& a, const Index& b) {
  if (b.is(1)) return a;
  if (a.low / b.high == a.high / b.low) return a.low / b.high;
  ir::Builder& builder = ir::Builder::current();
  const Ref quotient = builder.apply(Op::Div, natural(a), natural(b), {}, ir::flag::unchecked);
  return {builder.convert(core::Type::I32, quotient), a.low / b.high, a.high / b.low};
}
inline Index operator%(const Index& a, const Index& b) {
  if (a.high < b.low) return a;
  return b.is(1) ? 0 : combine(Op::Sub, a, a / b * b, 0, b.high - 1);
}

/// A `bool` of a kernel.
struct Condition {
  /// Its value, unless it has a node.
  bool holds = true;
  Ref node{};

  [[nodiscard]] bool is_known() const { return node.id == ir::none; }
};

inline Condition operator<(const Index& a, const Index& b) {
  if (a.high < b.low || a.low >= b.high) return {a.high < b.low};
  return {.node = dsl::emit::apply(Op::Less, a.ref(), b.ref())};
}
/// 0 <= a < limit. Unlike Op::InRange, it does not tempt the optimiser into a program for each limit.
inline Condition is_within(const Index& a, const Index& limit) {
  if (a.low >= 0) return a < limit;
  return {.node = dsl::emit::apply(Op::Less, natural(a), natural(limit))};
}
inline Condition operator&(const Condition& a, const Condition& b) {
  if (a.is_known()) return a.holds ? b : a;
  if (b.is_known()) return b.holds ? a : b;
  return {.node = dsl::emit::apply(Op::And, a.node, b.node)};
}

template <class Body>
void when(const Condition& condition, const Body& body) {
  if (!condition.is_known()) ir::Builder::current().begin_if(condition.node);
  if (condition.holds) body();
  if (!condition.is_known()) ir::Builder::current().end();
}

/// A device loop.
template <class Body>
void repeat(std::int64_t count, const Body& body) {
  if (count == 1) body(Index(0));
  if (count <= 1) return;
  ir::Builder& builder = ir::Builder::current();
  body(Index(builder.begin_range(Index(0).ref(), Index(count).ref()), 0, count - 1));
  builder.end_loop();
}

inline void barrier() { ir::Builder::current().synchronise(Op::Barrier); }

using core::divide_up;

} // namespace rill::fourier
