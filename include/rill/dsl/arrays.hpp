#pragma once

#include <rill/core/error.hpp>
#include <rill/dsl/atomic.hpp>
#include <rill/dsl/control.hpp>
#include <rill/dsl/indexer.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>

namespace rill {

namespace dsl {

/// For the library's own kernels, which write each element before they read it: skips the zeros.
struct Uninitialised {};

template <class T, std::size_t... Extents>
struct Nested {
  using Type = T;
};
template <class T, std::size_t First, std::size_t... Rest>
struct Nested<T, First, Rest...> {
  using Type = std::array<typename Nested<T, Rest...>::Type, First>;
};

/// What Array and Shared have in common.
template <class T, std::size_t... Extents>
class LocalMemory : public Indexer<T, sizeof...(Extents), Mode::Update> {
  static_assert(types::value<T>,
                "rill: an Array or Shared holds numbers, vectors or structs; declare a struct "
                "with RILL_STRUCT(Type, fields...)");
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= core::max_rank && ((Extents > 0) && ...),
                "rill: an Array or Shared needs 1 to 4 positive extents, as in Array<float, 9>");

public:
  LocalMemory(ir::Access access, std::uint8_t flags)
      : Indexer<T, sizeof...(Extents), Mode::Update>(Cursor::whole(
            emit::declare_array(types::description<T>, access,
                                {sizeof...(Extents), {static_cast<std::int64_t>(Extents)...}}, flags))) {}
  using Indexer<T, sizeof...(Extents), Mode::Update>::operator=;

  /// The number of elements, on the host.
  static constexpr int size() { return static_cast<int>((Extents * ...)); }
};

} // namespace dsl

/// An array of one instance, with run-time subscripts. It starts at zero each time its line is reached, and
/// a copy is a new array. As a whole it is a value of type `std::array<T, K>`.
template <class T, std::size_t... K>
class Array : public dsl::LocalMemory<T, K...> {
  using Base = dsl::LocalMemory<T, K...>;
  using Elements = dsl::Indexer<T, sizeof...(K), dsl::Mode::Update>;
  using ConstElements = dsl::Indexer<T, sizeof...(K), dsl::Mode::Value>;

public:
  using RillType = typename dsl::Nested<T, K...>::Type;

  Array() : Base(ir::Access::Array, 0) {}
  explicit Array(dsl::Uninitialised /*tag*/) : Base(ir::Access::Array, ir::flag::uninitialised) {}
  Array(const Array& other) : Array(dsl::Uninitialised{}) { *this = other; }
  /// From a host array or container of exactly this shape, or a kernel value that is an array.
  template <class Source>
    requires(std::is_same_v<dsl::TypeOf<Source>, RillType> ||
             requires(const Source& source) { std::size(source); })
  Array(const Source& source) : Array(dsl::Uninitialised{}) {
    *this = source;
  }
  /// From its first elements; the rest are zero.
  Array(std::initializer_list<Value<T>> items)
    requires(sizeof...(K) == 1)
      : Base(ir::Access::Array, items.size() == (K * ...) ? ir::flag::uninitialised : 0) {
    if (items.size() > (K * ...)) dsl::emit::refuse_subscript("element", Base::size(), (K * ...));
    int i = 0;
    for (const Value<T>& item : items) trusted()[constant(i++)] = item;
  }
  ~Array() = default;

  Array& operator=(const Array& other) {
    copy<K...>(trusted(), other.trusted());
    return *this;
  }
  template <class Source>
  Array& operator=(const Source& source) {
    static_assert(
        dsl::kind_of<dsl::TypeOf<Source>> == dsl::Kind::Array || requires { std::size(source); },
        "rill: an Array takes a whole array; to set one element write a[i] = v");
    fill<K...>(trusted(), source);
    return *this;
  }

  template <dsl::operand Index>
  auto operator[](Index&& index) {
    return Elements::operator[](static_cast<Index&&>(index));
  }
  template <dsl::host Index>
  auto operator[](Index index) {
    return Elements::operator[](index);
  }
  template <dsl::operand Index>
  auto operator[](Index&& index) const {
    return ConstElements(this->rill_cursor)[static_cast<Index&&>(index)];
  }
  template <dsl::host Index>
  auto operator[](Index index) const {
    return ConstElements(this->rill_cursor)[index];
  }

  [[nodiscard]] Value<RillType> rill_value() const {
    Value<RillType> whole{dsl::Unset{}};
    ir::Ref* next = whole.rill_leaves.data();
    collect<K...>(trusted(), next);
    return whole;
  }

private:
  [[nodiscard]] Elements trusted() const { return dsl::emit::unchecked(*this); }
  static Value<int> constant(std::integral auto i) {
    return dsl::emit::wrap<int>(dsl::emit::constant(core::Type::I32, static_cast<std::int64_t>(i)));
  }

  template <std::size_t First, std::size_t... Rest, class To, class From>
  static void copy(const To& to, const From& from) {
    for (const Value<int>& i : range(constant(0), constant(First))) {
      if constexpr (sizeof...(Rest) == 0)
        to[i] = from[i];
      else
        copy<Rest...>(to[i], from[i]);
    }
  }

  template <std::size_t First, std::size_t... Rest, class To, class From>
  static void fill(const To& to, const From& from) {
    if (static_cast<std::size_t>(std::size(from)) != First)
      throw TraceError("an Array of " + std::to_string(First) + " elements was given " +
                       std::to_string(std::size(from)) + "; make the lengths equal");
    for (std::size_t i = 0; i < First; ++i) {
      if constexpr (sizeof...(Rest) == 0)
        to[constant(i)] = from[i];
      else
        fill<Rest...>(to[constant(i)], from[i]);
    }
  }

  template <std::size_t First, std::size_t... Rest, class From>
  static void collect(const From& from, ir::Ref*& next) {
    for (std::size_t i = 0; i < First; ++i) {
      if constexpr (sizeof...(Rest) == 0) {
        const Value<T> item = from[constant(i)];
        for (const ir::Ref leaf : item.rill_leaves) *next++ = leaf;
      } else {
        collect<Rest...>(from[constant(i)], next);
      }
    }
  }
};

template <class T, std::size_t K>
Array(const std::array<T, K>&) -> Array<T, K>;

/// An array that the instances of a Group share. It starts at zero each time its line is reached, which the
/// whole group must do together. A copy names the same array.
template <class T, std::size_t... E>
class Shared : public dsl::LocalMemory<T, E...> {
public:
  Shared() : dsl::LocalMemory<T, E...>(ir::Access::Shared, 0) {}
  explicit Shared(dsl::Uninitialised /*tag*/)
      : dsl::LocalMemory<T, E...>(ir::Access::Shared, ir::flag::uninitialised) {}
  using dsl::LocalMemory<T, E...>::operator=;

  /// The same elements with the operations of an Atomic: `bins.atomic()[k] += 1`.
  [[nodiscard]] dsl::AtomicIndexer<T, sizeof...(E)> atomic() const {
    return dsl::AtomicIndexer<T, sizeof...(E)>(this->rill_cursor);
  }
};

} // namespace rill
