#pragma once

#include <rill/types/element.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill {

namespace dsl {
template <class...>
inline constexpr bool never = false;
}

/// The base of everything that a kernel's lambda handles. It stands in namespace `rill` so that operators
/// and built-ins are found by argument-dependent lookup. The DSL's own members start with `rill_`, which
/// leaves every other name to the fields of users' structs.
struct KernelObject {
  static constexpr bool rill_readable = true;
  static constexpr bool rill_writable = false;
  /// Making it changed memory or a variable.
  static constexpr bool rill_effect = false;
  /// The bytes in the widest integer that it was computed from, where that is less than its type's.
  static constexpr std::size_t rill_width = 8;

  template <class Host>
    requires std::is_arithmetic_v<Host>
  explicit operator Host() const {
    static_assert(
        !std::is_same_v<Host, bool>,
        "rill: a plain if, while, for or ?: cannot test a kernel value; use if_, while_, range or select");
    static_assert(std::is_same_v<Host, bool>,
                  "rill: a kernel value is not a host number; convert it with cast<T>(v)");
    return {};
  }
};

namespace dsl {

using types::Item;
using types::Kind;
using types::kind_of;

/// Stands for a kernel value of type `RillType`, whose `rill_value()` gives it or refuses.
template <class X>
concept operand = requires { typename std::remove_cvref_t<X>::RillType; };

/// A host value that a kernel can take as a literal.
template <class X>
concept host = !operand<X> && (types::value<X> || std::is_enum_v<X> || std::is_floating_point_v<X>);

template <class X>
struct Classify {
  using Type = std::conditional_t<std::is_same_v<X, long double>, double, X>;
};
template <class X>
  requires std::is_enum_v<X>
struct Classify<X> {
  using Type = std::conditional_t<sizeof(X) <= sizeof(int), int, std::underlying_type_t<X>>;
};
template <operand X>
struct Classify<X> {
  using Type = typename X::RillType;
};

/// The type of a kernel value or host value.
template <class X>
using TypeOf = typename Classify<std::remove_cvref_t<X>>::Type;
template <class X>
using ItemOf = Item<TypeOf<X>>;

template <class T>
inline constexpr bool is_scalar = kind_of<T> == Kind::Scalar;
template <class T>
inline constexpr bool is_vector = kind_of<T> == Kind::Vector;
template <class T>
inline constexpr bool is_complex = kind_of<T> == Kind::Complex;
template <class T>
inline constexpr bool is_number = is_scalar<T> || is_vector<T> || is_complex<T>;

template <class X>
concept numeric_operand = operand<X> && is_number<TypeOf<X>>;
template <class X>
concept numeric_host = host<X> && is_number<TypeOf<X>>;

/// A scalar for one lane, else a vector.
template <class S, std::size_t Lanes>
using Lanewise = std::conditional_t<Lanes == 1, S, Vector<S, Lanes>>;

/// T with components of type S.
template <class T, class S>
using WithItem = std::conditional_t<is_complex<T>, std::complex<S>, Lanewise<S, types::leaf_count<T>>>;

/// Whether a value converts at all: a scalar spreads, and other numbers keep their shape.
template <class From, class To>
concept same_shape =
    std::is_same_v<From, To> ||
    (is_number<From> && is_number<To> &&
     (is_scalar<From> || (kind_of<From> == kind_of<To> && types::leaf_count<From> == types::leaf_count<To>)));

/// Whether X is a temporary whose making had an effect. A named value had its effect on an earlier line.
template <class X>
concept has_effect = operand<X> && !std::is_lvalue_reference_v<X> && std::remove_cvref_t<X>::rill_effect;

namespace emit {

/// The bytes that an integer X needs. A host number is trusted to fit wherever it goes.
template <class X>
constexpr std::size_t width() {
  if constexpr (numeric_operand<X>)
    return X::rill_width < sizeof(ItemOf<X>) ? X::rill_width : sizeof(ItemOf<X>);
  else
    return 0;
}

/// Whether making a T of X needs a cast.
template <class X, class T>
constexpr bool narrows() {
  using From = ItemOf<X>;
  using To = Item<T>;
  if constexpr (!numeric_operand<X> || !is_number<T> || std::is_same_v<From, To> ||
                std::is_same_v<From, bool>)
    return false;
  else if constexpr (std::is_integral_v<To>)
    return std::is_same_v<To, bool> || !std::is_integral_v<From> || width<X>() > sizeof(To);
  else
    return std::is_same_v<From, double>;
}

} // namespace emit

/// The component type in which numbers meet, before integers are promoted. A host `double` counts as `float`.
template <class... X>
struct Meet {
  static auto find() {
    if constexpr (((operand<X> && std::is_same_v<ItemOf<X>, double>) || ...))
      return double{};
    else if constexpr ((std::is_same_v<ItemOf<X>, half> && ...))
      return half{};
    else if constexpr ((std::is_integral_v<ItemOf<X>> && ...))
      return std::common_type_t<ItemOf<X>...>{};
    else
      return float{};
  }
  using Type = decltype(find());
};
template <class... X>
using CommonItem = typename Meet<X...>::Type;

/// The type in which numbers meet: the shape of the vector or complex number among them, if there is one.
template <class S, class... X>
struct Widest {
  using Type = S;
};
template <class S, class First, class... Rest>
struct Widest<S, First, Rest...> {
  using Type = std::conditional_t<is_scalar<TypeOf<First>>, typename Widest<S, Rest...>::Type,
                                  WithItem<TypeOf<First>, S>>;
  static_assert(is_scalar<TypeOf<First>> || (same_shape<TypeOf<Rest>, Type> && ...),
                "rill: these vectors differ in length; pick components with a swizzle such as v.xyz()");
};

/// The type of `Var v = x;`.
template <class X>
struct Deduce {
  using Type = TypeOf<X>;
};
template <numeric_host X>
struct Deduce<X> {
  using Type = WithItem<TypeOf<X>, CommonItem<X>>;
};
template <class X>
using Natural = typename Deduce<X>::Type;

/// What a kernel may do with an element.
enum class Mode : std::uint8_t { Value, Stream, Gather, Out, Scatter, Update, Atomic };

template <Mode M>
inline constexpr bool is_readable = M != Mode::Out && M != Mode::Scatter;
template <Mode M>
inline constexpr bool is_writable = M >= Mode::Out;

namespace emit {

template <Mode M>
void allow_read() {
  static_assert(M != Mode::Out,
                "rill: an Out cannot be read; declare it InOut, or build the result in a Var");
  static_assert(
      M != Mode::Scatter,
      "rill: a Scatter cannot be read; read through a Gather, or use Atomic for updates such as +=");
  static_assert(M != Mode::Atomic, "rill: an Atomic element is not a value; read it with .load()");
}

template <Mode M, class...>
void allow_write() {
  static_assert(M != Mode::Stream, "rill: a Stream cannot be written; declare it InOut, or write to an Out");
  static_assert(M != Mode::Gather, "rill: a Gather cannot be written; write through a Scatter or an Atomic");
  static_assert(
      M != Mode::Value,
      "rill: an auto value, a Uniform and the parts of a Stream or Gather cannot be written; declare a "
      "Var for a variable, or write to an Out, InOut or Scatter");
}

} // namespace emit
} // namespace dsl

/// Something that a kernel can read: a value, a variable, or a parameter other than Out and Scatter.
template <class X>
concept readable =
    std::derived_from<std::remove_cvref_t<X>, KernelObject> && std::remove_cvref_t<X>::rill_readable;

/// Something that a kernel can write, itself or through subscripts.
template <class X>
concept writable =
    std::derived_from<std::remove_cvref_t<X>, KernelObject> && std::remove_cvref_t<X>::rill_writable;

/// Something that can stand in an expression.
template <class X>
concept kernel_value =
    dsl::operand<X> && readable<X> && !requires { std::remove_cvref_t<X>::rill_needs_access; };

/// The type that a kernel value holds: `float` for a `Stream<float, 2>`.
template <dsl::operand X>
using ValueType = dsl::TypeOf<X>;

} // namespace rill
