#pragma once

#include <rill/dsl/expression.hpp>

#include <cstddef>
#include <type_traits>

namespace rill::dsl {

// Rules give the scalar type to which a function's operands convert.

/// The operands' common type, however narrow.
struct Unpromoted {
  template <class... X>
  using Type =
      std::conditional_t<std::is_same_v<CommonItem<X...>, half>, float,
                         std::conditional_t<std::is_same_v<CommonItem<X...>, bool>, int, CommonItem<X...>>>;
};

/// C++'s usual arithmetic conversions.
struct Promoted {
  template <class... X>
  using Type = decltype(+CommonItem<X...>{});
};

/// `float` unless an operand is a `double` value.
struct Real {
  template <class... X>
  using Type = std::conditional_t<std::is_same_v<CommonItem<X...>, double>, double, float>;
};

template <class Rule>
struct IntegersOnly {
  template <class... X>
  struct Checked {
    static_assert(std::is_integral_v<CommonItem<X...>>,
                  "rill: this operation needs integers; use fmod for a remainder of floats, or cast<int>(v)");
    using Type = typename Rule::template Type<X...>;
  };
  template <class... X>
  using Type = typename Checked<X...>::Type;
};
using Integer = IntegersOnly<Promoted>;

/// The operands' shape, with components of type S.
template <class S, class... X>
struct Lanes {
  static_assert(!(is_complex<TypeOf<X>> || ...),
                "rill: this is not defined for complex numbers; apply it to .real(), .imag() or abs(z)");
  using Type = typename Widest<S, X...>::Type;
  static constexpr std::size_t count = types::leaf_count<Type>;
};

namespace emit {

/// Applies `F::each` to the components of values of one length.
template <class F, class First, class... Rest>
auto each(const Value<First>& first, const Value<Rest>&... rest) {
  if constexpr (is_scalar<First>) {
    return F::each(first, rest...);
  } else {
    using Result = TypeOf<decltype(F::each(Value<Item<First>>(), Value<Item<Rest>>()...))>;
    Value<WithItem<First, Result>> result{Unset{}};
    for (std::size_t i = 0; i < types::leaf_count<First>; ++i)
      result.rill_leaves[i] = F::each(emit::wrap<Item<First>>(first.rill_leaves[i]),
                                      emit::wrap<Item<Rest>>(rest.rill_leaves[i])...)
                                  .rill_leaves[0];
    return result;
  }
}

} // namespace emit

/// A function of scalars, `Self::each`, that vectors take component by component.
template <class Self, class Rule>
struct Pointwise : Function {
  template <class... X>
  static auto lower(const X&... x) {
    using Shape = typename Lanes<typename Rule::template Type<X...>, X...>::Type;
    return emit::each<Self>(emit::convert<Shape>(x)...);
  }
};

/// The same, where the second operand is a count that does not take part in the conversions.
template <class Self, class Rule>
struct Counted : Function {
  template <class A, class B>
  static auto lower(const A& a, const B& count) {
    using Shape = typename Lanes<typename Rule::template Type<A>, A, B>::Type;
    return emit::each<Self>(emit::convert<Shape>(a), emit::convert<WithItem<Shape, Integer::Type<B>>>(count));
  }
};

/// One operation of the IR.
template <ir::Op Op, class Rule>
struct Primitive : Pointwise<Primitive<Op, Rule>, Rule> {
  template <class Result>
  static constexpr bool keeps_width = is_vector<Result> || (Op >= ir::Op::Min && Op <= ir::Op::Xor);

  template <class S, class... Rest>
  static auto each(const Value<S>& first, const Rest&... rest) {
    return emit::wrap<std::conditional_t<ir::is_comparison(Op), bool, S>>(
        emit::apply(Op, first.rill_leaves[0], rest.rill_leaves[0]...));
  }
};

/// One of the IR's built-in functions.
template <ir::Builtin Name, class Rule = Real>
struct Call : Pointwise<Call<Name, Rule>, Rule> {
  template <class S, class... Rest>
  static auto each(const Value<S>& first, const Rest&... rest) {
    return emit::wrap<std::conditional_t<Name == ir::Builtin::ilogb, int, S>>(
        ir::Builder::current().call(Name, first.rill_leaves[0], rest.rill_leaves[0]...));
  }
};

/// `ForComplex` if any operand is complex, else `ForReal`.
template <class ForReal, class ForComplex>
struct OrComplex : ForReal {
  template <class... X>
  static auto lower(const X&... x) {
    return std::conditional_t<(is_complex<TypeOf<X>> || ...), ForComplex, ForReal>::lower(x...);
  }
};

} // namespace rill::dsl
