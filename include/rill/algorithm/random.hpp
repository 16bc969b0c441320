#pragma once

// Random streams. An element depends on the seed and its row-major number alone.

#include <rill/algorithm/philox.hpp>
#include <rill/algorithm/variates.hpp>
#include <rill/core/shape.hpp>
#include <rill/launch/map.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill {

namespace algorithm {

template <class T, bool IsNormal>
struct Random {
  using Item = types::Item<T>;
  static_assert(
      dsl::is_number<T> && (std::is_floating_point_v<Item> ||
                            (!IsNormal && std::is_integral_v<Item> && !std::is_same_v<Item, bool>)),
      "rill: a random stream holds float or double, their vectors, or for random_uniform integers; map it "
      "with cast<T> to get another type");
  static constexpr bool is_wide = sizeof(Item) == 8;
  using Word = std::conditional_t<is_wide, std::uint64_t, std::uint32_t>;
  using Seed = std::conditional_t<sizeof(T) != 0, std::uint64_t, void>;

  /// The components of a vector are neighbours in the stream of scalars.
  template <class I>
  static Value<T> element(const Value<I>& number, const Value<Seed>& seed) {
    if constexpr (dsl::is_scalar<T>) {
      return scalar(number, seed);
    } else {
      Value<T> result{dsl::Unset{}};
      for (Seed k = 0; k < types::leaf_count<T>; ++k)
        result.rill_leaves[k] =
            scalar<Seed>(cast<Seed>(number) * Seed{types::leaf_count<T>} + k, seed).rill_leaves[0];
      return result;
    }
  }

  template <std::size_t N>
  static Lazy<T, N> stream(const Shape<N>& shape, std::uint64_t seed) {
    constexpr std::int64_t run = dsl::is_scalar<T> ? (is_wide ? 2 : 4) : 1;
    const auto with_index = [&]<class I>(I /*type*/) {
      return rill::map(&element<I>,
                       Lazy<I, N>(launch::Source::index(shape.extents(), types::description<I>, run)),
                       Scalar<Seed>(seed));
    };
    return launch::index_type(shape.extents().count()) == core::Type::I32 ? with_index(int{})
                                                                          : with_index(std::int64_t{});
  }

private:
  /// One counter serves four narrow scalars or two wide ones. Uniform and normal streams use different
  /// counters.
  template <class I>
  static Value<Item> scalar(const Value<I>& number, const Value<Seed>& seed) {
    using Part = std::conditional_t<sizeof(I) != 0, std::uint32_t, void>;
    const Value<Seed> block = cast<Seed>(number >> (is_wide ? 1 : 2));
    const auto bits =
        rill::philox(make<uint4>(cast<Part>(block), cast<Part>(block >> 32), Part{IsNormal}, Part{0}),
                     make<uint2>(cast<Part>(seed), cast<Part>(seed >> 32)));
    const auto word = [&](int which) -> Value<Word> {
      if constexpr (is_wide)
        return cast<Word>(bits[2 * which]) | cast<Word>(bits[2 * which + 1]) << 32;
      else
        return select((number & I{2}) != I{0}, bits[2 + which], bits[which]);
    };
    const Value<bool> is_odd = (number & I{1}) != I{0};
    if constexpr (IsNormal)
      return Variates<Item>::normal(word(0), word(1), is_odd);
    else if constexpr (std::is_integral_v<Item>)
      return cast<Item>(select(is_odd, word(1), word(0)));
    else
      return Variates<Item>::uniform(select(is_odd, word(1), word(0)));
  }
};

template <class T, bool IsNormal, class Number, class Seed>
Value<T> random_element(const Number& number, const Seed& seed) {
  static_assert(
      std::is_integral_v<dsl::TypeOf<Number>> && std::is_integral_v<dsl::TypeOf<Seed>>,
      "rill: a random value needs one integer for its number and one for its seed; number a position as "
      "row * cols + col");
  using I = decltype(+dsl::TypeOf<Number>{});
  return Random<T, IsNormal>::element(dsl::emit::convert<I>(number), dsl::emit::convert<std::uint64_t>(seed));
}

} // namespace algorithm

/// Floats that are uniform in [0, 1), or integers with all bits random.
template <class T = float, std::size_t N>
[[nodiscard]] Lazy<T, N> random_uniform(const Shape<N>& shape, std::uint64_t seed) {
  return algorithm::Random<T, false>::stream(shape, seed);
}
template <class T = float, std::integral Length>
[[nodiscard]] Lazy<T, 1> random_uniform(Length length, std::uint64_t seed) {
  return algorithm::Random<T, false>::stream(Shape<1>(length), seed);
}
/// Inside a kernel: the element of that stream which has this row-major number.
template <class T = float, dsl::operand Number, dsl::operand Seed>
[[nodiscard]] Value<T> random_uniform(const Number& number, const Seed& seed) {
  return algorithm::random_element<T, false>(number, seed);
}
template <class T = float, dsl::operand Number>
[[nodiscard]] Value<T> random_uniform(const Number& number, std::uint64_t seed) {
  return algorithm::random_element<T, false>(number, seed);
}

/// Floats that are normal with mean 0 and variance 1.
template <class T = float, std::size_t N>
[[nodiscard]] Lazy<T, N> random_normal(const Shape<N>& shape, std::uint64_t seed) {
  return algorithm::Random<T, true>::stream(shape, seed);
}
template <class T = float, std::integral Length>
[[nodiscard]] Lazy<T, 1> random_normal(Length length, std::uint64_t seed) {
  return algorithm::Random<T, true>::stream(Shape<1>(length), seed);
}
template <class T = float, dsl::operand Number, dsl::operand Seed>
[[nodiscard]] Value<T> random_normal(const Number& number, const Seed& seed) {
  return algorithm::random_element<T, true>(number, seed);
}
template <class T = float, dsl::operand Number>
[[nodiscard]] Value<T> random_normal(const Number& number, std::uint64_t seed) {
  return algorithm::random_element<T, true>(number, seed);
}

} // namespace rill
