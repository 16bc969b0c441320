#pragma once

// Algorithms that keep some of a stream, in row-major order. Each waits for the length of its result.

#include <rill/algorithm/ordering/routines.hpp>
#include <rill/algorithm/summed.hpp>

#include <source_location>
#include <utility>

namespace rill {

namespace ordering {

/// Without a predicate it keeps the elements that differ from the one before.
RILL_DECL launch::Elements keep_some(const launch::Source::Pointer& source, const dsl::Routine* predicate,
                                     const std::source_location& where);
RILL_DECL std::pair<launch::Elements, launch::Elements> fold_runs(const launch::Source::Pointer& keys,
                                                                  const launch::Source::Pointer& values,
                                                                  const untyped::Operator& op,
                                                                  const std::source_location& where);

} // namespace ordering

/// The elements for which `predicate` holds.
template <any_stream S, class Predicate>
[[nodiscard]] Buffer<typename ordering::Stored<S>::Type, 1>
filter(const S& stream, Predicate predicate,
       const std::source_location& where = std::source_location::current()) {
  const dsl::Routine test = ordering::test_on<ElementOf<S>>(predicate);
  return Buffer<ElementOf<S>, 1>(ordering::keep_some(launch::source_of(stream), &test, where));
}

/// The first of each run of equal elements. Vectors and structs are equal if all their numbers are.
template <any_stream S>
[[nodiscard]] Buffer<typename ordering::Stored<S>::Type, 1>
unique(const S& stream, const std::source_location& where = std::source_location::current()) {
  return Buffer<ElementOf<S>, 1>(ordering::keep_some(launch::source_of(stream), nullptr, where));
}

/// For each run of equal keys, its first key and the fold of its values. The two streams have one shape. A
/// Sum of narrow integers is taken in `int`.
template <any_stream Keys, any_stream Values, class Op = Sum>
[[nodiscard]] std::pair<Buffer<typename ordering::Stored<Keys>::Type, 1>,
                        Buffer<algorithm::FoldedOf<Values, Op>, 1>>
reduce_by_key(const Keys& keys, const Values& values, Op op = {},
              const std::source_location& where = std::source_location::current()) {
  using T = algorithm::FoldedOf<Values, Op>;
  const auto [firsts, folds] = ordering::fold_runs(launch::source_of(keys), algorithm::source_as<T>(values),
                                                   untyped::Operator::of<T>(op), where);
  return {Buffer<ElementOf<Keys>, 1>(firsts), Buffer<T, 1>(folds)};
}

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/filter.ipp>
#endif
