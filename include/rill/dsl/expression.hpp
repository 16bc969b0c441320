#pragma once

#include <rill/dsl/value.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace rill::dsl {

/// The base of what an expression computes. A function adds `static Value<T> lower(operands...)`, whose
/// operands are Values and host numbers, and overrides the traits that apply to it.
struct Function {
  /// Takes a product as its Factors.
  static constexpr bool fuses = false;
  static constexpr bool is_product = false;
  /// May skip every operand but the first.
  static constexpr bool skips = false;
  /// The result may be stored without a cast in any integer as wide as the operands.
  template <class Result>
  static constexpr bool keeps_width = false;
};

/// A product that is not yet computed.
template <class T, class A, class B>
struct Factors {
  using RillType = T;
  Value<T> (*multiply)(const A&, const B&);
  A left;
  B right;

  [[nodiscard]] Value<T> rill_value() const { return multiply(left, right); }
};

template <class X>
concept factors = requires { &X::multiply; };

template <class X>
concept expression = requires { typename X::RillFunction; };

namespace emit {

/// An operand as a function sees it.
template <bool Fuses, class Held>
auto lowered(const Held& held) {
  if constexpr (!operand<Held>) {
    return held;
  } else if constexpr (Fuses && requires { requires Held::RillFunction::is_product; }) {
    using A = decltype(emit::lowered<false>(boost::hana::at_c<0>(held.rill_operands)));
    using B = decltype(emit::lowered<false>(boost::hana::at_c<1>(held.rill_operands)));
    return Factors<TypeOf<Held>, A, B>{&Held::RillFunction::template lower<A, B>,
                                       emit::lowered<false>(boost::hana::at_c<0>(held.rill_operands)),
                                       emit::lowered<false>(boost::hana::at_c<1>(held.rill_operands))};
  } else {
    return held.rill_value();
  }
}

} // namespace emit

template <class F>
struct Lowering {
  template <class... Held>
  auto operator()(const Held&... held) const {
    return F::lower(emit::lowered<F::fuses>(held)...);
  }
};

/// The part of an expression that depends on its type alone, so that swizzles exist once for each type.
template <class T>
class Pending : public Members<T, Pending<T>> {
public:
  using Lower = Value<T> (*)(const Pending&);

  explicit Pending(Lower lower) : rill_lower_(lower) {}
  Pending(const Pending&) = default;
  ~Pending() = default;

  const Pending& operator=(const Pending& /*other*/) const {
    emit::allow_write<Mode::Value, T>();
    return *this;
  }
  template <class X>
  const Pending& operator=(const X& /*other*/) const {
    emit::allow_write<Mode::Value, X>();
    return *this;
  }

  /// Emits the expression anew each time: an earlier result may stand in a block that has ended.
  [[nodiscard]] Value<T> rill_value() const { return rill_lower_(*this); }
  [[nodiscard]] Value<T> rill_parts() const { return rill_lower_(*this); }

private:
  Lower rill_lower_;
};

template <class F, class... Held>
using ResultOf = typename decltype(Lowering<F>{}(std::declval<const Held&>()...))::RillType;

template <class First = void, class... Rest>
inline constexpr bool has_later_effect = (has_effect<Rest> || ...);

/// An expression template: F applied to operands that are held by value.
template <class F, class... Held>
class Expression : public Pending<ResultOf<F, Held...>> {
  using RillBase = Pending<ResultOf<F, Held...>>;
  static_assert(!F::skips || !has_later_effect<Held...>,
                "rill: an effect such as fetch_add or ++ would happen even where &&, || or select skips it; "
                "move it into an if_");

public:
  using RillFunction = F;
  static constexpr bool rill_effect = (has_effect<Held> || ...);
  static constexpr std::size_t rill_width = [] {
    std::size_t widest = F::template keeps_width<typename RillBase::RillType> ? 0 : 8;
    ((widest = emit::width<Held>() > widest ? emit::width<Held>() : widest), ...);
    return widest;
  }();

  explicit Expression(const Held&... held) : RillBase(&rill_lower), rill_operands(held...) {}
  using RillBase::operator=;

  boost::hana::basic_tuple<Held...> rill_operands;

private:
  static Value<typename RillBase::RillType> rill_lower(const RillBase& self) {
    return boost::hana::unpack(static_cast<const Expression&>(self).rill_operands, Lowering<F>{});
  }
};

/// How an expression keeps an operand. A temporary expression joins the tree; anything with a name is read
/// on the spot, so no type grows past one statement and later assignments do not reach back.
template <class X>
struct Hold {
  using Type = X;
};
template <operand X>
struct Hold<X> {
  using Plain = std::remove_reference_t<X>;
  using Type =
      std::conditional_t<expression<Plain> && !std::is_lvalue_reference_v<X>, std::remove_const_t<Plain>,
                         std::conditional_t<has_effect<X>, Effect<TypeOf<X>>, Value<TypeOf<X>>>>;
};

template <class F, class... X>
using Express = Expression<F, typename Hold<X>::Type...>;

} // namespace rill::dsl

// These declare a function once for each mix of kernel values (K) and host numbers (H). Host numbers go by
// value, so that a lambda can use a local constexpr without capturing it.
#define RILL_DSL_K dsl::numeric_operand auto&&
#define RILL_DSL_H dsl::numeric_host auto
#define RILL_DSL_ANY_K dsl::operand auto&&
#define RILL_DSL_ANY_H dsl::host auto

// clang-format off
#define RILL_DSL_FORM1(name, F, A)                                                                           \
  [[nodiscard]] auto name(A a) { return dsl::Express<F, decltype(a)>(a); }
#define RILL_DSL_FORM2(name, F, A, B)                                                                        \
  [[nodiscard]] auto name(A a, B b) { return dsl::Express<F, decltype(a), decltype(b)>(a, b); }
#define RILL_DSL_FORM3(name, F, A, B, C)                                                                     \
  [[nodiscard]] auto name(A a, B b, C c) {                                                                   \
    return dsl::Express<F, decltype(a), decltype(b), decltype(c)>(a, b, c);                                  \
  }

#define RILL_DSL_UNARY(name, F) RILL_DSL_FORM1(name, F, RILL_DSL_K)
#define RILL_DSL_BINARY(name, F)                                                                             \
  RILL_DSL_FORM2(name, F, RILL_DSL_K, RILL_DSL_K)                                                            \
  RILL_DSL_FORM2(name, F, RILL_DSL_K, RILL_DSL_H)                                                            \
  RILL_DSL_FORM2(name, F, RILL_DSL_H, RILL_DSL_K)
#define RILL_DSL_TERNARY_OF(name, F, K, H)                                                                   \
  RILL_DSL_FORM3(name, F, K, K, K) RILL_DSL_FORM3(name, F, K, K, H) RILL_DSL_FORM3(name, F, K, H, K)         \
  RILL_DSL_FORM3(name, F, K, H, H) RILL_DSL_FORM3(name, F, H, K, K) RILL_DSL_FORM3(name, F, H, K, H)         \
  RILL_DSL_FORM3(name, F, H, H, K)
#define RILL_DSL_TERNARY(name, F) RILL_DSL_TERNARY_OF(name, F, RILL_DSL_K, RILL_DSL_H)
// clang-format on
