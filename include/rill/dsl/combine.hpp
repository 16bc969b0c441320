#pragma once

// Operators for reductions and scans. Each works on kernel values and on host values.

#include <rill/dsl/common.hpp>

#include <limits>
#include <type_traits>
#include <utility>

namespace rill {

namespace dsl {

template <bool Least>
struct Extreme {
  static constexpr bool is_commutative = true;

  template <class A, class B>
  auto operator()(const A& a, const B& b) const {
    if constexpr (operand<A> || operand<B>) {
      return Express<std::conditional_t<Least, Minimum, Maximum>, std::conditional_t<operand<A>, const A&, A>,
                     std::conditional_t<operand<B>, const B&, B>>(a, b);
    } else if constexpr (is_vector<A>) {
      A result = a;
      for (std::size_t i = 0; i < types::leaf_count<A>; ++i) result[i] = (*this)(a[i], b[i]);
      return result;
    } else {
      const bool is_nan = a != a;
      return is_nan || (Least ? b < a : a < b) ? b : a;
    }
  }

  template <class T>
  static constexpr T identity() {
    using Limits = std::numeric_limits<std::conditional_t<std::is_same_v<T, half>, float, T>>;
    if constexpr (is_vector<T>)
      return types::spread<Item<T>, types::leaf_count<T>>(identity<Item<T>>());
    else if constexpr (Limits::has_infinity)
      return Least ? Limits::infinity() : -Limits::infinity();
    else
      return Least ? Limits::max() : Limits::lowest();
  }
};

} // namespace dsl

struct Sum {
  static constexpr bool is_commutative = true;

  template <class A, class B>
  auto operator()(const A& a, const B& b) const {
    return a + b;
  }
  template <class T>
  static constexpr T identity() {
    return T{};
  }
};

/// Min and Max skip a NaN.
struct Min : dsl::Extreme<true> {};
struct Max : dsl::Extreme<false> {};

namespace dsl {

template <class Op>
struct Commutative {
  static constexpr bool is_commutative = true;
  Op op;

  template <class A, class B>
  auto operator()(const A& a, const B& b) const {
    return op(a, b);
  }
  [[nodiscard]] auto identity() const
    requires requires(const Op& inner) { inner.identity(); }
  {
    return op.identity();
  }
};

/// An operator whose operands may be taken in any fixed order.
template <class Op>
concept commutes = requires { requires std::remove_cvref_t<Op>::is_commutative; };

} // namespace dsl

/// Promises that `op(a, b)` equals `op(b, a)`, which lets a reduction pick the fastest order.
template <class Op>
constexpr dsl::Commutative<Op> commutative(Op op) {
  return {std::move(op)};
}

} // namespace rill
