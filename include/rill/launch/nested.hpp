#pragma once

// Kernel values as the arguments of a kernel that another kernel calls.

#include <rill/launch/binders.hpp>

#include <type_traits>

namespace rill::launch {

/// Gives the seed of parameter P for an argument inside a kernel.
template <class P>
struct Nested {
  template <class A>
  static auto seed(A&& argument) {
    if constexpr (!Parameter<P>::takes_argument) {
      return dsl::Unset{};
    } else {
      static_assert(
          std::is_same_v<std::remove_cvref_t<A>, P>,
          "rill: a called kernel takes its caller's Gather, Scatter, Atomic or Row as it is; declare "
          "both with the same element, rank and edge");
      return P(argument);
    }
  }
};

template <class T>
struct NestedValue {
  template <class A>
  static Value<T> seed(const A& argument) {
    return dsl::emit::accept<T>(argument);
  }
};
template <class T, std::size_t N>
struct Nested<Stream<T, N>> : NestedValue<T> {};
template <class T>
struct Nested<Uniform<T>> : NestedValue<T> {};

template <class T, bool IsRead>
struct NestedLocation {
  template <class A>
  static dsl::Location<T> seed(A&& argument) {
    if constexpr (requires {
                    {
                      static_cast<A&&>(argument).rill_parts().whole
                    } -> std::convertible_to<dsl::Location<T>>;
                  }) {
      static_assert(!IsRead || readable<A>,
                    "rill: a called kernel's InOut would read an Out or Scatter; pass an InOut or a Var");
      return static_cast<A&&>(argument).rill_parts().whole;
    } else {
      static_assert(dsl::never<A>,
                    "rill: a called kernel's Out or InOut needs something of its type to write "
                    "to; pass an Out, an InOut, a Var or an element such as s[i]");
      return {};
    }
  }
};
template <class T, std::size_t N>
struct Nested<Out<T, N>> : NestedLocation<T, false> {};
template <class T, std::size_t N>
struct Nested<InOut<T, N>> : NestedLocation<T, true> {};

} // namespace rill::launch
