#pragma once

#include <rill/dsl/place.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace rill::dsl {

/// Elements that code gives in place of a memory, as when a lazy stream feeds a Gather.
class Computed {
public:
  /// Applies the Gather's edge policy to `index`, and fills in the element's leaves.
  virtual void read(std::span<const Ref> index, Ref* leaves) const = 0;
  [[nodiscard]] virtual Ref extent(std::size_t dimension, core::Type type) const = 0;

protected:
  ~Computed() = default;
};

/// A memory with some of its subscripts applied.
struct Cursor {
  std::uint32_t memory = 0;
  Ref reference{};
  /// The flags of each subscript.
  std::uint8_t flags = 0;
  /// The next dimension.
  std::size_t depth = 0;
  /// If set, it stands in for the memory, and the subscripts gather in `index`.
  const Computed* computed = nullptr;
  std::array<Ref, core::max_rank> index{};

  static Cursor whole(std::uint32_t memory) { return {memory, ir::Builder::current().whole(memory)}; }

  void step(Ref subscript) {
    index[depth++] = subscript;
    if (computed == nullptr) reference = ir::Builder::current().subscript(reference, subscript, flags);
  }

  [[nodiscard]] Ref extent(std::size_t dimension, core::Type type) const {
    return computed != nullptr ? computed->extent(dimension, type)
                               : ir::Builder::current().extent(memory, dimension, type);
  }
};

/// Defined in atomic.hpp.
template <class T>
class AtomicElement;

/// `int` or `std::int64_t`.
template <class I>
concept position_type = std::signed_integral<I> && sizeof(I) >= 4;

namespace emit {

template <std::size_t Rank, std::integral D>
std::size_t dimension(D d) {
  if (static_cast<std::uint64_t>(d) >= Rank)
    emit::refuse_subscript("dimension", static_cast<std::int64_t>(d), Rank);
  return static_cast<std::size_t>(d);
}

} // namespace emit

/// Something that needs `Rank` more subscripts to give an element. A vector supplies several at once.
template <class T, std::size_t Rank, Mode M, bool HasEffect = false>
class Indexer : public KernelObject {
public:
  using RillType = T;
  static constexpr bool rill_needs_access = true;
  static constexpr bool rill_readable = is_readable<M>;
  static constexpr bool rill_writable = is_writable<M>;

  explicit Indexer(const Cursor& cursor) : rill_cursor(cursor) {}
  Indexer(const Indexer&) = default;
  ~Indexer() = default;

  void operator=(const Indexer& /*other*/) const { static_cast<void>(rill_value()); }
  template <class X>
  void operator=(const X& /*x*/) const {
    emit::allow_write<M>();
    static_cast<void>(rill_value());
  }

  template <operand Index>
  auto operator[](Index&& index) const {
    constexpr bool marked = HasEffect || has_effect<Index>;
    return advance<marked>(emit::subscripts(index));
  }
  template <host Index>
  auto operator[](Index index) const {
    return advance<HasEffect>(emit::subscripts(index));
  }

  template <position_type I = int, std::integral D>
  [[nodiscard]] Value<I> extent(D dimension) const {
    return emit::wrap<I>(
        rill_cursor.extent(rill_cursor.depth + emit::dimension<Rank>(dimension), types::scalar_type<I>));
  }

  [[nodiscard]] Value<T> rill_value() const {
    static_assert(never<T>,
                  "rill: this is a whole buffer or array, not an element; give it one subscript for "
                  "each dimension, as in g[row][col] or g[indexof(s)]");
    return {};
  }

  Cursor rill_cursor;

private:
  template <bool Marked, std::size_t Count>
  [[nodiscard]] auto advance(const std::array<Ref, Count>& subscripts) const {
    static_assert(Count <= Rank, "rill: there are more subscripts than dimensions; pick some with v[d]");
    Cursor next = rill_cursor;
    for (const Ref subscript : subscripts) next.step(subscript);
    const Slot start{next.reference, 0};
    if constexpr (Count < Rank) {
      return Indexer<T, Rank - Count, M, Marked>(next);
    } else if constexpr (M == Mode::Atomic) {
      return AtomicElement<T>(next.reference);
    } else if constexpr (M == Mode::Value) {
      return Fixed<T, M, Marked>(Location<T>::at(start).load());
    } else if constexpr (M == Mode::Gather) {
      if (next.computed == nullptr) return Fixed<T, M, Marked>(Value<T>::rill_fetch(start));
      Value<T> element{Unset{}};
      next.computed->read({next.index.data(), next.depth}, element.rill_leaves.data());
      return Fixed<T, M, Marked>(element);
    } else {
      return Place<T, M, Marked>(Location<T>::at(start));
    }
  }
};

namespace emit {

/// For the library's own kernels: the same elements with no bounds checks.
template <class T, std::size_t Rank, Mode M>
Indexer<T, Rank, M> unchecked(const Indexer<T, Rank, M>& elements) {
  Cursor cursor = elements.rill_cursor;
  cursor.flags = ir::flag::unchecked;
  return Indexer<T, Rank, M>(cursor);
}

} // namespace emit
} // namespace rill::dsl
