#pragma once

// The types of a kernel's parameters. Each is made from a seed that the launch prepares.

#include <rill/dsl/atomic.hpp>
#include <rill/dsl/indexer.hpp>
#include <rill/dsl/place.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>

namespace rill {

namespace dsl {

template <ir::Edge E>
struct EdgePolicy {
  static constexpr ir::Edge edge = E;
};
/// For the library's own kernels, whose subscripts are known to be in range.
using Unchecked = EdgePolicy<ir::Edge::Unchecked>;

} // namespace dsl

/// What a Gather does with a subscript out of range.
using Checked = dsl::EdgePolicy<ir::Edge::Checked>; ///< faults
using Clamp = dsl::EdgePolicy<ir::Edge::Clamp>;     ///< reads the nearest element
using Wrap = dsl::EdgePolicy<ir::Edge::Wrap>;       ///< repeats the buffer
using Mirror = dsl::EdgePolicy<ir::Edge::Mirror>;   ///< reflects the buffer
using Zero = dsl::EdgePolicy<ir::Edge::Zero>;       ///< reads zero

namespace dsl {

template <class T, std::size_t N>
struct Declared {
  static_assert(element<T>, "rill: a buffer holds integers, floats, their vectors, std::complex or structs; "
                            "declare a struct with RILL_STRUCT(Type, fields...), and keep a bool in a uchar");
  static_assert(N >= 1 && N <= core::max_rank,
                "rill: a parameter's rank is 1 to 4; fold other dimensions into one");
  static constexpr std::size_t rank = N;
};

/// One integer for each dimension, outermost first.
template <class I, std::size_t N>
class Position : public Value<Lanewise<I, N>> {
  static_assert(position_type<I> && N >= 1 && N <= core::max_rank,
                "rill: a position has 1 to 4 dimensions, of int or std::int64_t");

public:
  /// `coordinate(builder, dimension, type)` gives each leaf.
  template <class Coordinate>
    requires std::invocable<Coordinate, ir::Builder&, std::size_t, core::Type>
  explicit Position(Coordinate coordinate) : Value<Lanewise<I, N>>(Unset{}) {
    for (std::size_t d = 0; d < N; ++d)
      this->rill_leaves[d] = coordinate(ir::Builder::current(), d, types::scalar_type<I>);
  }
  using Value<Lanewise<I, N>>::operator=;

  template <operand Index>
  Value<I> operator[](const Index& dimension) const {
    return this->rill_at(dimension);
  }
  template <std::integral Index>
  Value<I> operator[](Index dimension) const {
    return emit::wrap<I>(this->rill_leaves[emit::dimension<N>(dimension)]);
  }
};

struct InstancePosition {
  Ref operator()(ir::Builder& builder, std::size_t dimension, core::Type type) const {
    return builder.position(dimension, type);
  }
};

/// A parameter whose buffer has the domain's shape.
template <class Base, std::size_t N>
class InDomain : public Base {
public:
  static constexpr std::size_t rill_domain_rank = N;

  template <class Seed>
  explicit InDomain(const Seed& seed) : Base(seed) {}
  using Base::operator=;

  template <position_type I = int, std::integral D>
  [[nodiscard]] Value<I> extent(D dimension) const {
    return emit::wrap<I>(
        ir::Builder::current().domain_extent(emit::dimension<N>(dimension), types::scalar_type<I>));
  }
  /// Keeps a struct's field of this name within reach.
  [[nodiscard]] auto extent() const { return Base::extent(); }
};

/// The instance's own element of an Out or InOut.
template <class T, Mode M>
class OwnElement : public Members<T, OwnElement<T, M>, true> {
public:
  static constexpr bool rill_readable = is_readable<M>;
  static constexpr bool rill_writable = true;

  explicit OwnElement(const Location<T>& location) : rill_location_(location) {}
  OwnElement(const OwnElement&) = default;
  ~OwnElement() = default;

  Effect<T> operator=(const OwnElement& other) const { return rill_location_.store(other.rill_value()); }
  template <class X = Value<T>>
    requires(!host<X>)
  Effect<T> operator=(const X& x) const {
    return rill_location_.store(emit::accept<T>(x));
  }
  template <host X>
  Effect<T> operator=(X x) const {
    return rill_location_.store(emit::accept<T>(x));
  }

  [[nodiscard]] Value<T> rill_value() const {
    emit::allow_read<M>();
    return rill_location_.load();
  }
  [[nodiscard]] WritableParts<T, M> rill_parts() const { return {rill_location_}; }

private:
  Location<T> rill_location_;
};

} // namespace dsl

/// Reads the instance's own element.
template <class T, std::size_t N = 1>
class Stream : public dsl::InDomain<dsl::Fixed<T, dsl::Mode::Stream>, dsl::Declared<T, N>::rank> {
  using RillBase = dsl::InDomain<dsl::Fixed<T, dsl::Mode::Stream>, N>;

public:
  explicit Stream(const Value<T>& value) : RillBase(value) {}
  using RillBase::operator=;
};

/// Writes the instance's own element, and never reads it.
template <class T, std::size_t N = 1>
class Out : public dsl::InDomain<dsl::OwnElement<T, dsl::Mode::Out>, dsl::Declared<T, N>::rank> {
  using RillBase = dsl::InDomain<dsl::OwnElement<T, dsl::Mode::Out>, N>;

public:
  explicit Out(const dsl::Location<T>& location) : RillBase(location) {}
  using RillBase::operator=;
};

/// Reads and writes the instance's own element. It has no copies, since `auto old = x` would follow `x`.
template <class T, std::size_t N = 1>
class InOut : public dsl::InDomain<dsl::OwnElement<T, dsl::Mode::Update>, dsl::Declared<T, N>::rank> {
  using RillBase = dsl::InDomain<dsl::OwnElement<T, dsl::Mode::Update>, N>;

public:
  explicit InOut(const dsl::Location<T>& location) : RillBase(location) {}
  InOut(const InOut& other) : RillBase(other) {
    static_assert(dsl::never<T>,
                  "rill: an InOut neither copies nor moves; pass it by reference, or keep what "
                  "it holds in a Value<T> or Var");
  }
  ~InOut() = default;
  InOut& operator=(const InOut&) = default;
  using RillBase::operator=;
};

/// Reads any element, and never writes.
template <class T, std::size_t N = 1, class Edge = Checked>
class Gather : public dsl::Indexer<T, dsl::Declared<T, N>::rank, dsl::Mode::Gather> {
  static_assert(
      requires { Edge::edge; }, "rill: a Gather's edge is Checked, Clamp, Wrap, Mirror or Zero");

public:
  using dsl::Indexer<T, N, dsl::Mode::Gather>::Indexer;
  using dsl::Indexer<T, N, dsl::Mode::Gather>::operator=;
};

/// Writes any element, and never reads.
template <class T, std::size_t N = 1, class Edge = Checked>
class Scatter : public dsl::Indexer<T, dsl::Declared<T, N>::rank, dsl::Mode::Scatter> {
  static_assert(std::is_same_v<Edge, Checked> || std::is_same_v<Edge, dsl::Unchecked>,
                "rill: only a Gather takes an edge policy; guard the write with if_");

public:
  using dsl::Indexer<T, N, dsl::Mode::Scatter>::Indexer;
  using dsl::Indexer<T, N, dsl::Mode::Scatter>::operator=;
};

/// Updates any element atomically.
template <class T, std::size_t N = 1>
class Atomic : public dsl::AtomicIndexer<T, dsl::Declared<T, N>::rank> {
public:
  using dsl::AtomicIndexer<T, N>::AtomicIndexer;
  using dsl::AtomicIndexer<T, N>::operator=;
};

/// Reads and writes the instance's own row. The buffer's other extents are the domain, so a buffer of rank 1
/// is the row of a single instance.
template <class T, std::size_t N = 2>
class Row : public dsl::Indexer<T, 1, dsl::Mode::Update> {
public:
  static constexpr std::size_t rill_domain_rank = dsl::Declared<T, N>::rank == 1 ? 1 : N - 1;

  using dsl::Indexer<T, 1, dsl::Mode::Update>::Indexer;
  using dsl::Indexer<T, 1, dsl::Mode::Update>::operator=;

  template <dsl::position_type I = int, std::integral D>
  [[nodiscard]] Value<I> extent(D dimension) const {
    const std::size_t first = rill_domain_rank + 1 - N;
    return dsl::emit::wrap<I>(
        this->rill_cursor.extent(first + dsl::emit::dimension<N>(dimension), types::scalar_type<I>));
  }
  template <dsl::position_type I = int>
  [[nodiscard]] Value<I> size() const {
    return extent<I>(N - 1);
  }
};

/// Reads one value that all instances share.
template <class T>
class Uniform : public Value<T> {
public:
  explicit Uniform(const Value<T>& value) : Value<T>(value) {}
  using Value<T>::operator=;
};

/// The instance's position.
template <std::size_t N = 1, class I = int>
class Instance : public dsl::Position<I, N> {
public:
  explicit Instance(dsl::Unset /*seed*/) : dsl::Position<I, N>(dsl::InstancePosition{}) {}
  using dsl::Position<I, N>::operator=;

  /// Of the domain.
  template <std::integral D>
  [[nodiscard]] Value<I> extent(D dimension) const {
    return dsl::emit::wrap<I>(
        ir::Builder::current().domain_extent(dsl::emit::dimension<N>(dimension), types::scalar_type<I>));
  }
};

/// The position of the instance that owns a Stream, Out, InOut or Row.
template <class I = int, class X>
[[nodiscard]] auto indexof(const X& /*parameter*/) {
  if constexpr (requires { X::rill_domain_rank; }) {
    return dsl::Position<I, X::rill_domain_rank>(dsl::InstancePosition{});
  } else {
    static_assert(dsl::never<X>,
                  "rill: indexof takes a Stream, Out, InOut or Row; add an Instance<N> "
                  "parameter, or use argmin or argmax for the position that a reduction finds");
    return Value<I>();
  }
}

} // namespace rill
