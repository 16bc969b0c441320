#pragma once

#include <rill/dsl/cast.hpp>

#include <limits>
#include <type_traits>

namespace rill::dsl {

using Magnitude = Primitive<ir::Op::Abs, Real>;

struct IsNan : Pointwise<IsNan, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x) {
    return x != x;
  }
};

struct IsInf : Pointwise<IsInf, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x) {
    return Magnitude::each(x) == std::numeric_limits<S>::infinity();
  }
};

struct IsFinite : Pointwise<IsFinite, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x) {
    return Magnitude::each(x) < std::numeric_limits<S>::infinity();
  }
};

struct IsNormal : Pointwise<IsNormal, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x) {
    return IsFinite::each(x) & (Magnitude::each(x) >= std::numeric_limits<S>::min());
  }
};

/// The unsigned integer of a scalar's size.
template <class S>
using BitsOf = std::conditional_t<
    sizeof(S) == 8, ulong,
    std::conditional_t<sizeof(S) == 4, uint, std::conditional_t<sizeof(S) == 2, ushort, uchar>>>;

struct SignBit : Pointwise<SignBit, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x) {
    return rill::bit_cast<std::make_signed_t<BitsOf<S>>>(x) < 0;
  }
};

struct IsLessGreater : Pointwise<IsLessGreater, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x, const Value<S>& y) {
    return (x < y) | (y < x);
  }
};

struct IsUnordered : Pointwise<IsUnordered, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x, const Value<S>& y) {
    return IsNan::each(x) | IsNan::each(y);
  }
};

struct IsOrdered : Pointwise<IsOrdered, Real> {
  template <class S>
  static Value<bool> each(const Value<S>& x, const Value<S>& y) {
    return !IsUnordered::each(x, y);
  }
};

struct BitSelect : Pointwise<BitSelect, Unpromoted> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& mask) {
    using Bits = BitsOf<S>;
    const Value<Bits> cleared = rill::bit_cast<Bits>(a);
    return rill::bit_cast<S>(
        Value<Bits>(cleared ^ ((cleared ^ rill::bit_cast<Bits>(b)) & rill::bit_cast<Bits>(mask))));
  }
};

template <ir::Op Op>
struct Quantifier : Function {
  template <class T>
  static Value<bool> lower(const Value<T>& x) {
    const Value<typename Lanes<bool, Value<T>>::Type> tests = emit::convert<WithItem<T, bool>>(x);
    Ref result = tests.rill_leaves[0];
    for (std::size_t i = 1; i < tests.rill_leaves.size(); ++i)
      result = emit::apply(Op, result, tests.rill_leaves[i]);
    return emit::wrap<bool>(result);
  }
};

} // namespace rill::dsl

namespace rill {

RILL_DSL_UNARY(isnan, dsl::IsNan)
RILL_DSL_UNARY(isinf, dsl::IsInf)
RILL_DSL_UNARY(isfinite, dsl::IsFinite)
RILL_DSL_UNARY(isnormal, dsl::IsNormal)
RILL_DSL_UNARY(signbit, dsl::SignBit)
RILL_DSL_BINARY(isequal, dsl::Order<ir::Op::Equal>)
RILL_DSL_BINARY(isnotequal, dsl::Order<ir::Op::NotEqual>)
RILL_DSL_BINARY(isless, dsl::Order<ir::Op::Less>)
RILL_DSL_BINARY(islessequal, dsl::Order<ir::Op::LessEqual>)
RILL_DSL_BINARY(isgreater, dsl::Swapped<dsl::Order<ir::Op::Less>>)
RILL_DSL_BINARY(isgreaterequal, dsl::Swapped<dsl::Order<ir::Op::LessEqual>>)
RILL_DSL_BINARY(islessgreater, dsl::IsLessGreater)
RILL_DSL_BINARY(isordered, dsl::IsOrdered)
RILL_DSL_BINARY(isunordered, dsl::IsUnordered)
/// The bits of `b` where `mask` has ones, else those of `a`: `bitselect(a, b, mask)`.
RILL_DSL_TERNARY(bitselect, dsl::BitSelect)
/// Whether any component is true or not zero, and whether all are.
RILL_DSL_UNARY(any, dsl::Quantifier<ir::Op::Or>)
RILL_DSL_UNARY(all, dsl::Quantifier<ir::Op::And>)

} // namespace rill
