#pragma once

// `map`, and the arithmetic on streams and Scalars that is built on it.

#include <rill/dsl/language.hpp>
#include <rill/dsl/routine.hpp>
#include <rill/launch/lazy.hpp>
#include <rill/launch/scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <type_traits>

namespace rill {

namespace launch {

/// A stream or a Scalar.
template <class S>
concept mappable = any_stream<S> || is_scalar<std::remove_cvref_t<S>>;

/// Operands of an operator on the host that runs on the device.
template <class A, class B>
concept device_operands =
    (mappable<A> && (mappable<B> || dsl::numeric_host<B>)) || (dsl::numeric_host<A> && mappable<B>);

/// What a stream or Scalar holds now, whatever is written later.
template <mappable S>
Source::Pointer kept_source(const S& input) {
  if constexpr (buffer_like<S>)
    return Source::memory(input.elements().snapshot(), types::description<ElementOf<S>>);
  else
    return input.source();
}

template <class T, std::size_t N>
using Mapped = std::conditional_t<N == 0, Scalar<T>, Lazy<T, N>>;

} // namespace launch

/// A lazy stream of `function(elements...)`. A Scalar among the inputs meets every element, and Scalars alone
/// give a Scalar. The function is traced now, so it keeps the values that its captures have now.
template <class F, launch::mappable... S>
  requires(sizeof...(S) > 0)
[[nodiscard]] auto map(F&& function, const S&... inputs) {
  constexpr std::size_t rank = std::max({S::rank...});
  static_assert(((S::rank == 0 || S::rank == rank) && ...),
                "rill: these streams differ in rank; make them agree with reshaped() and resized()");
  static_assert(
      std::is_invocable_v<F&, const Value<ElementOf<S>>&...>,
      "rill: map calls its function with one kernel value for each stream; declare each parameter as "
      "auto or Value<T>");
  static_assert(
      !std::is_void_v<std::invoke_result_t<F&, const Value<ElementOf<S>>&...>>,
      "rill: map's function must return the new element; use kernel(...) for one that only has effects");
  using T = dsl::Returned<F, ElementOf<S>...>;
  return launch::Mapped<T, rank>(launch::Fusion::map(dsl::Routine::of<T, ElementOf<S>...>(function),
                                                     types::description<T>,
                                                     {launch::kept_source(inputs)...}));
}

namespace launch {

/// A host `double` counts as `float` in a kernel, but `sum(counts) / 1e9` should keep its digits.
template <class S, class Host>
inline constexpr bool keeps_double =
    is_scalar<S> && std::is_integral_v<ElementOf<S>> && std::is_same_v<Host, double>;

/// `Op` of two operands, of which one may be a host number.
template <class Op, class A, class B>
auto combined(const A& a, const B& b) {
  if constexpr (mappable<A> && mappable<B>) {
    return rill::map(Op{}, a, b);
  } else if constexpr (mappable<A>) {
    if constexpr (keeps_double<A, B>)
      return rill::map(Op{}, a, Scalar<double>(b));
    else
      return rill::map([&](const Value<ElementOf<A>>& x) { return Op{}(x, b); }, a);
  } else if constexpr (keeps_double<B, A>) {
    return rill::map(Op{}, Scalar<double>(a), b);
  } else {
    return rill::map([&](const Value<ElementOf<B>>& x) { return Op{}(a, x); }, b);
  }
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
    requires launch::device_operands<A, B>                                                                   \
  [[nodiscard]] auto operator op(const A& a, const B& b) {                                                   \
    return launch::combined<launch::Name>(a, b);                                                             \
  }                                                                                                          \
  template <launch::mappable A, class B>                                                                     \
    requires launch::device_operands<A, B>                                                                   \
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
#undef RILL_STREAM_OPERATOR

template <launch::mappable S>
[[nodiscard]] auto operator-(const S& input) {
  return rill::map([](const Value<ElementOf<S>>& x) { return -x; }, input);
}

/// The functions that norms need. `map` applies any other.
template <launch::mappable S>
[[nodiscard]] auto sqrt(const S& input) {
  return rill::map([](const Value<ElementOf<S>>& x) { return rill::sqrt(x); }, input);
}
template <launch::mappable S>
[[nodiscard]] auto abs(const S& input) {
  return rill::map([](const Value<ElementOf<S>>& x) { return rill::abs(x); }, input);
}

} // namespace rill
