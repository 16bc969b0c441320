#pragma once

// What the ways of sharing memory with the host have in common.

#include <rill/launch/buffer.hpp>
#include <rill/runtime/storage.hpp>

#include <ranges>
#include <type_traits>

namespace rill::launch {

/// The element type of a buffer or view, `const` if it cannot be written through a `B`.
template <buffer_like B>
using AccessibleElement = std::conditional_t<mutable_buffer<B>, typename std::remove_cvref_t<B>::value_type,
                                             const typename std::remove_cvref_t<B>::value_type>;

/// A host range that outlives the expression which names it.
template <class Range>
concept lasting_range = host_range<Range> && (std::is_lvalue_reference_v<Range> ||
                                              std::ranges::enable_borrowed_range<std::remove_cv_t<Range>>);

inline runtime::ByteRange contiguous_range(const Elements& elements) {
  return {elements.layout().offset, elements.layout().offset + elements.bytes()};
}

} // namespace rill::launch
