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

/// A swizzle whose components are the decimal digits of `Code`, from 1 for x to 4 for w.
template <std::size_t Code>
struct Swizzle {
  static constexpr std::size_t length = Code > 999 ? 4 : Code > 99 ? 3 : Code > 9 ? 2 : 1;
  /// Past the length it repeats the last component.
  static constexpr std::size_t at(std::size_t i) {
    std::size_t digits = Code;
    while (++i < length) digits /= 10;
    return digits % 10 - 1;
  }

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

// clang-format off
// A swizzle's name is pasted together from letters, and its code from their numbers.
#define RILL_DSL_SWIZZLE(name, code, qualifiers)                                                             \
  auto name() qualifiers {                                                                                   \
    return static_cast<Self qualifiers>(*this).rill_parts().rill_swizzle(Swizzle<code>{});                   \
  }

#define RILL_DSL_READ(name, code) RILL_DSL_SWIZZLE(name, code, const&)
#define RILL_DSL_READ3(name, code)                                                                           \
  RILL_DSL_READ(name, code)                                                                                  \
  RILL_DSL_READ(name##x, code##1) RILL_DSL_READ(name##y, code##2)                                            \
  RILL_DSL_READ(name##z, code##3) RILL_DSL_READ(name##w, code##4)
#define RILL_DSL_READ2(name, code)                                                                           \
  RILL_DSL_READ(name, code)                                                                                  \
  RILL_DSL_READ3(name##x, code##1) RILL_DSL_READ3(name##y, code##2)                                          \
  RILL_DSL_READ3(name##z, code##3) RILL_DSL_READ3(name##w, code##4)
#define RILL_DSL_READ1(name, code)                                                                           \
  RILL_DSL_READ(name, code)                                                                                  \
  RILL_DSL_READ2(name##x, code##1) RILL_DSL_READ2(name##y, code##2)                                          \
  RILL_DSL_READ2(name##z, code##3) RILL_DSL_READ2(name##w, code##4)

/// All 340 swizzles.
template <class Self>
struct Swizzles : Subscripts<Self> {
  RILL_DSL_READ1(x, 1) RILL_DSL_READ1(y, 2) RILL_DSL_READ1(z, 3) RILL_DSL_READ1(w, 4)
};

// Each takes a swizzle and the letters and numbers that it has not used.
#define RILL_DSL_WRITE(name, code)                                                                           \
  using Swizzles<Self>::name;                                                                                \
  RILL_DSL_SWIZZLE(name, code, &) RILL_DSL_SWIZZLE(name, code, &&)
#define RILL_DSL_WRITE2(name, code, a, i, b, j)                                                              \
  RILL_DSL_WRITE(name, code)                                                                                 \
  RILL_DSL_WRITE(name##a, code##i) RILL_DSL_WRITE(name##a##b, code##i##j)                                    \
  RILL_DSL_WRITE(name##b, code##j) RILL_DSL_WRITE(name##b##a, code##j##i)
#define RILL_DSL_WRITE1(name, code, a, i, b, j, c, k)                                                        \
  RILL_DSL_WRITE(name, code)                                                                                 \
  RILL_DSL_WRITE2(name##a, code##i, b, j, c, k)                                                              \
  RILL_DSL_WRITE2(name##b, code##j, a, i, c, k)                                                              \
  RILL_DSL_WRITE2(name##c, code##k, a, i, b, j)

/// Adds the forms that write, for the 64 swizzles in which no component repeats.
template <class Self>
struct WritableSwizzles : Swizzles<Self> {
  RILL_DSL_WRITE1(x, 1, y, 2, z, 3, w, 4)
  RILL_DSL_WRITE1(y, 2, x, 1, z, 3, w, 4)
  RILL_DSL_WRITE1(z, 3, x, 1, y, 2, w, 4)
  RILL_DSL_WRITE1(w, 4, x, 1, y, 2, z, 3)
};
// clang-format on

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
