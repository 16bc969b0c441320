#pragma once

#include <rill/dsl/operators.hpp>
#include <rill/dsl/place.hpp>

#include <type_traits>

namespace rill::dsl {

/// The left side of a compound assignment. An atomic element has operators of its own.
template <class X>
concept target = operand<X> && !requires { std::remove_cvref_t<X>::rill_is_atomic; };

namespace emit {

/// Stores the result of `target op x`. An integer that was only promoted goes back without a cast.
template <class X, class Target, class Result>
Effect<TypeOf<Target>> update(Target&& target, const Result& result) {
  using T = TypeOf<Target>;
  const auto converted = [&] {
    if constexpr (std::is_integral_v<ItemOf<Result>> && !std::is_same_v<Item<T>, bool> &&
                  same_shape<TypeOf<Result>, T> && !narrows<std::remove_cvref_t<X>, T>())
      return emit::convert<T>(result);
    else
      return emit::accept<T>(result);
  };
  const Value<T> value = converted();
  static_cast<Target&&>(target) = value;
  return value;
}

} // namespace emit
} // namespace rill::dsl

namespace rill {

// `Checked` is the type whose narrowing would be refused; a shift's count has no bearing on that.
#define RILL_DSL_COMPOUND(op, Checked)                                                                       \
  template <dsl::target Target, dsl::operand X>                                                              \
  auto operator op##=(Target&& target, X&& x) {                                                              \
    return dsl::emit::update<Checked>(static_cast<Target&&>(target), target op static_cast<X&&>(x));         \
  }                                                                                                          \
  template <dsl::target Target, dsl::host X>                                                                 \
  auto operator op##=(Target&& target, X x) {                                                                \
    return dsl::emit::update<int>(static_cast<Target&&>(target), target op x);                               \
  }
RILL_DSL_COMPOUND(+, X)
RILL_DSL_COMPOUND(-, X)
RILL_DSL_COMPOUND(*, X)
RILL_DSL_COMPOUND(/, X)
RILL_DSL_COMPOUND(%, X)
RILL_DSL_COMPOUND(&, X)
RILL_DSL_COMPOUND(|, X)
RILL_DSL_COMPOUND(^, X)
RILL_DSL_COMPOUND(<<, int)
RILL_DSL_COMPOUND(>>, int)
#undef RILL_DSL_COMPOUND

#define RILL_DSL_STEP(op)                                                                                    \
  template <dsl::target Target>                                                                              \
  auto operator op##op(Target&& target) {                                                                    \
    return static_cast<Target&&>(target) op## = 1;                                                           \
  }                                                                                                          \
  template <dsl::target Target>                                                                              \
  dsl::Effect<dsl::TypeOf<Target>> operator op##op(Target&& target, int) {                                   \
    const Value<dsl::TypeOf<Target>> old = target;                                                           \
    static_cast<Target&&>(target) op## = 1;                                                                  \
    return old;                                                                                              \
  }
RILL_DSL_STEP(+)
RILL_DSL_STEP(-)
#undef RILL_DSL_STEP

/// Exchanges two variables or elements: `swap(row[i], row[j])`.
template <dsl::operand A, dsl::operand B>
void swap(A&& a, B&& b) {
  const Value<dsl::TypeOf<A>> first = a;
  static_cast<A&&>(a) = b;
  static_cast<B&&>(b) = first;
}

} // namespace rill
