#pragma once

#include <rill/dsl/routine.hpp>
#include <rill/launch/binders.hpp>
#include <rill/launch/fusion.hpp>
#include <rill/launch/reader.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace rill {

/// One value that stays on the device, so that the next kernel can use it with no wait. It is a value like
/// any other: a copy keeps what it held when the original is overwritten.
template <class T>
class Scalar {
  static_assert(types::value<T>,
                "rill: a Scalar holds a number, a vector, a std::complex or a struct; declare "
                "a struct with RILL_STRUCT(Type, fields...)");

public:
  using value_type = T;
  static constexpr std::size_t rank = 0;
  static constexpr bool rill_on_device = true;

  /// Zero.
  Scalar() : Scalar(T{}) {}
  Scalar(const T& value) : source_(launch::Source::constant(&value, types::description<T>)) {}
  /// Converts on the device.
  template <class U>
    requires(!std::same_as<U, T> && dsl::same_shape<U, T>)
  Scalar(const Scalar<U>& other)
      : source_(launch::Fusion::map(
            dsl::Routine::of<T, U>([](const Value<U>& value) { return dsl::emit::convert<T>(value); }),
            types::description<T>, {other.source()})) {}
  /// For the library.
  explicit Scalar(launch::Source::Pointer source) : source_(std::move(source)) {}

  // A move copies, so that no Scalar is ever without a value.
  Scalar(const Scalar&) = default;
  Scalar& operator=(const Scalar&) & = default;
  ~Scalar() = default;

  /// Waits for the value. Throws KernelFault for a fault that touched it or concerns this thread.
  [[nodiscard]] T get() const {
    T value{};
    launch::Fusion::download(source_, &value);
    return value;
  }
  operator T() const { return get(); }

  /// For the library.
  [[nodiscard]] const launch::Source::Pointer& source() const { return source_; }

private:
  launch::Source::Pointer source_;
};

namespace launch {

template <class S>
inline constexpr bool is_scalar = false;
template <class T>
inline constexpr bool is_scalar<Scalar<T>> = true;

template <class T, class A>
  requires is_scalar<std::remove_const_t<A>>
struct Binder<Uniform<T>, A> final : Reader {
  using Held = typename A::value_type;
  static_assert(
      dsl::same_shape<Held, T>,
      "rill: this Scalar does not convert to its Uniform; declare the parameter with the Scalar's type");

  explicit Binder(A& scalar) : Reader(scalar.source(), false) {}

  Value<T> seed(std::int32_t parameter) {
    declare(parameter);
    Value<Held> value{dsl::Unset{}};
    read({}, value.rill_leaves.data());
    return dsl::emit::convert<T>(value);
  }
};

/// A frozen kernel takes its uniforms from the host, and may still overwrite the Scalar.
template <class A>
struct Settled {
  A& scalar;
  operator typename A::value_type() const { return scalar.get(); }
};

template <class T>
struct Settle<Scalar<T>> {
  template <class A>
  static Settled<A> get(A& scalar) {
    return {scalar};
  }
};

} // namespace launch
} // namespace rill
