#pragma once

// The types in which sums are taken.

#include <rill/dsl/combine.hpp>
#include <rill/launch/lazy.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace rill::algorithm {

/// The type in which `sum` adds T by default.
template <class T>
struct Summed {
  using Type = T;
};
template <class T>
  requires std::is_integral_v<types::Item<T>>
struct Summed<T> {
  using Item = types::Item<T>;
  // Narrow numbers promote to signed ones, as in C++, so that a difference of sums does not wrap.
  using Wide = std::conditional_t<std::is_signed_v<Item> || sizeof(Item) < 4, std::int64_t, std::uint64_t>;
  using Type = std::conditional_t<sizeof(Item) == 8, T, dsl::WithItem<T, Wide>>;
};
template <class T>
  requires std::is_same_v<types::Item<T>, half>
struct Summed<T> {
  using Type = dsl::WithItem<T, float>;
};

/// The type in which blocks and runs of T are folded: a Sum of narrow integers is taken in `int`.
template <class T, class Op>
struct Folded {
  using Type = T;
};
template <class T>
  requires(std::is_integral_v<types::Item<T>> && sizeof(types::Item<T>) < 4)
struct Folded<T, Sum> {
  using Type = dsl::WithItem<T, int>;
};
template <class S, class Op>
using FoldedOf = typename Folded<ElementOf<S>, Op>::Type;

/// A stream's source with its elements converted to U, for a consumer that runs at once.
template <class U, any_stream S>
launch::Source::Pointer source_as(const S& stream) {
  using T = ElementOf<S>;
  if constexpr (std::is_same_v<T, U>)
    return launch::source_of(stream);
  else
    return launch::Fusion::map(
        dsl::Routine::of<U, T>([](const Value<T>& x) { return dsl::emit::convert<U>(x); }),
        types::description<U>, {launch::source_of(stream)});
}

} // namespace rill::algorithm
