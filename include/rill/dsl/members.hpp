#pragma once

// The calls that give a part of a value: swizzles, fields, items. Each asks its object for `rill_parts()`,
// which is a Value where the part can only be read and a Location where it can be written.

#include <rill/dsl/traits.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rill::types {

/// What the calls that RILL_STRUCT declares do.
template <class Self, class Member, std::size_t Offset>
auto rill_field(Self&& self, Field<Member, Offset> /*field*/) {
  constexpr std::size_t first = [] {
    const auto& all = leaves<dsl::TypeOf<Self>>;
    std::size_t i = 0;
    while (all[i].offset < Offset || all[i].offset >= Offset + sizeof(Member)) ++i;
    return i;
  }();
  return static_cast<Self&&>(self).rill_parts().template rill_part<typename Normalised<Member>::Type>(first,
                                                                                                      Offset);
}

} // namespace rill::types

namespace rill::dsl {

/// A swizzle's components, as the letters of a multi-character name packed into bytes.
template <std::uint32_t Code>
struct Swizzle {
  static constexpr std::size_t length = Code > 0xffffff ? 4 : Code > 0xffff ? 3 : Code > 0xff ? 2 : 1;
  // 'w' stands before 'x' in the alphabet and after 'z' in a vector.
  static constexpr std::size_t at(std::size_t i) { return (Code >> (8 * i)) & 3U; }

  template <class T>
  struct Of {
    static_assert(at(0) < types::leaf_count<T> && at(1) < types::leaf_count<T> &&
                      at(2) < types::leaf_count<T> && at(3) < types::leaf_count<T>,
                  "rill: the vector has no such component; use a longer vector, or make<T>(...) one");
    using Type = Lanewise<Item<T>, length>;
  };

  static constexpr bool repeats() {
    unsigned seen = 0;
    for (std::size_t i = 0; i < length; ++i) {
      if ((seen >> at(i) & 1U) != 0) return true;
      seen |= 1U << at(i);
    }
    return false;
  }
};

template <class Self>
struct Subscripts : KernelObject {
#define RILL_DSL_SUBSCRIPTS(qualifiers)                                                                      \
  template <operand Index>                                                                                   \
  auto operator[](const Index& index) qualifiers {                                                           \
    return static_cast<Self qualifiers>(*this).rill_parts().rill_at(index);                                  \
  }                                                                                                          \
  template <host Index>                                                                                      \
  auto operator[](Index index) qualifiers {                                                                  \
    return static_cast<Self qualifiers>(*this).rill_parts().rill_at(index);                                  \
  }
  RILL_DSL_SUBSCRIPTS(&)
  RILL_DSL_SUBSCRIPTS(const&)
  RILL_DSL_SUBSCRIPTS(&&)
#undef RILL_DSL_SUBSCRIPTS
};

#define RILL_DSL_LETTER_x 0x78U
#define RILL_DSL_LETTER_y 0x79U
#define RILL_DSL_LETTER_z 0x7aU
#define RILL_DSL_LETTER_w 0x77U
#define RILL_DSL_CODE(code, place, letter) (code | RILL_DSL_LETTER_##letter << 8U * place)
#define RILL_DSL_SWIZZLE(name, code, qualifiers)                                                             \
  auto name() qualifiers {                                                                                   \
    return static_cast<Self qualifiers>(*this).rill_parts().rill_swizzle(Swizzle<code>{});                   \
  }

/// All 340 swizzles.
template <class Self>
struct Swizzles : Subscripts<Self> {
#define RILL_DSL_FOURTH(name, code, d) RILL_DSL_SWIZZLE(name##d, RILL_DSL_CODE(code, 3U, d), const&)
#define RILL_DSL_THIRD(name, code, c)                                                                        \
  RILL_DSL_SWIZZLE(name##c, RILL_DSL_CODE(code, 2U, c), const&)                                              \
  RILL_DSL_FOURTH(name##c, RILL_DSL_CODE(code, 2U, c), x)                                                    \
  RILL_DSL_FOURTH(name##c, RILL_DSL_CODE(code, 2U, c), y)                                                    \
  RILL_DSL_FOURTH(name##c, RILL_DSL_CODE(code, 2U, c), z)                                                    \
  RILL_DSL_FOURTH(name##c, RILL_DSL_CODE(code, 2U, c), w)
#define RILL_DSL_SECOND(name, code, b)                                                                       \
  RILL_DSL_SWIZZLE(name##b, RILL_DSL_CODE(code, 1U, b), const&)                                              \
  RILL_DSL_THIRD(name##b, RILL_DSL_CODE(code, 1U, b), x)                                                     \
  RILL_DSL_THIRD(name##b, RILL_DSL_CODE(code, 1U, b), y)                                                     \
  RILL_DSL_THIRD(name##b, RILL_DSL_CODE(code, 1U, b), z)                                                     \
  RILL_DSL_THIRD(name##b, RILL_DSL_CODE(code, 1U, b), w)
#define RILL_DSL_FIRST(a)                                                                                    \
  RILL_DSL_SWIZZLE(a, RILL_DSL_LETTER_##a, const&)                                                           \
  RILL_DSL_SECOND(a, RILL_DSL_LETTER_##a, x)                                                                 \
  RILL_DSL_SECOND(a, RILL_DSL_LETTER_##a, y)                                                                 \
  RILL_DSL_SECOND(a, RILL_DSL_LETTER_##a, z) RILL_DSL_SECOND(a, RILL_DSL_LETTER_##a, w)
  RILL_DSL_FIRST(x) RILL_DSL_FIRST(y) RILL_DSL_FIRST(z) RILL_DSL_FIRST(w)
};

/// Adds the forms that write, for the 64 swizzles in which no component repeats.
template <class Self>
struct WritableSwizzles : Swizzles<Self> {
#define RILL_DSL_WRITES(name, code)                                                                          \
  using Swizzles<Self>::name;                                                                                \
  RILL_DSL_SWIZZLE(name, code, &) RILL_DSL_SWIZZLE(name, code, &&)
#define RILL_DSL_LAST_TWO(name, code, c, d)                                                                  \
  RILL_DSL_WRITES(name##c, RILL_DSL_CODE(code, 2U, c))                                                       \
  RILL_DSL_WRITES(name##c##d, RILL_DSL_CODE(RILL_DSL_CODE(code, 2U, c), 3U, d))
#define RILL_DSL_LAST_THREE(a, b, c, d)                                                                      \
  RILL_DSL_WRITES(a##b, RILL_DSL_CODE(RILL_DSL_LETTER_##a, 1U, b))                                           \
  RILL_DSL_LAST_TWO(a##b, RILL_DSL_CODE(RILL_DSL_LETTER_##a, 1U, b), c, d)                                   \
  RILL_DSL_LAST_TWO(a##b, RILL_DSL_CODE(RILL_DSL_LETTER_##a, 1U, b), d, c)
#define RILL_DSL_ORDERS(a, b, c, d)                                                                          \
  RILL_DSL_WRITES(a, RILL_DSL_LETTER_##a)                                                                    \
  RILL_DSL_LAST_THREE(a, b, c, d) RILL_DSL_LAST_THREE(a, c, b, d) RILL_DSL_LAST_THREE(a, d, b, c)
  RILL_DSL_ORDERS(x, y, z, w)
  RILL_DSL_ORDERS(y, x, z, w) RILL_DSL_ORDERS(z, x, y, w) RILL_DSL_ORDERS(w, x, y, z)
};

template <class T, class Self>
struct ComplexParts : KernelObject {
#define RILL_DSL_PARTS(qualifiers)                                                                           \
  auto real() qualifiers {                                                                                   \
    return static_cast<Self qualifiers>(*this).rill_parts().template rill_part<Item<T>>(0, 0);               \
  }                                                                                                          \
  auto imag() qualifiers {                                                                                   \
    return static_cast<Self qualifiers>(*this).rill_parts().template rill_part<Item<T>>(1, sizeof(T) / 2);   \
  }
  RILL_DSL_PARTS(&)
  RILL_DSL_PARTS(const&)
  RILL_DSL_PARTS(&&)
#undef RILL_DSL_PARTS
};

struct ScalarMembers : KernelObject {
  template <class Index>
  auto operator[](const Index& /*index*/) const {
    static_assert(never<Index>,
                  "rill: a single number takes no subscript; to read any element of a buffer "
                  "declare it Gather, to write one Scatter, with one subscript for each dimension");
  }
};

template <class T, class Self>
struct ArrayMembers : Subscripts<Self> {
  static constexpr int size() { return static_cast<int>(types::Structure<T>::items); }
};

template <class T, class Self>
struct StructMembers
    : KernelObject,
      std::remove_pointer_t<decltype(rill_members(std::type_identity<T>{}, static_cast<Self*>(nullptr)))> {};

template <class T, class Self, bool Writes>
using MembersOfKind = std::conditional_t<
    is_vector<T>, std::conditional_t<Writes, WritableSwizzles<Self>, Swizzles<Self>>,
    std::conditional_t<is_complex<T>, ComplexParts<T, Self>,
                       std::conditional_t<kind_of<T> == Kind::Array, ArrayMembers<T, Self>,
                                          std::conditional_t<kind_of<T> == Kind::Struct,
                                                             StructMembers<T, Self>, ScalarMembers>>>>;

/// The base of every kernel value of type T.
template <class T, class Self, bool Writes = false>
struct Members : MembersOfKind<T, Self, Writes> {
  static_assert(types::value<T>, "rill: kernels hold only numbers, their vectors, std::complex, std::array "
                                 "and structs; declare a struct with RILL_STRUCT(Type, fields...)");
  using RillType = T;

  /// For structured bindings.
  template <std::size_t I>
  friend auto get(const Self& self) {
    if constexpr (kind_of<T> == Kind::Struct)
      return types::rill_field(self.rill_value(), boost::hana::at_c<I>(types::fields<T>));
    else
      return self.rill_value().template rill_part<Item<T>>(I * types::leaf_count<Item<T>>,
                                                           I * sizeof(Item<T>));
  }
};

template <class X>
concept compound_operand = operand<X> && !std::is_const_v<X> && !is_scalar<TypeOf<X>>;

} // namespace rill::dsl

template <rill::dsl::compound_operand X>
struct std::tuple_size<X>
    : std::integral_constant<std::size_t, rill::types::Structure<rill::dsl::TypeOf<X>>::items> {};

template <std::size_t I, rill::dsl::compound_operand X>
struct std::tuple_element<I, X> {
  using type = decltype(get<I>(std::declval<const X&>()));
};
