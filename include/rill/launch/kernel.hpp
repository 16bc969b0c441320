#pragma once

#include <rill/core/shape.hpp>
#include <rill/dsl/language.hpp>
#include <rill/launch/binders.hpp>
#include <rill/launch/launcher.hpp>
#include <rill/launch/nested.hpp>
#include <rill/launch/signature.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <source_location>
#include <string>
#include <type_traits>
#include <utility>

namespace rill {

/// Lets the driver reorder and approximate floating-point arithmetic, and assume that all of it is finite.
struct FastMath {};
inline constexpr FastMath fast_math;

namespace launch {

/// A Partitioned or Replicated.
template <class A>
concept on_cluster = requires { std::remove_cvref_t<A>::rill_on_cluster; };

/// Defined in distributed/, to launch a kernel in pieces.
template <class K>
struct Pieces;
template <class K>
struct OverCluster;

} // namespace launch

/// A lambda that runs on a device. `kernel` makes one. Any number of threads may call it at once.
template <class F, bool IsFrozen = false>
class Kernel {
  using Function = std::remove_reference_t<F>;
  using Parameters = typename launch::Signature<Function>::Type;
  using Places = std::make_index_sequence<Parameters::count>;
  using Action = launch::Launcher::Action;
  /// How a derived kernel holds the lambda. One that has state, or no copies, stays where it is.
  using Borrowed =
      std::conditional_t<Parameters::is_const && std::is_copy_constructible_v<Function>, F, Function&>;

public:
  Kernel(F function, launch::Launcher launcher)
      : held_{static_cast<F&&>(function)}, launcher_(std::move(launcher)) {}

  /// Traces the lambda and queues a launch, with one argument for each parameter but Instance and Group.
  /// Inside another kernel, with kernel values as arguments, it becomes part of that kernel.
  template <class... A>
  void operator()(A&&... arguments) const {
    if constexpr ((std::is_base_of_v<KernelObject, std::remove_cvref_t<A>> || ...) && is_counted<A...>())
      call<A..., launch::Blank>(Places{}, pack(arguments...));
    else if constexpr ((launch::on_cluster<A> || ...))
      launch::OverCluster<Kernel>::run(*this, arguments...);
    else
      perform(Action::Run, arguments...);
  }

  /// The same kernel with an explicit domain, in instances.
  template <std::size_t N>
  [[nodiscard]] Kernel<Borrowed, IsFrozen> over(const Shape<N>& domain) const& {
    return {held_.function, with_domain(domain.extents())};
  }
  template <std::size_t N>
  [[nodiscard]] Kernel over(const Shape<N>& domain) && {
    return {static_cast<F&&>(held_.function), with_domain(domain.extents())};
  }

  /// The same kernel, traced now and not again, so it keeps the values that its captures have now.
  [[nodiscard]] Kernel<Borrowed, true> frozen() const& { return {held_.function, frozen_launcher()}; }
  [[nodiscard]] Kernel<F, true> frozen() && {
    launch::Launcher launcher = frozen_launcher();
    return {static_cast<F&&>(held_.function), std::move(launcher)};
  }

  /// The OpenCL C of the latest launch, or of a typical one if there was none.
  [[nodiscard]] std::string source() const {
    std::string text;
    with_blanks(Places{}, [&](const launch::Body& body) { text = launcher_.source(body); });
    return text;
  }
  /// The OpenCL C that a launch with these arguments would run.
  template <class... A>
  [[nodiscard]] std::string source(A&&... arguments) const {
    return perform(Action::Source, arguments...);
  }
  /// The plan of such a launch, and the checks that remain in it, in words.
  template <class... A>
  [[nodiscard]] std::string explain(A&&... arguments) const {
    return perform(Action::Explain, arguments...);
  }

private:
  friend struct launch::Pieces<Kernel>;

  struct Held {
    F function;
  };
  template <std::size_t I>
  using At = typename Parameters::template At<I>;

  template <class... A>
  static constexpr bool is_counted() {
    static_assert(
        sizeof...(A) == Parameters::argument_count,
        "rill: the number of arguments is wrong; pass one for each parameter but Instance and Group");
    return sizeof...(A) == Parameters::argument_count;
  }

  /// The arguments, and after them the one for parameters that take none.
  template <class... A>
  static boost::hana::basic_tuple<A*..., launch::Blank*> pack(A&... arguments) {
    return boost::hana::basic_tuple<A*..., launch::Blank*>(std::addressof(arguments)..., &launch::blank);
  }

  template <class... A>
  std::string perform(Action action, A&... arguments) const {
    if constexpr (!is_counted<A...>())
      return {};
    else if constexpr (IsFrozen)
      return bind(action, Places{}, pack(lvalue(launch::Settle<std::remove_const_t<A>>::get(arguments))...));
    else
      return bind(action, Places{}, pack(arguments...));
  }

  template <class A>
  static A& lvalue(A&& argument) {
    return static_cast<A&>(argument);
  }

  template <std::size_t... I, class Arguments>
  std::string bind(Action action, std::index_sequence<I...> places, const Arguments& arguments) const {
    std::string text;
    with_body(
        places, [&](const launch::Body& body) { text = launcher_.perform(action, body); },
        binder<At<I>>(*boost::hana::at_c<Parameters::places[I]>(arguments))...);
    return text;
  }

  template <class P, class A>
  static launch::Binder<P, A> binder(A& argument) {
    return launch::Binder<P, A>(argument);
  }

  template <std::size_t... I, class Use>
  void with_blanks(std::index_sequence<I...> places, const Use& use) const {
    with_body(places, use, binder<At<I>>(launch::blank)...);
  }

  template <std::size_t... I, class Use, class... Binders>
  void with_body(std::index_sequence<I...> /*places*/, const Use& use, Binders&&... binders) const {
    const std::array<launch::Binding*, sizeof...(I)> bindings{&binders...};
    const auto trace = [&] {
      // Braces keep the order in which memories and arguments are declared.
      enter(boost::hana::basic_tuple<decltype(binders.seed(0))...>{binders.seed(
                static_cast<std::int32_t>(I))...},
            Parameters::concludes);
      if constexpr (Parameters::concludes) (binders.conclude(), ...);
    };
    use(launch::Body{bindings, [](const void* context) { (*static_cast<decltype(&trace)>(context))(); },
                     &trace});
  }

  template <class... A, std::size_t... I, class Arguments>
  void call(std::index_sequence<I...> /*places*/, const Arguments& arguments) const {
    using Declared = boost::hana::basic_tuple<std::type_identity<A&&>...>;
    enter(boost::hana::make_basic_tuple(launch::Nested<At<I>>::seed(
              static_cast<typename std::remove_cvref_t<decltype(boost::hana::at_c<Parameters::places[I]>(
                  Declared{}))>::type>(*boost::hana::at_c<Parameters::places[I]>(arguments)))...),
          true);
  }

  /// Runs the lambda. If code follows it, `return_` must leave only the lambda.
  template <class Seeds>
  void enter(const Seeds& seeds, bool is_followed) const {
    if (is_followed) ir::Builder::current().begin_call();
    boost::hana::unpack(seeds, typename Parameters::template Caller<Function>{held_.function});
    if (is_followed) ir::Builder::current().end();
  }

  [[nodiscard]] launch::Launcher with_domain(const core::Extents& domain) const {
    launch::Launcher launcher = launcher_;
    launcher.set_domain(domain);
    return launcher;
  }

  [[nodiscard]] launch::Launcher frozen_launcher() const {
    launch::Launcher launcher = launcher_;
    with_blanks(Places{}, [&](const launch::Body& body) { launcher.freeze(body); });
    return launcher;
  }

  mutable Held held_;
  launch::Launcher launcher_;
};

namespace launch {

template <class F>
Kernel<F> make_kernel(F function, bool is_fast, const std::source_location& where) {
  static Sites sites;
  return {std::move(function), {sites.at(where), Signature<F>::Type::domain_rank, is_fast}};
}

} // namespace launch

/// Makes a kernel of a lambda, function or function object. Faults name the line of this call.
template <class F>
[[nodiscard]] Kernel<F> kernel(F function,
                               const std::source_location& where = std::source_location::current()) {
  return launch::make_kernel(std::move(function), false, where);
}

template <class F>
[[nodiscard]] Kernel<F> kernel(FastMath /*option*/, F function,
                               const std::source_location& where = std::source_location::current()) {
  return launch::make_kernel(std::move(function), true, where);
}

} // namespace rill
