#pragma once

#include <rill/algorithm/fold.hpp>
#include <rill/launch/map.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rill {

/// What argmin and argmax find.
template <class T, std::size_t N = 1>
struct Extremum {
  T value;
  /// Outermost first. All are -1 if there was no element but NaN.
  std::array<std::int64_t, N> index;

  friend bool operator==(const Extremum&, const Extremum&) = default;
};
RILL_STRUCT_TEMPLATE((class T, std::size_t N), (Extremum<T, N>), value, index);

namespace algorithm {

/// The type in which `sum` adds T by default.
template <class T>
struct Summed {
  using Type = T;
};
template <class T>
  requires std::is_integral_v<types::Item<T>>
struct Summed<T> {
  using Item = types::Item<T>;
  using Wide =
      std::conditional_t<std::is_signed_v<Item> || std::is_same_v<Item, bool>, std::int64_t, std::uint64_t>;
  using Type = std::conditional_t<sizeof(Item) == 8, T, dsl::WithItem<T, Wide>>;
};
template <class T>
  requires std::is_same_v<types::Item<T>, half>
struct Summed<T> {
  using Type = dsl::WithItem<T, float>;
};

/// The operator of a type with no state, traced once. It is never destroyed, so static destructors may
/// reduce.
template <class T, class Op>
const untyped::Operator& operator_of() {
  static const untyped::Operator& traced = *new untyped::Operator(untyped::Operator::of<T>(Op{}));
  return traced;
}

template <class T, class U>
Scalar<U> total_of(launch::Source::Pointer source) {
  static_assert(
      dsl::is_number<T> && dsl::same_shape<T, U>,
      "rill: sum adds numbers and vectors in a type of their shape; use reduce(s, op) for a struct");
  if (source->extents.count() == 0) return {};
  if constexpr (!std::is_same_v<T, U>)
    source = launch::Fusion::map(
        dsl::Routine::of<U, T>([](const Value<T>& x) { return dsl::emit::convert<U>(x); }),
        types::description<U>, {std::move(source)});
  return Scalar<U>(Fold::all(source, operator_of<U, Sum>()));
}

/// An element with its row-major number.
template <class T, class I>
struct Ranked {
  T value;
  I number;
};
RILL_STRUCT_TEMPLATE((class T, class I), (Ranked<T, I>), value, number);

/// The lesser or greater of two, the earlier of equals, and a NaN only if both are.
template <bool Least>
struct Better {
  static constexpr bool is_commutative = true;

  template <class T, class I>
  Value<Ranked<T, I>> operator()(const Value<Ranked<T, I>>& a, const Value<Ranked<T, I>>& b) const {
    const Value<T> x = a.value();
    const Value<T> y = b.value();
    const Value<bool> wins = (Least ? y : x) < (Least ? x : y);
    return select(wins | (x != x) | ((x == y) & (b.number() < a.number())), b, a);
  }
};

template <bool Least, class T, std::size_t N, class I>
Scalar<Extremum<T, N>> extremum_by(const launch::Source::Pointer& source) {
  using Pair = Ranked<T, I>;
  const core::Extents& extents = source->extents;
  const auto paired = [](const Value<T>& value, const Value<I>& number) { return make<Pair>(value, number); };
  const auto located = [&](const Value<Pair>& best) {
    Value<Extremum<T, N>> result{dsl::Unset{}};
    result.rill_leaves[0] = best.rill_leaves[0];
    ir::Builder& builder = ir::Builder::current();
    const Value<bool> is_number = best.value() == best.value();
    untyped::Number rest = builder.convert(core::Type::I64, best.rill_leaves[1]);
    for (std::size_t d = N; d-- > 0;) {
      untyped::Number index = rest;
      if (d > 0) {
        const untyped::Number extent = builder.literal(core::Type::I64, extents.of[d]);
        rest = index / extent;
        index = index - rest * extent;
      }
      result.rill_leaves[1 + d] =
          builder.apply(ir::Op::Select, is_number.rill_leaves[0], index.ref, index.like(-1).ref);
    }
    return result;
  };
  const Finish finish{dsl::Routine::of<Extremum<T, N>, Pair>(located), &types::description<Extremum<T, N>>};
  const launch::Source::Pointer pairs =
      launch::Fusion::map(dsl::Routine::of<Pair, T, I>(paired), types::description<Pair>,
                          {source, launch::Source::index(extents, types::description<I>)});
  return Scalar<Extremum<T, N>>(Fold::all(pairs, operator_of<Pair, Better<Least>>(), &finish));
}

template <bool Least, class T, std::size_t N>
Scalar<Extremum<T, N>> extremum_of(const launch::Source::Pointer& source) {
  static_assert(dsl::is_scalar<T>,
                "rill: argmin and argmax compare single numbers; map each element to one first");
  if (source->extents.count() == 0) {
    Extremum<T, N> nothing{};
    nothing.index.fill(-1);
    return nothing;
  }
  return launch::index_type(source->extents.count()) == core::Type::I32
             ? extremum_by<Least, T, N, int>(source)
             : extremum_by<Least, T, N, std::int64_t>(source);
}

} // namespace algorithm

/// The sum of all elements, added in type U: by default 64 bits for integers, `float` for `half`, and else
/// the element's type. It is 0 for an empty stream.
template <class U = void, any_stream S>
[[nodiscard]] auto sum(const S& stream) {
  using T = ElementOf<S>;
  return algorithm::total_of<T,
                             std::conditional_t<std::is_void_v<U>, typename algorithm::Summed<T>::Type, U>>(
      launch::source_of(stream));
}

/// Folds all elements in row-major order with an associative operator. Throws ShapeError if there is none.
template <any_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, Op op) {
  return Scalar<ElementOf<S>>(
      algorithm::Fold::all(launch::source_of(stream), algorithm::untyped::Operator::of<ElementOf<S>>(op)));
}

/// The same, with `init` before the first element.
template <any_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, const ElementOf<S>& init, Op op) {
  using T = ElementOf<S>;
  if (stream.empty()) return init;
  const algorithm::untyped::Operator traced = algorithm::untyped::Operator::of<T>(op);
  const auto with_init = [&](const Value<T>& total) {
    const Value<T> first = dsl::emit::convert<T>(init);
    return traced(first, total);
  };
  const algorithm::Finish finish{dsl::Routine::of<T, T>(with_init), &types::description<T>};
  return Scalar<T>(algorithm::Fold::all(launch::source_of(stream), traced, &finish));
}

/// The first of the least, or greatest, elements and its position. NaN is skipped.
template <any_stream S>
[[nodiscard]] Scalar<Extremum<ElementOf<S>, S::rank>> argmin(const S& stream) {
  return algorithm::extremum_of<true, ElementOf<S>, S::rank>(launch::source_of(stream));
}
template <any_stream S>
[[nodiscard]] Scalar<Extremum<ElementOf<S>, S::rank>> argmax(const S& stream) {
  return algorithm::extremum_of<false, ElementOf<S>, S::rank>(launch::source_of(stream));
}

/// A buffer in which each element is the fold of one block of the stream. Each extent must divide the
/// stream's.
template <any_stream S, std::size_t N, class Op = Sum>
[[nodiscard]] Buffer<ElementOf<S>, N> reduce_to(const S& stream, const Shape<N>& shape, Op op = {}) {
  static_assert(S::rank == N, "rill: reduce_to keeps the rank; write extents of 1, or use reduce_axis");
  return Buffer<ElementOf<S>, N>(algorithm::Fold::to(launch::source_of(stream), shape.extents(),
                                                     algorithm::untyped::Operator::of<ElementOf<S>>(op)));
}

/// Folds along one dimension: a buffer of one rank less, or a Scalar.
template <std::size_t Axis, any_stream S, class Op = Sum>
[[nodiscard]] auto reduce_axis(const S& stream, Op op = {}) {
  static_assert(Axis < S::rank, "rill: the stream has no such axis; axes count from 0, outermost first");
  if constexpr (S::rank == 1)
    return rill::reduce(stream, op);
  else
    return Buffer<ElementOf<S>, S::rank - 1>(algorithm::Fold::along(
        launch::source_of(stream), Axis, algorithm::untyped::Operator::of<ElementOf<S>>(op)));
}

} // namespace rill
