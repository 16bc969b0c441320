#pragma once

// Buffers and host values as arguments.

#include <rill/dsl/group.hpp>
#include <rill/dsl/parameters.hpp>
#include <rill/launch/binding.hpp>
#include <rill/launch/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill::launch {

template <class T, std::size_t N, ir::Access A, ir::Edge E = ir::Edge::Checked>
struct BufferParameter : ParameterKind {
  using Element = T;
  static constexpr std::size_t rank = N;
  static constexpr ir::Access access = A;
  static constexpr ir::Edge edge = E;
  static constexpr std::size_t domain_rank = A <= ir::Access::InOut ? N
                                             : A != ir::Access::Row ? 0
                                             : N == 1               ? 1
                                                                    : N - 1;

  /// Adds the memory, and gives the parameter's seed.
  static auto declare(std::int32_t parameter) {
    ir::Builder& builder = ir::Builder::current();
    static constexpr ir::Memory memory =
        dsl::emit::memory_of(types::description<T>, A, A == ir::Access::Row ? domain_rank + 1 : N, E);
    const std::uint32_t slot = builder.add_memory(memory);
    builder.memories()[slot].parameter = parameter;
    if constexpr (A == ir::Access::Stream)
      return Value<T>::rill_fetch({builder.own(slot), 0});
    else if constexpr (A <= ir::Access::InOut)
      return dsl::Location<T>::at({builder.own(slot), 0});
    else if constexpr (A == ir::Access::Row)
      return dsl::Cursor{.memory = slot, .reference = builder.own(slot), .depth = domain_rank};
    else
      return dsl::Cursor::whole(slot);
  }
};

template <class T, std::size_t N>
struct Parameter<Stream<T, N>> : BufferParameter<T, N, ir::Access::Stream> {};
template <class T, std::size_t N>
struct Parameter<Out<T, N>> : BufferParameter<T, N, ir::Access::Out> {};
template <class T, std::size_t N>
struct Parameter<InOut<T, N>> : BufferParameter<T, N, ir::Access::InOut> {};
template <class T, std::size_t N, class Edge>
struct Parameter<Gather<T, N, Edge>> : BufferParameter<T, N, ir::Access::Gather, Edge::edge> {};
template <class T, std::size_t N, class Edge>
struct Parameter<Scatter<T, N, Edge>> : BufferParameter<T, N, ir::Access::Scatter, Edge::edge> {};
template <class T, std::size_t N>
struct Parameter<Atomic<T, N>> : BufferParameter<T, N, ir::Access::Atomic> {};
template <class T, std::size_t N>
struct Parameter<Row<T, N>> : BufferParameter<T, N, ir::Access::Row> {};
template <class T>
struct Parameter<Uniform<T>> : ParameterKind {};

template <std::size_t N>
struct PositionParameter : ParameterKind {
  static constexpr bool takes_argument = false;
  static constexpr std::size_t domain_rank = N;
};
template <std::size_t N, class I>
struct Parameter<Instance<N, I>> : PositionParameter<N> {};
template <std::size_t... E>
struct Parameter<Group<E...>> : PositionParameter<sizeof...(E)> {};

template <class P>
concept buffer_parameter = requires { Parameter<P>::access; };

/// Refuses elements and ranks that differ. Other kinds of argument use it too.
template <class P, class Element, std::size_t Rank>
struct Matches {
  static_assert(
      std::is_same_v<Element, typename Parameter<P>::Element>,
      "rill: the argument's element type differs from its parameter's; declare the parameter with the "
      "buffer's type, or pass a field(...) view");
  static_assert(
      Rank == Parameter<P>::rank,
      "rill: the argument's rank differs from its parameter's; declare the parameter with the buffer's "
      "rank, or pass a reshaped(...) or slice(...) view");
};

class RegionBinding : public Binding {
public:
  RegionBinding(const Region& region, std::size_t domain_rank, bool is_row)
      : region_(region), domain_rank_(domain_rank) {
    core::Layout& layout = region_.layout;
    if (is_row && layout.extents.rank == 1) {
      const std::int64_t length = layout.extents.of[0];
      layout = {{2, {1, length}}, layout.offset, {length * layout.strides[0], layout.strides[0]}};
    }
  }

  void survey(Call& call) override {
    call.offer(region_.storage);
    if (call.domain.rank != 0) return;
    call.domain.rank = domain_rank_;
    for (std::size_t d = 0; d < domain_rank_; ++d) call.domain.of[d] = region_.layout.extents.of[d];
  }
  void supply(Call& call) override { call.buffers.push_back(region_); }

protected:
  ~RegionBinding() = default;

private:
  Region region_;
  std::size_t domain_rank_;
};

template <buffer_parameter P, buffer_like A>
struct Binder<P, A> final : Matches<P, std::remove_const_t<typename A::value_type>, A::rank>, RegionBinding {
  static_assert(mutable_buffer<A&> || Parameter<P>::access == ir::Access::Stream ||
                    Parameter<P>::access == ir::Access::Gather,
                "rill: a const buffer binds only to a Stream or Gather; pass one that the kernel may write");

  explicit Binder(A& buffer)
      : RegionBinding(buffer.region(), Parameter<P>::domain_rank, Parameter<P>::access == ir::Access::Row) {}
  static auto seed(std::int32_t parameter) { return Parameter<P>::declare(parameter); }
};

template <buffer_parameter P>
struct Binder<P, Blank> final : Binding {
  explicit Binder(Blank& /*argument*/) {}
  static auto seed(std::int32_t parameter) { return Parameter<P>::declare(parameter); }
};

template <class P>
  requires(!Parameter<P>::takes_argument)
struct Binder<P, Blank> final : Binding {
  explicit Binder(Blank& /*argument*/) {}
  void survey(Call& call) override {
    call.has_group = call.has_group || requires { P::size(); };
  }
  static dsl::Unset seed(std::int32_t /*parameter*/) { return {}; }
};

template <class T>
struct Binder<Uniform<T>, Blank> final : Binding {
  explicit Binder(Blank& /*argument*/) {}
  static Value<T> seed(std::int32_t /*parameter*/) {
    Value<T> value{dsl::Unset{}};
    for (std::size_t i = 0; i < types::leaf_count<T>; ++i)
      value.rill_leaves[i] = ir::Builder::current().argument(types::leaves<T>[i].type);
    return value;
  }
};

/// A type that lives on a device says so with a member `rill_on_device`, and brings its own Binder.
template <class A, class T>
concept host_argument = std::is_convertible_v<A&, T> && !requires { A::rill_on_device; };

template <class T, host_argument<T> A>
struct Binder<Uniform<T>, A> final : Binding {
  explicit Binder(A& argument) : value_(converted(argument)) {}

  void supply(Call& call) override {
    for (const types::Leaf leaf : types::leaves<T>)
      call.arguments.push_back(dsl::emit::host_bits(leaf, &value_));
  }
  static Value<T> seed(std::int32_t parameter) { return Binder<Uniform<T>, Blank>::seed(parameter); }

private:
  static T converted(A& argument) {
    if constexpr (std::is_floating_point_v<A> && std::is_integral_v<T>)
      return dsl::emit::convert_on_host<T, std::remove_cv_t<A>>(argument);
    else
      return static_cast<T>(argument);
  }

  T value_;
};

} // namespace rill::launch
