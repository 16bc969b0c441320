#pragma once

// OpenCL's geometric functions, for vectors of any length and for scalars.

#include <rill/dsl/math.hpp>

#include <cstddef>
#include <limits>
#include <type_traits>

namespace rill::dsl {

/// A function of whole vectors, `Self::compute`.
template <class Self, class Rule = Real>
struct Geometric : Function {
  template <class... X>
  static auto lower(const X&... x) {
    return Self::compute(emit::convert<typename Lanes<typename Rule::template Type<X...>, X...>::Type>(x)...);
  }
};

struct Dot : Geometric<Dot, Promoted> {
  template <class T, std::size_t Last = types::leaf_count<T> - 1>
  static Value<Item<T>> compute(const Value<T>& a, const Value<T>& b) {
    const Value<Item<T>> x = emit::wrap<Item<T>>(a.rill_leaves[Last]);
    const Value<Item<T>> y = emit::wrap<Item<T>>(b.rill_leaves[Last]);
    if constexpr (Last == 0)
      return x * y;
    else
      return x * y + compute<T, Last - 1>(a, b);
  }
};

struct Cross : Geometric<Cross, Promoted> {
  template <class T>
  static Value<T> compute(const Value<T>& a, const Value<T>& b) {
    static_assert(types::leaf_count<T> >= 3,
                  "rill: cross needs vectors of 3 or 4 components; write make<float3>(v, 0)");
    const Value<Vector<Item<T>, 3>> product = a.yzx() * b.zxy() - a.zxy() * b.yzx();
    if constexpr (types::leaf_count<T> == 3)
      return product;
    else
      return make<T>(product, 0);
  }
};

/// Scales a vector by a power of two if its square would overflow or underflow.
template <class T>
struct Rescaled {
  using S = Item<T>;
  static constexpr bool is_float = std::is_same_v<S, float>;
  static constexpr double small_square = is_float ? 0x1p-100 : 0x1p-900;
  static constexpr double large_square = is_float ? 0x1p120 : 0x1p1000;
  static constexpr double up = is_float ? 0x1p100 : 0x1p600;
  static constexpr double down = is_float ? 0x1p-70 : 0x1p-600;

  explicit Rescaled(const Value<T>& v) : square(Dot::compute(v, v)), vector(v * factor(up, down)) {}

  [[nodiscard]] Value<S> factor(double if_small, double if_large) const {
    return select(square < small_square, if_small, select(square > large_square, if_large, Value<S>(1)));
  }

  Value<S> square;
  Value<T> vector;
};

template <bool IsFast>
struct Length : Geometric<Length<IsFast>> {
  template <class T>
  static Value<Item<T>> compute(const Value<T>& v) {
    if (IsFast || ir::Builder::current().fast_math()) return sqrt(Dot::compute(v, v));
    const Rescaled<T> scaled(v);
    return sqrt(Dot::compute(scaled.vector, scaled.vector)) * scaled.factor(1 / scaled.up, 1 / scaled.down);
  }
  template <class T>
  static Value<Item<T>> compute(const Value<T>& a, const Value<T>& b) {
    return compute<T>(a - b);
  }
};

template <bool IsFast>
struct Normalize : Geometric<Normalize<IsFast>> {
  template <class T>
  static Value<T> compute(const Value<T>& v) {
    if (IsFast || ir::Builder::current().fast_math()) return divide(v);
    // The infinite components alone give the direction.
    return divide<T>(select(any(isinf(v)), select(isinf(v), copysign(1, v), v * 0), Rescaled<T>(v).vector));
  }

  /// A zero vector stays as it is.
  template <class T>
  static Value<T> divide(const Value<T>& v) {
    const Value<Item<T>> square = Dot::compute(v, v);
    return v * select(square == 0, 1, rsqrt(square));
  }
};

} // namespace rill::dsl

namespace rill {

RILL_DSL_BINARY(dot, dsl::Dot)
RILL_DSL_BINARY(cross, dsl::Cross)
RILL_DSL_UNARY(length, dsl::Length<false>)
RILL_DSL_BINARY(distance, dsl::Length<false>)
RILL_DSL_UNARY(normalize, dsl::Normalize<false>)
/// These overflow or lose precision where the square of the length does.
RILL_DSL_UNARY(fast_length, dsl::Length<true>)
RILL_DSL_BINARY(fast_distance, dsl::Length<true>)
RILL_DSL_UNARY(fast_normalize, dsl::Normalize<true>)

} // namespace rill
