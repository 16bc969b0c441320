#pragma once

#include <boost/hana/basic_tuple.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace rill::types {

namespace hana = boost::hana;

/// A member's type as kernels see it: a C array counts as a std::array, and an enumeration as its integer.
template <class T>
struct Normalised {
  using Type = std::remove_cv_t<T>;
};
template <class T, std::size_t K>
struct Normalised<T[K]> {
  using Type = std::array<typename Normalised<T>::Type, K>;
};

template <class T>
  requires std::is_enum_v<T>
struct Normalised<T> {
  using Type = std::underlying_type_t<T>;
};
template <class T, std::size_t K>
struct Normalised<std::array<T, K>> : Normalised<T[K]> {};

/// One member of a RILL_STRUCT.
template <class Member, std::size_t Offset>
struct Field {
  using Type = typename Normalised<Member>::Type;
  static constexpr std::size_t offset = Offset;
  const char* name;
};

/// T, made to depend on a template parameter.
template <class T, class Parameter>
using Deferred = std::conditional_t<sizeof(Parameter*) != 0, T, void>;

/// A type declared with RILL_STRUCT.
template <class T>
concept reflected = requires { rill_members(std::type_identity<T>{}, static_cast<void*>(nullptr)); };

/// A Hana tuple of T's Fields, in the order that RILL_STRUCT lists them.
template <reflected T>
inline constexpr auto fields = rill_fields(std::type_identity<T>{}, 0);

} // namespace rill::types

/// Lets kernels use a struct. Write it after the definition, in the same namespace, with every member.
#define RILL_STRUCT(Type, ...) RILL_STRUCT_TEMPLATE((), (Type), __VA_ARGS__)

/// The same for a class template: `RILL_STRUCT_TEMPLATE((class T), (Pair<T>), first, second);`.
#define RILL_STRUCT_TEMPLATE(parameters, Type, first, ...)                                                   \
  RILL_DETAIL_STRUCT(RILL_DETAIL_NAME(first, __LINE__), parameters, Type, first __VA_OPT__(, ) __VA_ARGS__)

// The two functions are found by argument-dependent lookup. `Members` is the base class that gives kernel
// values of the struct one call for each member.
#define RILL_DETAIL_STRUCT(Members, parameters, Type, ...)                                                   \
  template <class, class>                                                                                    \
  struct Members;                                                                                            \
  template <class RillSelf RILL_DETAIL_MORE parameters>                                                      \
  struct Members<RILL_DETAIL_OPEN Type, RillSelf> {                                                          \
    using RillStruct = ::rill::types::Deferred<RILL_DETAIL_OPEN Type, RillSelf>;                             \
    RILL_DETAIL_EACH(RILL_DETAIL_MEMBER, __VA_ARGS__)                                                        \
  };                                                                                                         \
  template <class RillSelf RILL_DETAIL_MORE parameters>                                                      \
  Members<RILL_DETAIL_OPEN Type, RillSelf>* rill_members(::std::type_identity<RILL_DETAIL_OPEN Type>,        \
                                                         RillSelf*) {                                        \
    return nullptr;                                                                                          \
  }                                                                                                          \
  template <class RillSelf RILL_DETAIL_MORE parameters>                                                      \
  constexpr auto rill_fields(::std::type_identity<RILL_DETAIL_OPEN Type>, RillSelf) {                        \
    using RillStruct = ::rill::types::Deferred<RILL_DETAIL_OPEN Type, RillSelf>;                             \
    static_assert(::std::is_trivially_copyable_v<RillStruct> && ::std::is_standard_layout_v<RillStruct>,     \
                  "rill: a RILL_STRUCT must be plain data; remove its virtual functions and destructor");    \
    static_assert(                                                                                           \
        !::std::is_aggregate_v<RillStruct> || !requires {                                                    \
          RillStruct{{} RILL_DETAIL_EACH(RILL_DETAIL_BRACES, __VA_ARGS__)};                                  \
        }, "rill: a kernel would lose the members that RILL_STRUCT leaves out; list them all");              \
    return RILL_DETAIL_TUPLE(RILL_DETAIL_EACH(RILL_DETAIL_FIELD, __VA_ARGS__));                              \
  }                                                                                                          \
  static_assert(true)

#define RILL_DETAIL_FIELD_TYPE(name)                                                                         \
  ::rill::types::Field<decltype(RillStruct::name), offsetof(RillStruct, name)>
#define RILL_DETAIL_FIELD(name)                                                                              \
  , RILL_DETAIL_FIELD_TYPE(name) { #name }
#define RILL_DETAIL_BRACES(name)                                                                             \
  , {}
#define RILL_DETAIL_ACCESSOR(name, qualifiers)                                                               \
  auto name() qualifiers {                                                                                   \
    return rill_field(static_cast<RillSelf qualifiers>(*this), RILL_DETAIL_FIELD_TYPE(name){#name});         \
  }
#define RILL_DETAIL_MEMBER(name)                                                                             \
  RILL_DETAIL_ACCESSOR(name, &) RILL_DETAIL_ACCESSOR(name, const&) RILL_DETAIL_ACCESSOR(name, &&)
#define RILL_DETAIL_TUPLE(...) RILL_DETAIL_TUPLE_OF(__VA_ARGS__)
#define RILL_DETAIL_TUPLE_OF(nothing, ...) ::boost::hana::make_basic_tuple(__VA_ARGS__)

#define RILL_DETAIL_NAME(first, line) RILL_DETAIL_PASTE(first, line)
#define RILL_DETAIL_PASTE(first, line) RillMembers##line##first
#define RILL_DETAIL_OPEN(...) __VA_ARGS__
#define RILL_DETAIL_MORE(...) __VA_OPT__(, ) __VA_ARGS__

// Applies a macro to each of up to 80 arguments, by rescanning.
#define RILL_DETAIL_EACH(macro, ...) RILL_DETAIL_SCAN64(RILL_DETAIL_STEP(macro, __VA_ARGS__))
#define RILL_DETAIL_STEP(macro, first, ...)                                                                  \
  macro(first) __VA_OPT__(RILL_DETAIL_AGAIN RILL_DETAIL_CALL(macro, __VA_ARGS__))
#define RILL_DETAIL_AGAIN() RILL_DETAIL_STEP
#define RILL_DETAIL_CALL ()
#define RILL_DETAIL_SCAN1(...) __VA_ARGS__
#define RILL_DETAIL_SCAN4(...)                                                                               \
  RILL_DETAIL_SCAN1(RILL_DETAIL_SCAN1(RILL_DETAIL_SCAN1(RILL_DETAIL_SCAN1(__VA_ARGS__))))
#define RILL_DETAIL_SCAN16(...)                                                                              \
  RILL_DETAIL_SCAN4(RILL_DETAIL_SCAN4(RILL_DETAIL_SCAN4(RILL_DETAIL_SCAN4(__VA_ARGS__))))
#define RILL_DETAIL_SCAN64(...)                                                                              \
  RILL_DETAIL_SCAN16(RILL_DETAIL_SCAN16(RILL_DETAIL_SCAN16(RILL_DETAIL_SCAN16(__VA_ARGS__))))
