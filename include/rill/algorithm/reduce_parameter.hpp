#pragma once

#include <rill/algorithm/partials.hpp>
#include <rill/algorithm/reduce.hpp>
#include <rill/launch/nested.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

namespace rill {

namespace algorithm {

template <class Op>
concept has_kernel_value_as_identity = dsl::operand<decltype(std::declval<Op&>().identity())>;
template <class Op>
concept has_number_as_identity = std::is_arithmetic_v<decltype(std::declval<Op&>().identity())>;

template <class T, class Op>
Scalar<T> identity_of() {
  Op op{};
  if constexpr (requires { op.template identity<T>(); }) {
    return op.template identity<T>();
  } else if constexpr (has_kernel_value_as_identity<Op>) {
    // Finding a kernel value takes a wait, so that is done once.
    const auto traced = [&] { return op.identity(); };
    static const T identity =
        Scalar<T>(launch::Fusion::map(dsl::Routine::of<T>(traced), types::description<T>, {})).get();
    return identity;
  } else if constexpr (dsl::is_vector<T> && has_number_as_identity<Op>) {
    return types::spread<types::Item<T>, types::leaf_count<T>>(static_cast<types::Item<T>>(op.identity()));
  } else if constexpr (requires { op.identity(); }) {
    return static_cast<T>(op.identity());
  } else {
    static_assert(dsl::never<Op>,
                  "rill: a Reduce starts from its operator's identity; use Sum, Min or Max, or give "
                  "the operator's type a member identity()");
    return {};
  }
}

template <class T, class Op>
constexpr std::optional<ir::AtomicOp> atomic_form() {
  if constexpr (dsl::is_number<T>) {
    if (sizeof(types::Item<T>) < 4) return std::nullopt;
    if (std::is_same_v<Op, Sum>) return ir::AtomicOp::Add;
    if (std::is_same_v<Op, Min>) return ir::AtomicOp::Min;
    if (std::is_same_v<Op, Max>) return ir::AtomicOp::Max;
  }
  return std::nullopt;
}

template <class T, class Op>
Monoid monoid_of() {
  return {&types::description<T>, untyped::Operator::of<T>(Op{}), identity_of<T, Op>().source(),
          atomic_form<T, Op>()};
}

/// One result of a Reduce.
template <class T, class Op, bool IsAtomic>
class Combiner : public KernelObject {
public:
  using RillType = T;
  static constexpr bool rill_needs_access = true;
  static constexpr bool rill_readable = false;
  static constexpr bool rill_writable = true;

  explicit Combiner(const dsl::Location<T>& location) : location_(location) {}
  Combiner(const Combiner&) = default;
  ~Combiner() = default;

  /// Folds a value into the result.
  template <class X>
    requires(!dsl::host<X>)
  void combine(const X& value) const {
    take(dsl::emit::accept<T>(value));
  }
  template <dsl::host X>
  void combine(X value) const {
    take(dsl::emit::accept<T>(value));
  }

  void operator=(const Combiner& /*other*/) const { static_cast<void>(rill_value()); }
  template <class X>
  void operator=(const X& /*value*/) const {
    static_cast<void>(rill_value());
  }
  [[nodiscard]] Value<T> rill_value() const {
    static_assert(dsl::never<T>,
                  "rill: a Reduce is neither read nor assigned; call .combine(v), and pass its Scalar "
                  "to the next kernel as a Uniform");
    return {};
  }

private:
  void take(const Value<T>& value) const {
    if constexpr (IsAtomic) {
      for (std::size_t i = 0; i < types::leaf_count<T>; ++i)
        ir::Builder::current().update(*atomic_form<T, Op>(), location_.slots[i].ref, types::leaves<T>[i].type,
                                      location_.slots[i].offset, value.rill_leaves[i]);
    } else {
      location_.store(untyped::applied<T>(Op{}, location_.load(), value));
    }
  }

  dsl::Location<T> location_;
};

} // namespace algorithm

/// Folds what all instances `combine` into one result, which overwrites a Scalar. `Op` is Sum, Min, Max, or a
/// type with `operator()` and `identity()`.
template <class T, class Op = Sum, std::size_t N = 0>
class Reduce : public algorithm::Combiner<T, Op, false> {
  static_assert(N == 0,
                "rill: a Reduce has one result, or with rank 1 a row of them; number the results in one row");

public:
  using algorithm::Combiner<T, Op, false>::Combiner;
  using algorithm::Combiner<T, Op, false>::operator=;
};

/// The same for each element of a small buffer: `r[k].combine(v)`.
template <class T, class Op>
class Reduce<T, Op, 1> : public KernelObject {
public:
  static constexpr bool rill_readable = false;
  static constexpr bool rill_writable = true;

  explicit Reduce(const dsl::Cursor& cursor) : cursor_(cursor) {}

  template <dsl::operand Index>
  auto operator[](const Index& index) const {
    return at(dsl::emit::subscript(index));
  }
  template <dsl::host Index>
  auto operator[](Index index) const {
    return at(dsl::emit::subscript(index));
  }

  template <dsl::position_type I = int, std::integral D>
  [[nodiscard]] Value<I> extent(D dimension) const {
    return dsl::emit::wrap<I>(
        cursor_.extent(cursor_.depth + dsl::emit::dimension<1>(dimension), types::scalar_type<I>));
  }

private:
  [[nodiscard]] auto at(ir::Ref index) const {
    dsl::Cursor element = cursor_;
    element.step(index);
    return algorithm::Combiner<T, Op, algorithm::atomic_form<T, Op>().has_value()>(
        dsl::Location<T>::at({element.reference, 0}));
  }

  dsl::Cursor cursor_;
};

namespace launch {

template <class T, class Op, std::size_t N>
struct Parameter<Reduce<T, Op, N>> : ParameterKind {
  using Element = T;
  static constexpr std::size_t rank = N;
  /// Its variables must stand outside the block that `return_` leaves.
  static constexpr bool concludes = true;
};

template <class T, class Op, class A>
struct Binder<Reduce<T, Op, 0>, A> final : algorithm::Partials {
  static_assert(std::is_same_v<A, Scalar<T>> || std::is_same_v<A, Settled<Scalar<T>>> ||
                    std::is_same_v<A, Blank>,
                "rill: a Reduce overwrites a Scalar of its own type; pass one that is not const");

  explicit Binder(A& argument) : Partials(algorithm::monoid_of<T, Op>()), argument_(argument) {}

  dsl::Location<T> seed(std::int32_t parameter) {
    declare_single(parameter, carried_.slots.data());
    if constexpr (!has_own) return carried_;
    dsl::emit::declare_variable(types::description<T>, false, Value<T>().rill_leaves.data(),
                                own_.slots.data());
    return own_;
  }
  void conclude() override {
    if constexpr (has_own) Reduce<T, Op>(carried_).combine(own_.load());
  }
  void finish(const Call& call) override {
    if constexpr (is_scalar<A>)
      argument_ = Scalar<T>(single_result(call));
    else if constexpr (!std::is_same_v<A, Blank>)
      argument_.scalar = Scalar<T>(single_result(call));
  }

private:
  /// An instance adds up its own floats first, which keeps the digits of one that loops.
  static constexpr bool has_own = std::is_same_v<Op, Sum> && std::is_floating_point_v<types::Item<T>>;

  A& argument_;
  dsl::Location<T> carried_;
  dsl::Location<T> own_;
};

template <class T, class Op, buffer_like A>
struct Binder<Reduce<T, Op, 1>, A> final : Matches<Reduce<T, Op, 1>, ElementOf<A>, A::rank>,
                                           algorithm::Partials {
  static_assert(mutable_buffer<A&>,
                "rill: a const buffer binds only to a Stream or Gather; pass one that the kernel may write");

  explicit Binder(A& buffer) : Partials(algorithm::monoid_of<T, Op>(), buffer.elements()) {}
  [[nodiscard]] dsl::Cursor seed(std::int32_t parameter) const { return declare_array(parameter); }
};

template <class T, class Op>
struct Binder<Reduce<T, Op, 1>, Blank> final : algorithm::Partials {
  explicit Binder(Blank& /*argument*/) : Partials(algorithm::monoid_of<T, Op>()) {}
  [[nodiscard]] dsl::Cursor seed(std::int32_t parameter) const { return declare_array(parameter); }
};

} // namespace launch
} // namespace rill
