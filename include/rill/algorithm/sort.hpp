#pragma once

// Stable sorts in place. Numbers take a radix sort, also under a comparator that is just `<` or `>`; any
// other comparator takes a merge sort.

#include <rill/algorithm/ordering/column.hpp>
#include <rill/algorithm/ordering/routines.hpp>

#include <source_location>
#include <type_traits>

namespace rill {

namespace ordering {

/// Without a comparator the keys are numbers.
RILL_DECL void sort_columns(const Column& keys, const Column* values, const dsl::Routine* less,
                            const std::source_location& where);

template <class B>
Column column_of(B& buffer) {
  static_assert(launch::mutable_buffer<B&>,
                "rill: a sort works in place, so it needs a Buffer or View that can be "
                "written; clone() a const one, and evaluate() a lazy stream");
  static_assert(B::rank == 1, "rill: a sort takes one dimension; pass a reshaped(...) or slice(...) view");
  return {buffer.elements(), &types::description<ElementOf<B>>};
}

template <class B>
Column numbers_of(B& buffer) {
  static_assert(types::scalar<ElementOf<B>>,
                "rill: only numbers have an order of their own; pass a comparator "
                "such as [](auto a, auto b) { return a.x() < b.x(); }");
  return ordering::column_of(buffer);
}

} // namespace ordering

/// Ascending. NaN comes last, and -0.0 equals 0.0.
template <any_stream B>
void sort(B&& buffer, const std::source_location& where = std::source_location::current()) {
  ordering::sort_columns(ordering::numbers_of(buffer), nullptr, nullptr, where);
}

/// If `less` is no strict order, the result is still a permutation.
template <any_stream B, class Less>
  requires(!std::is_same_v<Less, std::source_location>)
void sort(B&& buffer, Less less, const std::source_location& where = std::source_location::current()) {
  const dsl::Routine test = ordering::test_on<ElementOf<B>, ElementOf<B>>(less);
  ordering::sort_columns(ordering::column_of(buffer), nullptr, &test, where);
}

/// Sorts the keys, and moves each value with its key. The two have one length and no byte in common.
template <any_stream Keys, any_stream Values>
void sort_by_key(Keys&& keys, Values&& values,
                 const std::source_location& where = std::source_location::current()) {
  const ordering::Column moved = ordering::column_of(values);
  ordering::sort_columns(ordering::numbers_of(keys), &moved, nullptr, where);
}

template <any_stream Keys, any_stream Values, class Less>
  requires(!std::is_same_v<Less, std::source_location>)
void sort_by_key(Keys&& keys, Values&& values, Less less,
                 const std::source_location& where = std::source_location::current()) {
  const dsl::Routine test = ordering::test_on<ElementOf<Keys>, ElementOf<Keys>>(less);
  const ordering::Column moved = ordering::column_of(values);
  ordering::sort_columns(ordering::column_of(keys), &moved, &test, where);
}

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/sort.ipp>
#endif
