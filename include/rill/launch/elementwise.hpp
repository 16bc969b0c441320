#pragma once

// Arithmetic, comparisons and common functions of whole streams. Each is a `map`.

#include <rill/launch/map.hpp>

#include <iosfwd>
#include <type_traits>

namespace rill {

namespace launch {

/// Streams, Scalars and host numbers, but not host numbers alone.
template <class... X>
concept liftable = (mappable<X> || ...) && ((mappable<X> || dsl::numeric_host<X>)&&...);

/// A stream must be among them, since `if (scalar < 1)` is a question for the host.
template <class... X>
concept stream_operands = liftable<X...> && (any_stream<X> || ...);

template <class X>
concept integer_scalar = is_scalar<X> && std::is_integral_v<ElementOf<X>>;

/// A host `double` counts as `float` in a kernel, but `sum(counts) / 1e9` should keep its digits.
template <class Host, class... X>
inline constexpr bool keeps_double =
    std::is_same_v<Host, double> && !(any_stream<X> || ...) && (integer_scalar<X> || ...);

/// A Scalar that nothing reads stands in for a host number, which keeps the conversions of host numbers.
template <bool KeepsDouble, class X>
decltype(auto) input_for(const X& operand) {
  if constexpr (mappable<X>)
    return operand;
  else if constexpr (KeepsDouble)
    return Scalar<double>(operand);
  else
    return Scalar<int>();
}

template <bool KeepsDouble, class X, class Element>
const auto& operand_for(const X& operand, const Element& element) {
  if constexpr (mappable<X> || KeepsDouble)
    return element;
  else
    return operand;
}

/// Like `map`, but host numbers may be among the operands.
template <class F, class... X>
auto lifted(F function, const X&... operands) {
  return rill::map(
      [&](const auto&... elements) {
        return function(launch::operand_for<keeps_double<X, X...>>(operands, elements)...);
      },
      launch::input_for<keeps_double<X, X...>>(operands)...);
}

/// `target = Op(target, operand)`. A buffer or view changes in place.
template <class Op, class Target, class Operand>
void update(Target& target, const Operand& operand) {
  using T = ElementOf<Target>;
  const auto assigned = [](const Value<T>& old, const auto& x) {
    Var<T> element = old;
    Op::assign(element, x);
    return element.rill_value();
  };
  const auto result = [&](const auto& old) {
    if constexpr (mappable<Operand>)
      return rill::map(assigned, old, operand);
    else
      return rill::map([&](const Value<T>& element) { return assigned(element, operand); }, old);
  };
  if constexpr (buffer_like<Target>)
    rill::copy(result(Lazy<T, Target::rank>(launch::source_of(target))), target);
  else
    target = result(target);
}

} // namespace launch

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RILL_STREAM_OPERATOR(Name, op)                                                                       \
  namespace launch {                                                                                         \
  struct Name {                                                                                              \
    auto operator()(const auto& a, const auto& b) const { return a op b; }                                   \
    static void assign(auto& a, const auto& b) { a op## = b; }                                               \
  };                                                                                                         \
  }                                                                                                          \
  template <class A, class B>                                                                                \
    requires launch::liftable<A, B>                                                                          \
  [[nodiscard]] auto operator op(const A& a, const B& b) {                                                   \
    return launch::lifted(launch::Name{}, a, b);                                                             \
  }                                                                                                          \
  template <launch::mappable A, class B>                                                                     \
    requires launch::liftable<A, B>                                                                          \
  A&& operator op##=(A&& a, const B& b) {                                                                    \
    launch::update<launch::Name>(a, b);                                                                      \
    return static_cast<A&&>(a);                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
RILL_STREAM_OPERATOR(Plus, +)
RILL_STREAM_OPERATOR(Minus, -)
RILL_STREAM_OPERATOR(Times, *)
RILL_STREAM_OPERATOR(Over, /)
RILL_STREAM_OPERATOR(Modulo, %)
RILL_STREAM_OPERATOR(BitAnd, &)
RILL_STREAM_OPERATOR(BitOr, |)
RILL_STREAM_OPERATOR(BitXor, ^)
RILL_STREAM_OPERATOR(ShiftLeft, <<)
RILL_STREAM_OPERATOR(ShiftRight, >>)
#undef RILL_STREAM_OPERATOR

template <launch::mappable S>
[[nodiscard]] auto operator-(const S& input) {
  return rill::map([](const Value<ElementOf<S>>& x) { return -x; }, input);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define RILL_STREAM_TEST(op)                                                                                 \
  template <class A, class B>                                                                                \
    requires launch::stream_operands<A, B>                                                                   \
  [[nodiscard]] auto operator op(const A& a, const B& b) {                                                   \
    return launch::lifted([](const auto& x, const auto& y) { return x op y; }, a, b);                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
RILL_STREAM_TEST(==)
RILL_STREAM_TEST(!=)
RILL_STREAM_TEST(<)
RILL_STREAM_TEST(<=)
RILL_STREAM_TEST(>)
RILL_STREAM_TEST(>=)
RILL_STREAM_TEST(&&)
RILL_STREAM_TEST(||)
#undef RILL_STREAM_TEST

template <any_stream S>
[[nodiscard]] auto operator!(const S& stream) {
  return rill::map([](const auto& x) { return !x; }, stream);
}

#define RILL_STREAM_FUNCTION(name)                                                                           \
  template <class... X>                                                                                      \
    requires launch::liftable<X...>                                                                          \
  [[nodiscard]] auto name(const X&... operands) {                                                            \
    return launch::lifted([](const auto&... x) { return rill::name(x...); }, operands...);                   \
  }
RILL_STREAM_FUNCTION(min)
RILL_STREAM_FUNCTION(max)
RILL_STREAM_FUNCTION(clamp)
RILL_STREAM_FUNCTION(select)
RILL_STREAM_FUNCTION(mix)
RILL_STREAM_FUNCTION(abs)
RILL_STREAM_FUNCTION(sign)
RILL_STREAM_FUNCTION(sqrt)
RILL_STREAM_FUNCTION(floor)
RILL_STREAM_FUNCTION(ceil)
RILL_STREAM_FUNCTION(round)
RILL_STREAM_FUNCTION(pow)
RILL_STREAM_FUNCTION(exp)
RILL_STREAM_FUNCTION(exp2)
RILL_STREAM_FUNCTION(log)
RILL_STREAM_FUNCTION(log2)
RILL_STREAM_FUNCTION(log10)
RILL_STREAM_FUNCTION(sin)
RILL_STREAM_FUNCTION(cos)
RILL_STREAM_FUNCTION(tan)
RILL_STREAM_FUNCTION(tanh)
RILL_STREAM_FUNCTION(atan2)
RILL_STREAM_FUNCTION(hypot)
RILL_STREAM_FUNCTION(isnan)
RILL_STREAM_FUNCTION(isfinite)
RILL_STREAM_FUNCTION(dot)
RILL_STREAM_FUNCTION(cross)
RILL_STREAM_FUNCTION(length)
RILL_STREAM_FUNCTION(distance)
RILL_STREAM_FUNCTION(normalize)
RILL_STREAM_FUNCTION(real)
RILL_STREAM_FUNCTION(imag)
RILL_STREAM_FUNCTION(conj)
RILL_STREAM_FUNCTION(norm)
RILL_STREAM_FUNCTION(arg)
RILL_STREAM_FUNCTION(polar)
#undef RILL_STREAM_FUNCTION

// For operands of one type, std::min and std::max would beat the forms above.
template <launch::mappable S>
[[nodiscard]] auto min(const S& a, const S& b) {
  return rill::map(Min{}, a, b);
}
template <launch::mappable S>
[[nodiscard]] auto max(const S& a, const S& b) {
  return rill::map(Max{}, a, b);
}

template <class T, launch::mappable S>
[[nodiscard]] auto cast(const S& input) {
  return rill::map([](const auto& x) { return rill::cast<T>(x); }, input);
}
template <class T, launch::mappable S>
[[nodiscard]] auto saturate(const S& input) {
  return rill::map([](const auto& x) { return rill::saturate<T>(x); }, input);
}

/// Waits for the value, and prints it.
template <class Char, class Traits, dsl::numeric_host T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const Scalar<T>& scalar) {
  return out << scalar.get();
}

} // namespace rill
