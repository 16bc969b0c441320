#pragma once

#include <rill/core/error.hpp>
#include <rill/core/extents.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

namespace rill {

namespace core {

/// Throws ShapeError for a negative extent, or if the count of elements exceeds 63 bits.
inline void validate(const Extents& extents) {
  std::int64_t count = 1;
  bool overflows = false;
  bool is_empty = false;
  for (std::size_t d = 0; d < extents.rank; ++d) {
    if (extents.of[d] < 0)
      throw ShapeError("the shape " + to_string(extents) + " has a negative extent; extents start at 0");
    overflows = __builtin_mul_overflow(count, extents.of[d], &count) || overflows;
    is_empty = is_empty || extents.of[d] == 0;
  }
  if (overflows && !is_empty)
    throw ShapeError("the shape " + to_string(extents) + " overflows: it has 2^63 elements or more");
}

} // namespace core

/// The extents of a buffer or a domain, outermost first: `Shape{rows, cols}`.
template <std::size_t N>
class Shape {
  static_assert(N >= 1 && N <= core::max_rank, "rill: a shape has 1 to 4 extents; fold the others into one");

public:
  static constexpr std::size_t rank = N;

  constexpr Shape() = default;
  template <std::integral... Extent>
    requires(sizeof...(Extent) == N)
  constexpr explicit(N == 1) Shape(Extent... extents) : of_{static_cast<std::int64_t>(extents)...} {}
  constexpr explicit Shape(const core::Extents& extents) { std::copy_n(extents.of.begin(), N, of_.begin()); }

  constexpr std::int64_t operator[](std::size_t dimension) const { return of_.at(dimension); }
  constexpr std::int64_t& operator[](std::size_t dimension) { return of_.at(dimension); }
  [[nodiscard]] constexpr const std::int64_t* begin() const { return of_.data(); }
  [[nodiscard]] constexpr const std::int64_t* end() const { return of_.data() + N; }
  template <std::size_t D>
  [[nodiscard]] constexpr std::int64_t get() const {
    return std::get<D>(of_);
  }

  /// The number of elements.
  [[nodiscard]] constexpr std::int64_t count() const { return unchecked().count(); }

  /// Every use of a shape goes through here. Throws as `core::validate` does.
  [[nodiscard]] core::Extents extents() const {
    const core::Extents result = unchecked();
    core::validate(result);
    return result;
  }

  friend bool operator==(const Shape&, const Shape&) = default;
  friend std::string to_string(const Shape& shape) { return core::to_string(shape.unchecked()); }
  template <typename Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const Shape& shape) {
    return out << to_string(shape);
  }

private:
  [[nodiscard]] constexpr core::Extents unchecked() const {
    core::Extents result{.rank = N};
    std::copy_n(of_.begin(), N, result.of.begin());
    return result;
  }

  std::array<std::int64_t, N> of_{};
};

template <std::integral... Extent>
Shape(Extent...) -> Shape<sizeof...(Extent)>;

} // namespace rill

// For `auto [rows, cols] = image.shape();`.
template <std::size_t N>
struct std::tuple_size<rill::Shape<N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t D, std::size_t N>
struct std::tuple_element<D, rill::Shape<N>> {
  using type = std::int64_t;
};
