#pragma once

#include <rill/launch/binders.hpp>
#include <rill/launch/buffer.hpp>
#include <rill/launch/fusion.hpp>
#include <rill/launch/reader.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill {

template <class T, std::size_t N = 1>
class Lazy;

namespace launch {
/// No buffer holds `bool`, so those are stored as bytes of 0 and 1.
template <class T>
using Storable = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;

template <class S>
inline constexpr bool is_lazy = false;
template <class T, std::size_t N>
inline constexpr bool is_lazy<Lazy<T, N>> = true;
} // namespace launch

/// A Buffer, View or Lazy, however qualified. Each has `value_type`, `rank`, `shape()`, `size()` and
/// `device()`.
template <class S>
concept any_stream = launch::buffer_like<S> || launch::is_lazy<std::remove_cvref_t<S>>;

/// The type of a stream's elements.
template <class S>
using ElementOf = typename std::remove_cvref_t<S>::value_type;

/// Elements that are computed inside whatever consumes them. They keep the values that their inputs had when
/// the stream was made. Copies are cheap.
template <class T, std::size_t N>
class Lazy {
  static_assert(types::value<T>, "rill: a lazy stream holds numbers, their vectors, std::complex or structs; "
                                 "declare a struct with RILL_STRUCT(Type, fields...)");
  using Stored = launch::Storable<T>;

public:
  using value_type = T;
  static constexpr std::size_t rank = N;

  /// Has no elements.
  Lazy()
      : source_(launch::Source::memory({nullptr, {{N}}, launch::element_type<T>}, types::description<T>)) {}
  /// The present contents of a buffer or view.
  template <launch::buffer_like B>
    requires(std::same_as<ElementOf<B>, T> && B::rank == N)
  Lazy(const B& buffer)
      : source_(launch::Source::memory(buffer.elements().snapshot(), types::description<T>)) {}
  /// For the library.
  explicit Lazy(launch::Source::Pointer source) : source_(std::move(source)) {}

  // A move copies, so that no stream is ever without a source.
  Lazy(const Lazy&) = default;
  Lazy& operator=(const Lazy&) & = default;
  ~Lazy() = default;

  [[nodiscard]] Shape<N> shape() const { return Shape<N>(source_->extents); }
  [[nodiscard]] std::int64_t extent(std::size_t dimension) const { return shape()[dimension]; }
  [[nodiscard]] std::int64_t size() const { return source_->extents.count(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  /// The device of its inputs, or the default one if it reads no buffer.
  [[nodiscard]] Device device() const { return source_->device(); }

  /// The same elements in row-major order.
  template <std::size_t M>
  [[nodiscard]] Lazy<T, M> reshaped(const Shape<M>& shape) const {
    return Lazy<T, M>(launch::Fusion::reshaped(source_, shape.extents()));
  }

  /// Computes the elements into a new buffer.
  [[nodiscard]] Buffer<Stored, N> evaluate() const {
    return Buffer<Stored, N>(launch::Fusion::evaluate(source_));
  }
  operator Buffer<Stored, N>() const { return evaluate(); }
  [[nodiscard]] std::vector<Stored> to_vector() const { return evaluate().to_vector(); }

  /// For the library.
  [[nodiscard]] const launch::Source::Pointer& source() const { return source_; }

private:
  launch::Source::Pointer source_;
};

template <launch::buffer_like B>
Lazy(const B&) -> Lazy<ElementOf<B>, B::rank>;
template <class T, std::size_t N>
Buffer(const Lazy<T, N>&) -> Buffer<launch::Storable<T>, N>;

namespace launch {

/// A stream's source, for a consumer that runs at once: it keeps no snapshot of a buffer.
template <any_stream S>
Source::Pointer source_of(const S& stream) {
  if constexpr (is_lazy<S>)
    return stream.source();
  else
    return Source::memory(stream.elements(), types::description<ElementOf<S>>);
}

/// A stream's elements in row-major order, for a consumer that runs at once.
template <any_stream S>
Lazy<ElementOf<S>, 1> in_order(const S& stream) {
  return Lazy<ElementOf<S>, 1>(Source::flattened(launch::source_of(stream)));
}

template <class P, class T, std::size_t N, ir::Access = Parameter<P>::access>
struct LazyBinder {
  static_assert(dsl::never<P>, "rill: a lazy stream binds only to a Stream or Gather; evaluate it into a "
                               "Buffer, and pass that");
};

template <class P, class T, std::size_t N>
struct LazyBinder<P, T, N, ir::Access::Stream> : Matches<P, T, N>, Reader {
  explicit LazyBinder(const Lazy<T, N>& lazy) : Reader(lazy.source(), true) {}

  Value<T> seed(std::int32_t parameter) {
    declare(parameter);
    Value<T> value{dsl::Unset{}};
    read({}, value.rill_leaves.data());
    return value;
  }
};

template <class P, class T, std::size_t N>
struct LazyBinder<P, T, N, ir::Access::Gather> : Matches<P, T, N>, GatherReader {
  explicit LazyBinder(const Lazy<T, N>& lazy) : GatherReader(lazy.source(), Parameter<P>::edge) {}
};

template <buffer_parameter P, class A>
  requires is_lazy<std::remove_const_t<A>>
struct Binder<P, A> final : LazyBinder<P, ElementOf<A>, A::rank> {
  using LazyBinder<P, ElementOf<A>, A::rank>::LazyBinder;
};

template <class T, std::size_t N>
struct Settle<Lazy<T, N>> {
  static const Buffer<T, N> get(const Lazy<T, N>& lazy) {
    return lazy.evaluate();
  } // NOLINT(*-const-return-type)
};

} // namespace launch

/// Computes `source` into `target`, which has its shape and may be among its inputs.
template <class T, std::size_t N, launch::buffer_like Target>
void copy(const Lazy<T, N>& source, Target&& target) {
  static_assert(launch::mutable_buffer<Target>,
                "rill: copy(source, target) writes its second argument, so that cannot be const");
  static_assert(std::same_as<T, ElementOf<Target>> && N == std::remove_cvref_t<Target>::rank,
                "rill: copy needs one element type and one rank; use reshaped(), or a map with cast<T>()");
  launch::Fusion::evaluate(source.source(), target.elements());
}

} // namespace rill
