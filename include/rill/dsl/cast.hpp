#pragma once

#include <rill/dsl/operators.hpp>

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

namespace rill::dsl {

/// The result of casting X to T. A scalar type names the components of a vector.
template <class T, class X>
struct CastTarget {
  using Type = std::conditional_t<is_scalar<T> && is_vector<TypeOf<X>>, WithItem<TypeOf<X>, T>, T>;
  static_assert(
      same_shape<TypeOf<X>, Type>,
      "rill: a cast keeps a value's shape; pick parts with calls such as v.x(), or use make<T>(...)");
};

template <class T>
struct Cast : Function {
  template <class X>
  static auto lower(const X& x) {
    return emit::convert<typename CastTarget<T, X>::Type>(x);
  }
};

template <class T>
struct Saturate : Function {
  using To = Item<T>;

  template <class X>
  static auto lower(const X& x) {
    using Target = typename CastTarget<T, X>::Type;
    return emit::convert<Target>(
        emit::each<Saturate>(emit::convert<WithItem<TypeOf<X>, Promoted::Type<X>>>(x)));
  }

  /// Brings a value into the target's range. A float that becomes an integer saturates by itself.
  template <class S>
  static Value<S> each(const Value<S>& x) {
    using Limits = std::numeric_limits<S>;
    if constexpr (std::is_integral_v<To> && std::is_integral_v<S>) {
      constexpr std::int64_t lowest = std::numeric_limits<To>::min();
      constexpr std::uint64_t highest = std::numeric_limits<To>::max();
      Ref leaf = x.rill_leaves[0];
      if (std::cmp_greater(lowest, Limits::min()))
        leaf = emit::apply(ir::Op::Max, leaf, emit::constant(types::scalar_type<S>, lowest));
      if (std::cmp_less(highest, Limits::max()))
        leaf = emit::apply(ir::Op::Min, leaf,
                           emit::constant(types::scalar_type<S>, static_cast<std::int64_t>(highest)));
      return emit::wrap<S>(leaf);
    } else if constexpr (std::is_same_v<To, half> ||
                         (std::is_same_v<To, float> && std::is_same_v<S, double>)) {
      constexpr S highest =
          static_cast<S>(std::is_same_v<To, half> ? 65504.0F : std::numeric_limits<float>::max());
      if constexpr (std::is_signed_v<S>)
        return select(x > highest, highest, select(x < -highest, -highest, x));
      else
        return select(x > highest, highest, x);
    } else {
      return x;
    }
  }
};

template <class T>
struct BitCast : Function {
  template <class From>
  static Value<T> lower(const Value<From>& x) {
    static_assert(sizeof(From) == sizeof(T), "rill: bit_cast needs types of one size; cast<T>(v) converts");
    Value<T> result{Unset{}};
    emit::reinterpret(types::description<From>, x.rill_leaves.data(), types::description<T>,
                      result.rill_leaves.data());
    return result;
  }
};

template <class T>
struct Make : Function {
  template <class... X>
  static Value<T> lower(const X&... x) {
    constexpr std::size_t count = sizeof...(X);
    if constexpr (count == 0) {
      return {};
    } else if constexpr (count == 1 && (same_shape<TypeOf<X>, T> && ...)) {
      return emit::accept<T>(x...);
    } else if constexpr (is_vector<T>) {
      return join<WithItem<TypeOf<X>, Item<T>>...>(x...);
    } else if constexpr (kind_of<T> != Kind::Struct) {
      return join<std::conditional_t<never<X>, X, Item<T>>...>(x...);
    } else {
      return boost::hana::unpack(types::fields<T>, [&]<class... Fields>(Fields...) {
        if constexpr (sizeof...(Fields) == count)
          return join<typename Fields::Type...>(x...);
        else
          return join<>();
      });
    }
  }

  template <class... Parts, class... X>
  static Value<T> join(const X&... x) {
    static_assert(
        (types::leaf_count<Parts> + ... + 0) == types::leaf_count<T>,
        "rill: make<T> needs one value for each component or field of T, in order; add or drop some");
    Value<T> result{Unset{}};
    [[maybe_unused]] Ref* next = result.rill_leaves.data();
    (append(next, emit::accept<Parts>(x)), ...);
    return result;
  }

  template <class Part>
  static void append(Ref*& next, const Value<Part>& part) {
    for (const Ref leaf : part.rill_leaves) *next++ = leaf;
  }
};

} // namespace rill::dsl

namespace rill {

// clang-format off
/// C++'s conversion, narrowing or not. A float that becomes an integer truncates and saturates.
template <types::value T> RILL_DSL_FORM1(cast, dsl::Cast<T>, RILL_DSL_ANY_K)
template <types::value T> RILL_DSL_FORM1(cast, dsl::Cast<T>, RILL_DSL_ANY_H)

/// Like `cast`, but a value that T cannot hold becomes T's least or greatest.
template <types::value T> RILL_DSL_FORM1(saturate, dsl::Saturate<T>, RILL_DSL_K)

/// The same bytes as another type.
template <types::value T> RILL_DSL_FORM1(bit_cast, dsl::BitCast<T>, RILL_DSL_ANY_K)
// clang-format on

/// Wins over std::bit_cast for a const operand.
template <class T, class X>
  requires dsl::operand<X>
[[nodiscard]] auto bit_cast(const X& x) {
  return dsl::Express<dsl::BitCast<T>, const X&>(x);
}

/// Builds a vector from scalars and shorter vectors, or a complex number, array or struct from its parts.
template <types::value T, class... X>
  requires(sizeof...(X) == 0 || sizeof...(X) > 4)
[[nodiscard]] auto make(X&&... x) {
  return dsl::Express<dsl::Make<T>, std::conditional_t<dsl::operand<X>, X, std::remove_cvref_t<X>>...>(x...);
}

// clang-format off
#define RILL_DSL_MAKE4(A, B, C, D)                                                                           \
  template <types::value T> [[nodiscard]] auto make(A a, B b, C c, D d) {                                    \
    return dsl::Express<dsl::Make<T>, decltype(a), decltype(b), decltype(c), decltype(d)>(a, b, c, d);       \
  }
#define RILL_DSL_MAKE3(A, B, C)                                                                              \
  template <types::value T> RILL_DSL_FORM3(make, dsl::Make<T>, A, B, C)                                      \
  RILL_DSL_MAKE4(A, B, C, RILL_DSL_ANY_K) RILL_DSL_MAKE4(A, B, C, RILL_DSL_ANY_H)
#define RILL_DSL_MAKE2(A, B)                                                                                 \
  template <types::value T> RILL_DSL_FORM2(make, dsl::Make<T>, A, B)                                         \
  RILL_DSL_MAKE3(A, B, RILL_DSL_ANY_K) RILL_DSL_MAKE3(A, B, RILL_DSL_ANY_H)
#define RILL_DSL_MAKE1(A)                                                                                    \
  template <types::value T> RILL_DSL_FORM1(make, dsl::Make<T>, A)                                            \
  RILL_DSL_MAKE2(A, RILL_DSL_ANY_K) RILL_DSL_MAKE2(A, RILL_DSL_ANY_H)
RILL_DSL_MAKE1(RILL_DSL_ANY_K)
RILL_DSL_MAKE1(RILL_DSL_ANY_H)
// clang-format on

} // namespace rill
