#pragma once

#include <rill/algorithm/fold.hpp>
#include <rill/algorithm/summed.hpp>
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
    untyped::Word rest{builder.convert(core::Type::I64, best.rill_leaves[1])};
    for (std::size_t d = N; d-- > 0;) {
      untyped::Word index = rest;
      if (d > 0) {
        const untyped::Word extent{builder.literal(core::Type::I64, extents.of[d])};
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
  return Scalar<Extremum<T, N>>(Fold::all(pairs, untyped::Operator::of<Pair>(Better<Least>{}), &finish));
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
  using Total = std::conditional_t<std::is_void_v<U>, typename algorithm::Summed<T>::Type, U>;
  static_assert(
      dsl::is_number<T> && dsl::same_shape<T, Total>,
      "rill: sum adds numbers and vectors in a type of their shape; use reduce(s, op) for a struct");
  if (stream.empty()) return Scalar<Total>();
  return Scalar<Total>(
      algorithm::Fold::all(algorithm::source_as<Total>(stream), untyped::Operator::of<Total>(Sum{})));
}

/// Folds all elements in row-major order with an associative operator. Throws ShapeError if there is none.
template <any_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, Op op) {
  return Scalar<ElementOf<S>>(
      algorithm::Fold::all(launch::source_of(stream), untyped::Operator::of<ElementOf<S>>(op)));
}

/// The same, with `init` before the first element.
template <any_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, const ElementOf<S>& init, Op op) {
  using T = ElementOf<S>;
  if (stream.empty()) return init;
  const untyped::Operator traced = untyped::Operator::of<T>(op);
  const auto with_init = [&](const Value<T>& total) {
    return untyped::applied<T>(op, dsl::emit::convert<T>(init), total);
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

/// The least, or greatest, element. NaN is skipped. Throws ShapeError if there is none.
template <any_stream S>
[[nodiscard]] Scalar<ElementOf<S>> min(const S& stream) {
  return rill::reduce(stream, Min{});
}
template <any_stream S>
[[nodiscard]] Scalar<ElementOf<S>> max(const S& stream) {
  return rill::reduce(stream, Max{});
}

/// A buffer in which each element is the fold of one block of the stream. Each extent must divide the
/// stream's. A Sum of narrow integers is taken in `int`.
template <any_stream S, std::size_t N, class Op = Sum>
[[nodiscard]] Buffer<algorithm::FoldedOf<S, Op>, N> reduce_to(const S& stream, const Shape<N>& shape,
                                                              Op op = {}) {
  static_assert(S::rank == N, "rill: reduce_to keeps the rank; write extents of 1, or use reduce_axis");
  using T = algorithm::FoldedOf<S, Op>;
  return Buffer<T, N>(
      algorithm::Fold::to(algorithm::source_as<T>(stream), shape.extents(), untyped::Operator::of<T>(op)));
}

/// The same along one dimension: a buffer of one rank less, or a Scalar.
template <std::size_t Axis, any_stream S, class Op = Sum>
[[nodiscard]] auto reduce_axis(const S& stream, Op op = {}) {
  static_assert(Axis < S::rank, "rill: the stream has no such axis; axes count from 0, outermost first");
  using T = algorithm::FoldedOf<S, Op>;
  const launch::Source::Pointer source = algorithm::source_as<T>(stream);
  if constexpr (S::rank == 1)
    return Scalar<T>(algorithm::Fold::all(source, untyped::Operator::of<T>(op)));
  else
    return Buffer<T, S::rank - 1>(algorithm::Fold::along(source, Axis, untyped::Operator::of<T>(op)));
}

} // namespace rill
