#pragma once

#include <rill/core/scalar_type.hpp>
#include <rill/types/half.hpp>
#include <rill/types/struct.hpp>
#include <rill/types/vector.hpp>

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace rill::types {

/// A type with one leaf.
template <class T>
concept scalar =
    std::same_as<T, std::remove_cv_t<T>> && ((std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> ||
                                             std::same_as<T, double> || std::same_as<T, half>);

/// A `half` is its 16 bits.
template <scalar T>
inline constexpr core::Type scalar_type =
    std::same_as<T, bool>     ? core::Type::Bool
    : std::same_as<T, float>  ? core::Type::F32
    : std::same_as<T, double> ? core::Type::F64
                              : core::integer_type(sizeof(T), std::is_signed_v<T>);

/// One scalar of a value. A `Bool` leaf takes one byte in memory.
struct Leaf {
  core::Type type = core::Type::Void;
  bool is_half = false;
  std::uint32_t offset = 0;
};

enum class Kind : std::uint8_t { None, Scalar, Vector, Complex, Array, Struct };

/// How a type splits into leaves. `count` is 0 for a type that kernels cannot hold.
template <class T>
struct Structure {
  static constexpr Kind kind = Kind::None;
  static constexpr std::size_t count = 0;
  using Item = void;
};

template <scalar T>
struct Structure<T> {
  static constexpr Kind kind = Kind::Scalar;
  static constexpr std::size_t count = 1;
  static constexpr std::size_t items = 1;
  using Item = T;
  static constexpr void list(Leaf*& next, std::size_t offset) {
    *next++ = {scalar_type<T>, std::same_as<T, half>, static_cast<std::uint32_t>(offset)};
  }
};

template <Kind K, class T, std::size_t N>
struct Repeated {
  static constexpr Kind kind = K;
  static constexpr std::size_t count = N * Structure<T>::count;
  static constexpr std::size_t items = N;
  using Item = T;
  static constexpr void list(Leaf*& next, std::size_t offset) {
    for (std::size_t i = 0; i < N; ++i) Structure<T>::list(next, offset + i * sizeof(T));
  }
};

template <scalar T, std::size_t N>
struct Structure<Vector<T, N>> : Repeated<Kind::Vector, T, N> {};
template <std::floating_point T>
struct Structure<std::complex<T>> : Repeated<Kind::Complex, T, 2> {};
template <class T, std::size_t K>
struct Structure<std::array<T, K>> : Repeated<Kind::Array, T, K> {};

template <class Tuple>
struct Record;
template <class... Fields>
struct Record<const hana::basic_tuple<Fields...>> {
  static_assert(((Structure<typename Fields::Type>::count != 0) && ...),
                "rill: each member of a RILL_STRUCT must be a number, vector, complex number, array or "
                "RILL_STRUCT; declare inner structs first, and use indices in place of pointers");
  static constexpr Kind kind = Kind::Struct;
  static constexpr std::size_t items = sizeof...(Fields);
  static constexpr std::size_t count = (Structure<typename Fields::Type>::count + ...);
  using Item = void;
  static constexpr void list(Leaf*& next, std::size_t offset) {
    (Structure<typename Fields::Type>::list(next, offset + Fields::offset), ...);
  }
};
template <reflected T>
struct Structure<T> : Record<decltype(fields<T>)> {};

/// A type that a kernel can hold: an element, or `bool` and its vectors.
template <class T>
concept value = Structure<T>::count != 0;

template <class T>
inline constexpr Kind kind_of = Structure<T>::kind;
template <class T>
inline constexpr std::size_t leaf_count = Structure<T>::count;
/// The component of a vector or complex number, the item of an array, or a scalar itself.
template <class T>
using Item = typename Structure<T>::Item;

/// T's scalars, depth first.
template <value T>
inline constexpr std::array<Leaf, leaf_count<T>> leaves = [] {
  std::array<Leaf, leaf_count<T>> all{};
  Leaf* next = all.data();
  Structure<T>::list(next, 0);
  return all;
}();

/// A value type, for code that is not a template.
struct Description {
  std::int64_t size = 0;
  std::int64_t alignment = 0;
  /// The size without padding.
  std::int64_t data_size = 0;
  std::span<const Leaf> leaves;
};

template <value T>
inline constexpr Description description = [] {
  Description result{sizeof(T), alignof(T), 0, leaves<T>};
  for (const Leaf& leaf : leaves<T>) result.data_size += core::size_of(leaf.type);
  return result;
}();

} // namespace rill::types

namespace rill {

/// A type that a buffer can hold.
template <class T>
concept element = types::value<T> && !std::same_as<T, bool>;

} // namespace rill
