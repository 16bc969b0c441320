#pragma once

#include <rill/dsl/traits.hpp>
#include <rill/launch/binding.hpp>

#include <boost/hana/basic_tuple.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>

namespace rill::launch {

/// A parameter that outlives the call of a lambda that takes it by reference.
template <class P>
struct Lent {
  template <class Seed>
  explicit Lent(const Seed& seed) : parameter(seed) {}
  operator P&() { return parameter; }
  P parameter;
};

/// The parameters of a kernel's lambda, as it declares them.
template <class Result, bool IsConst, class... Declared>
struct Parameters {
  template <class D>
  using Kind = Parameter<std::remove_cvref_t<D>>;

  static_assert(
      (Kind<Declared>::is_parameter && ...),
      "rill: each parameter of a kernel needs an access mode; write Uniform<T> for a single value, or "
      "Stream, Out, InOut, Gather, Scatter, Atomic or Row for a buffer");
  static_assert(std::is_void_v<Result>, "rill: a kernel returns nothing; write its result to an Out");

  static constexpr bool is_const = IsConst;
  static constexpr std::size_t count = sizeof...(Declared);
  static constexpr std::size_t argument_count = (std::size_t{Kind<Declared>::takes_argument} + ... + 0);
  static constexpr bool concludes = (Kind<Declared>::concludes || ...);
  static constexpr std::size_t domain_rank = std::max({std::size_t{0}, Kind<Declared>::domain_rank...});
  static_assert(
      ((Kind<Declared>::domain_rank == 0 || Kind<Declared>::domain_rank == domain_rank) && ...),
      "rill: these parameters give the domain different ranks; make the ranks agree, or use a Gather "
      "or Scatter for a buffer of another shape");

  using Types = boost::hana::basic_tuple<std::remove_cvref_t<Declared>*...>;
  template <std::size_t I>
  using At =
      std::remove_pointer_t<std::remove_cvref_t<decltype(boost::hana::at_c<I>(std::declval<Types>()))>>;

  /// The place of each parameter's argument, or `argument_count` for a parameter that takes none.
  static constexpr std::array<std::size_t, count> places = [] {
    [[maybe_unused]] std::size_t next = 0;
    return std::array<std::size_t, count>{(Kind<Declared>::takes_argument ? next++ : argument_count)...};
  }();

  /// Makes each parameter in place, since an InOut cannot be moved.
  template <class F>
  struct Caller {
    F& function;
    template <class... Seeds>
    void operator()(const Seeds&... seeds) const {
      function(std::conditional_t < std::is_lvalue_reference_v<Declared> &&
                   !std::is_const_v<std::remove_reference_t<Declared>>,
               Lent<std::remove_cvref_t<Declared>>, std::remove_cvref_t < Declared >> (seeds)...);
    }
  };
};

template <class F>
struct Signature {
  static_assert(dsl::never<F>, "rill: a kernel is a lambda or function whose parameters have stated types; "
                               "replace each auto with Stream<T, N>, Out<T, N>, Uniform<T> or another mode");
  using Type = Parameters<void, true>;
};
template <class F>
  requires requires { &F::operator(); }
struct Signature<F> : Signature<decltype(&F::operator())> {};
template <class Result, class... Declared, bool Noexcept>
struct Signature<Result (*)(Declared...) noexcept(Noexcept)> {
  using Type = Parameters<Result, true, Declared...>;
};
template <class Result, class Class, class... Declared, bool Noexcept>
struct Signature<Result (Class::*)(Declared...) const noexcept(Noexcept)> {
  using Type = Parameters<Result, true, Declared...>;
};
template <class Result, class Class, class... Declared, bool Noexcept>
struct Signature<Result (Class::*)(Declared...) noexcept(Noexcept)> {
  using Type = Parameters<Result, false, Declared...>;
};

} // namespace rill::launch
