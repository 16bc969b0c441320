#pragma once

// The typed side of the algorithms: it traces a caller's lambdas for code that is not a template.

#include <rill/algorithm/untyped/operator.hpp>
#include <rill/dsl/routine.hpp>
#include <rill/launch/lazy.hpp>

#include <concepts>

namespace rill::ordering {

template <class... T, class Test>
dsl::Routine test_on(Test& test) {
  static_assert(
      std::invocable<Test&, const Value<T>&...>,
      "rill: a predicate takes one element and a comparator two; write [](auto x) { return ...; } or "
      "[](auto a, auto b) { return ...; }");
  return dsl::Routine::of<bool, T...>([&](const Value<T>&... values) {
    return dsl::emit::wrap<bool>(dsl::emit::condition(test(values...)));
  });
}

/// The type of a new buffer for a stream's elements.
template <class S>
struct Stored {
  static_assert(element<ElementOf<S>>,
                "rill: a buffer cannot hold bool; map the stream through cast<int>(v)");
  using Type = ElementOf<S>;
};

} // namespace rill::ordering
