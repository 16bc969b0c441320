#pragma once

#include <rill/dsl/leaves.hpp>
#include <rill/dsl/members.hpp>
#include <rill/dsl/traits.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace rill {

template <class T>
class Value;

namespace dsl {

/// Makes a Value whose leaves the library fills in.
struct Unset {};

/// Defined in cast.hpp.
template <class T>
struct Make;

template <class T>
struct Contents {
  static constexpr bool has_array = kind_of<T> == Kind::Array;
};
template <class... Fields>
struct Contents<const boost::hana::basic_tuple<Fields...>> {
  static constexpr bool has_array = (Contents<typename Fields::Type>::has_array || ...);
};
template <types::reflected T>
struct Contents<T> : Contents<decltype(types::fields<T>)> {};

namespace emit {

template <class S>
Value<S> wrap(Ref leaf) {
  Value<S> result{Unset{}};
  result.rill_leaves[0] = leaf;
  return result;
}

/// Converts as a kernel would: a float that becomes an integer saturates.
template <class To, class From>
To convert_on_host(From from) {
  if constexpr (std::is_integral_v<To> && !std::is_same_v<To, bool> && !std::is_integral_v<From>) {
    using Limits = std::numeric_limits<To>;
    const double real = static_cast<double>(from);
    if (real >= static_cast<double>(Limits::max())) return Limits::max();
    if (real > static_cast<double>(Limits::min())) return static_cast<To>(real);
    return real < 1 ? Limits::min() : To{0};
  } else {
    return static_cast<To>(from);
  }
}

/// Any conversion between types of the same shape, narrowing or not.
template <class T, class X>
Value<T> convert(const X& x) {
  using From = TypeOf<X>;
  if constexpr (operand<X> && std::is_same_v<From, T>) {
    return x.rill_value();
  } else {
    Value<T> result{Unset{}};
    Ref* const leaves = result.rill_leaves.data();
    if constexpr (!is_number<T>) {
      emit::literals(types::description<T>, &x, leaves);
    } else if constexpr (operand<X>) {
      const Value<From> from = x.rill_value();
      for (std::size_t i = 0; i < types::leaf_count<From>; ++i)
        leaves[i] = emit::convert_leaf(from.rill_leaves[i], types::leaves<From>[0], types::leaves<T>[0]);
    } else {
      const std::array<Item<From>, types::leaf_count<From>> items =
          std::bit_cast<std::array<Item<From>, types::leaf_count<From>>>(static_cast<From>(x));
      for (std::size_t i = 0; i < items.size(); ++i) {
        const Item<T> item = emit::convert_on_host<Item<T>>(items[i]);
        emit::literals(types::description<Item<T>>, &item, leaves + i);
      }
    }
    for (std::size_t i = types::leaf_count<From>; i < types::leaf_count<T>; ++i)
      leaves[i] = is_complex<T> ? emit::constant(types::leaves<T>[0].type, 0) : leaves[0];
    return result;
  }
}

/// The conversion that an assignment makes.
template <class T, class X>
Value<T> accept(const X& x) {
  if constexpr (!operand<X> && !host<X>) {
    static_assert(never<X>, "rill: this is neither a kernel value nor a host number; pass a buffer as a "
                            "parameter, and declare a struct with RILL_STRUCT");
    return {};
  } else if constexpr (!same_shape<TypeOf<X>, T>) {
    static_assert(never<X>, "rill: this value has another shape than its destination; pick parts with calls "
                            "such as v.x(), or build a whole with make<T>(...)");
    return {};
  } else {
    static_assert(!narrows<X, T>(),
                  "rill: this would narrow a kernel value; write cast<T>(v) or saturate<T>(v)");
    return emit::convert<T>(x);
  }
}

/// One leaf for each subscript in `index`.
template <class Index>
auto subscripts(const Index& index) {
  static_assert(std::is_integral_v<ItemOf<Index>> && is_number<TypeOf<Index>>,
                "rill: a subscript must be an integer; write cast<int>(v), or take a position from indexof");
  using Integer = std::conditional_t<std::is_same_v<ItemOf<Index>, bool>, int, ItemOf<Index>>;
  return emit::convert<WithItem<TypeOf<Index>, Integer>>(index).rill_leaves;
}

template <class Index>
Ref subscript(const Index& index) {
  static_assert(is_scalar<TypeOf<Index>>, "rill: this takes one subscript at a time; pick it with v[d]");
  return emit::subscripts(index)[0];
}

/// Whether a host subscript names one of T's items, which can then be picked while tracing.
template <class T, class Index>
bool is_known_item(const Index& index) {
  if constexpr (host<Index> && std::is_integral_v<TypeOf<Index>>)
    return static_cast<std::uint64_t>(index) < types::Structure<T>::items;
  else
    return false;
}

template <class Index>
std::size_t known_item(const Index& index) {
  if constexpr (host<Index> && std::is_integral_v<TypeOf<Index>>)
    return static_cast<std::size_t>(index);
  else
    return 0;
}

} // namespace emit
} // namespace dsl

/// An immutable kernel value. Every expression, variable and readable element converts to one.
template <class T>
class Value : public dsl::Members<T, Value<T>> {
public:
  /// Zero.
  Value() { dsl::emit::zeros(types::description<T>, rill_leaves.data()); }
  explicit Value(dsl::Unset /*tag*/) {}
  Value(const Value&) = default;
  ~Value() = default;

  template <dsl::operand X>
    requires dsl::same_shape<dsl::TypeOf<X>, T>
  Value(const X& x) : Value(dsl::emit::accept<T>(x)) {}
  template <dsl::host X>
    requires dsl::same_shape<dsl::TypeOf<X>, T>
  Value(X x) : Value(dsl::emit::convert<T>(x)) {}
  /// From parts, as `make<T>` takes them.
  template <class... X>
    requires(sizeof...(X) > 1 && !dsl::is_scalar<T>)
  Value(const X&... parts) : Value(dsl::Make<T>::lower(parts...)) {}

  const Value& operator=(const Value& /*other*/) const {
    dsl::emit::allow_write<dsl::Mode::Value, T>();
    return *this;
  }
  template <class X>
  const Value& operator=(const X& /*other*/) const {
    dsl::emit::allow_write<dsl::Mode::Value, X>();
    return *this;
  }

  [[nodiscard]] const Value& rill_value() const { return *this; }
  [[nodiscard]] const Value& rill_parts() const { return *this; }

  template <class Part>
  [[nodiscard]] Value<Part> rill_part(std::size_t first, std::size_t offset) const {
    Value<Part> part{dsl::Unset{}};
    for (std::size_t i = 0; i < types::leaf_count<Part>; ++i) part.rill_leaves[i] = rill_leaves[first + i];
    if constexpr (dsl::Contents<Part>::has_array)
      part.rill_origin = {rill_origin.ref, rill_origin.offset + static_cast<std::int64_t>(offset)};
    return part;
  }

  template <class Swizzle>
  [[nodiscard]] auto rill_swizzle(Swizzle /*swizzle*/) const {
    Value<typename Swizzle::template Of<T>::Type> part{dsl::Unset{}};
    for (std::size_t i = 0; i < Swizzle::length; ++i) part.rill_leaves[i] = rill_leaves[Swizzle::at(i)];
    return part;
  }

  template <class Index>
  [[nodiscard]] auto rill_at(const Index& index) const {
    using Part = types::Item<T>;
    constexpr std::size_t count = types::Structure<T>::items;
    if (dsl::emit::is_known_item<T>(index)) {
      const std::size_t item = dsl::emit::known_item(index);
      return rill_part<Part>(item * types::leaf_count<Part>, item * sizeof(Part));
    }
    const ir::Ref subscript = dsl::emit::subscript(index);
    if constexpr (dsl::Contents<T>::has_array) {
      if (rill_origin.ref.id != ir::none)
        return Value<Part>::rill_fetch(
            dsl::emit::locate_item(types::description<Part>, count, rill_origin, subscript));
    }
    Value<Part> part{dsl::Unset{}};
    dsl::emit::choose(types::description<Part>, count, rill_leaves.data(), subscript,
                      part.rill_leaves.data());
    return part;
  }

  /// Loads from memory that the kernel cannot change.
  static Value rill_fetch(dsl::Slot start) {
    Value result{dsl::Unset{}};
    dsl::emit::load(types::description<T>, start, result.rill_leaves.data());
    if constexpr (dsl::Contents<T>::has_array) result.rill_origin = start;
    return result;
  }

  std::array<ir::Ref, types::leaf_count<T>> rill_leaves;
  /// Where a value with arrays can be read again, which beats choosing among its leaves.
  [[no_unique_address]] std::conditional_t<dsl::Contents<T>::has_array, dsl::Slot, dsl::Unset> rill_origin;
};

template <dsl::operand X>
Value(const X&) -> Value<dsl::Natural<X>>;
template <dsl::host X>
Value(X) -> Value<dsl::Natural<X>>;

namespace dsl {

/// A Value that knows where it came from, for the sake of refusals.
template <class T, Mode M, bool HasEffect = false>
class Fixed : public Value<T> {
public:
  static constexpr bool rill_effect = HasEffect;

  template <operand X>
    requires std::is_same_v<TypeOf<X>, T>
  Fixed(const X& x) : Value<T>(x.rill_value()) {}
  Fixed(const Fixed&) = default;
  ~Fixed() = default;

  const Fixed& operator=(const Fixed& /*other*/) const {
    emit::allow_write<M, T>();
    return *this;
  }
  template <class X>
  const Fixed& operator=(const X& /*other*/) const {
    emit::allow_write<M, X>();
    return *this;
  }
};

/// The result of something that has already happened, and so cannot be skipped.
template <class T>
using Effect = Fixed<T, Mode::Value, true>;

} // namespace dsl
} // namespace rill
