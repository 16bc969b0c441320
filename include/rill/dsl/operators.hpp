#pragma once

#include <rill/dsl/pointwise.hpp>

#include <type_traits>

namespace rill::dsl {

/// Defined in complex.hpp.
template <ir::Op Op>
struct ComplexOperation;

template <ir::Op Op>
using Arithmetic = OrComplex<Primitive<Op, Promoted>, ComplexOperation<Op>>;

struct Multiply : Arithmetic<ir::Op::Mul> {
  static constexpr bool is_product = true;
};

/// Addition and subtraction, which fuse a product of their own precision into one fma.
template <ir::Op Op>
struct Additive : Arithmetic<Op> {
  static constexpr bool fuses = true;

  template <class X, class S>
  static constexpr bool is_fused = factors<X> && std::is_floating_point_v<S> && std::is_same_v<ItemOf<X>, S>;

  template <class A, class B>
  static auto lower(const A& a, const B& b) {
    using Fma = OrComplex<Primitive<ir::Op::Fma, Real>, ComplexOperation<ir::Op::Fma>>;
    using S = Promoted::Type<A, B>;
    if constexpr (is_fused<A, S>)
      return Fma::lower(a.left, a.right, with_sign<S>(b));
    else if constexpr (is_fused<B, S>)
      return Fma::lower(with_sign<S>(b.left), b.right, a);
    else
      return Arithmetic<Op>::lower(a, b);
  }

  template <class S, class X>
  static Value<WithItem<TypeOf<X>, S>> with_sign(const X& x) {
    const Value<WithItem<TypeOf<X>, S>> value = emit::convert<WithItem<TypeOf<X>, S>>(x);
    if constexpr (Op == ir::Op::Sub)
      return Arithmetic<ir::Op::Neg>::lower(value);
    else
      return value;
  }
};

struct Promote : Function {
  template <class Result>
  static constexpr bool keeps_width = true;

  template <class X>
  static auto lower(const X& x) {
    return emit::convert<WithItem<TypeOf<X>, Promoted::Type<X>>>(x);
  }
};

/// Keeps `bool` operands as they are, where C++ would promote them to no purpose.
struct Bits {
  template <class... X>
  using Type = std::conditional_t<std::is_same_v<CommonItem<X...>, bool>, bool, Integer::Type<X...>>;
};

template <ir::Op Op>
struct Shift : Counted<Shift<Op>, Integer> {
  template <class Result>
  static constexpr bool keeps_width = is_vector<Result> || Op == ir::Op::Shr;

  template <class S, class Count>
  static Value<S> each(const Value<S>& x, const Value<Count>& count) {
    return Primitive<Op, Integer>::each(x, emit::convert<S>(count));
  }
};

template <class F>
struct Swapped : F {
  template <class A, class B>
  static auto lower(const A& a, const B& b) {
    return F::lower(b, a);
  }
};

struct Truth {
  template <class... X>
  using Type = bool;
};

/// `&&` if the result is false where the right side is skipped, `||` if it is true.
template <bool Skipped>
struct Logical : Pointwise<Logical<Skipped>, Truth> {
  static constexpr bool skips = true;

  static Value<bool> each(const Value<bool>& a, const Value<bool>& b) {
    const Ref known = emit::constant(core::Type::Bool, Skipped ? 1 : 0);
    const Ref right = b.rill_leaves[0];
    return emit::wrap<bool>(
        emit::apply(ir::Op::Select, a.rill_leaves[0], Skipped ? known : right, Skipped ? right : known));
  }
};

struct Select : Function {
  static constexpr bool skips = true;
  template <class Result>
  static constexpr bool keeps_width = true;

  template <class Condition, class A, class B>
  static auto lower(const Condition& condition, const A& a, const B& b) {
    using Test = ItemOf<Condition>;
    static_assert(std::is_same_v<Test, bool> ||
                      (std::is_integral_v<Test> && !std::is_same_v<ItemOf<B>, bool>),
                  "rill: select takes its condition first; write select(condition, if_true, if_false)");
    if constexpr (is_number<TypeOf<A>> && is_number<TypeOf<B>>) {
      return choose<typename Widest<CommonItem<A, B>, Condition, A, B>::Type>(condition, a, b);
    } else {
      static_assert(
          std::is_same_v<TypeOf<A>, TypeOf<B>> && is_scalar<TypeOf<Condition>>,
          "rill: select needs two values of one type and a single condition; select field by field");
      return choose<TypeOf<A>>(condition, a, b);
    }
  }

  template <class T, class Condition, class A, class B>
  static Value<T> choose(const Condition& condition, const A& a, const B& b) {
    const Value<WithItem<TypeOf<Condition>, bool>> test =
        emit::convert<WithItem<TypeOf<Condition>, bool>>(condition);
    const Value<T> chosen = emit::convert<T>(a);
    const Value<T> other = emit::convert<T>(b);
    Value<T> result{Unset{}};
    for (std::size_t i = 0; i < types::leaf_count<T>; ++i)
      result.rill_leaves[i] =
          emit::apply(ir::Op::Select, test.rill_leaves[is_scalar<TypeOf<Condition>> ? 0 : i],
                      chosen.rill_leaves[i], other.rill_leaves[i]);
    return result;
  }
};

using Remainder = Primitive<ir::Op::Rem, Integer>;
using Complement = Primitive<ir::Op::Not, Integer>;
using Negation = Primitive<ir::Op::Not, Truth>;
template <ir::Op Op>
using Bitwise = Primitive<Op, Bits>;
template <ir::Op Op>
using Order = Primitive<Op, Promoted>;

} // namespace rill::dsl

namespace rill {

RILL_DSL_UNARY(operator+, dsl::Promote)
RILL_DSL_UNARY(operator-, dsl::Arithmetic<ir::Op::Neg>)
RILL_DSL_UNARY(operator~, dsl::Complement)
RILL_DSL_UNARY(operator!, dsl::Negation)
RILL_DSL_BINARY(operator+, dsl::Additive<ir::Op::Add>)
RILL_DSL_BINARY(operator-, dsl::Additive<ir::Op::Sub>)
RILL_DSL_BINARY(operator*, dsl::Multiply)
RILL_DSL_BINARY(operator/, dsl::Arithmetic<ir::Op::Div>)
RILL_DSL_BINARY(operator%, dsl::Remainder)
RILL_DSL_BINARY(operator&, dsl::Bitwise<ir::Op::And>)
RILL_DSL_BINARY(operator|, dsl::Bitwise<ir::Op::Or>)
RILL_DSL_BINARY(operator^, dsl::Bitwise<ir::Op::Xor>)
RILL_DSL_BINARY(operator<<, dsl::Shift<ir::Op::Shl>)
RILL_DSL_BINARY(operator>>, dsl::Shift<ir::Op::Shr>)
RILL_DSL_BINARY(operator==, dsl::Arithmetic<ir::Op::Equal>)
RILL_DSL_BINARY(operator!=, dsl::Arithmetic<ir::Op::NotEqual>)
RILL_DSL_BINARY(operator<, dsl::Order<ir::Op::Less>)
RILL_DSL_BINARY(operator<=, dsl::Order<ir::Op::LessEqual>)
RILL_DSL_BINARY(operator>, dsl::Swapped<dsl::Order<ir::Op::Less>>)
RILL_DSL_BINARY(operator>=, dsl::Swapped<dsl::Order<ir::Op::LessEqual>>)
RILL_DSL_BINARY(operator&&, dsl::Logical<false>)
RILL_DSL_BINARY(operator||, dsl::Logical<true>)

/// `select(condition, if_true, if_false)`, for values of any type. A vector condition picks components.
RILL_DSL_TERNARY_OF(select, dsl::Select, RILL_DSL_ANY_K, RILL_DSL_ANY_H)

} // namespace rill
