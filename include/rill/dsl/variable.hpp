#pragma once

#include <rill/dsl/cast.hpp>
#include <rill/dsl/place.hpp>

namespace rill {

/// A variable of one instance. It starts at zero each time its line is reached, and a copy is a new variable.
template <class T>
class Var : public dsl::Members<T, Var<T>, true> {
public:
  static constexpr bool rill_writable = true;

  Var() : Var(Value<T>()) {}
  Var(const Value<T>& initial) {
    dsl::emit::declare_variable(types::description<T>, dsl::Contents<T>::has_array,
                                initial.rill_leaves.data(), rill_location_.slots.data());
  }
  Var(const Var& other) : Var(other.rill_value()) {}
  template <dsl::operand X>
  Var(const X& x) : Var(dsl::emit::accept<T>(x)) {}
  template <dsl::host X>
  Var(X x) : Var(dsl::emit::accept<T>(x)) {}
  /// From parts, as `make<T>` takes them.
  template <class... X>
    requires(sizeof...(X) > 1)
  Var(const X&... parts) : Var(Value<T>(parts...)) {}
  ~Var() = default;

  Var& operator=(const Var& other) {
    rill_location_.store(other.rill_value());
    return *this;
  }
  template <class X>
    requires(!dsl::host<X>)
  Var& operator=(const X& x) {
    rill_location_.store(dsl::emit::accept<T>(x));
    return *this;
  }
  template <dsl::host X>
  Var& operator=(X x) {
    rill_location_.store(dsl::emit::accept<T>(x));
    return *this;
  }
  template <class X>
  const Var& operator=(const X& /*x*/) const {
    static_assert(dsl::never<X>,
                  "rill: this Var is const or a captured copy; capture it by reference with [&]");
    return *this;
  }

  [[nodiscard]] Value<T> rill_value() const { return rill_location_.load(); }
  [[nodiscard]] Value<T> rill_parts() const { return rill_value(); }
  [[nodiscard]] dsl::WritableParts<T, dsl::Mode::Update> rill_parts() { return {rill_location_}; }

private:
  dsl::Location<T> rill_location_;
};

template <dsl::operand X>
Var(const X&) -> Var<dsl::Natural<X>>;
template <dsl::host X>
Var(X) -> Var<dsl::Natural<X>>;

} // namespace rill
