#pragma once

// What launches over a cluster and launches in chunks need of a kernel.

#include <rill/algorithm/reduce_parameter.hpp>
#include <rill/ir/window.hpp>
#include <rill/launch/kernel.hpp>
#include <rill/launch/scalar.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill::launch {

template <class P>
inline constexpr bool is_uniform = false;
template <class T>
inline constexpr bool is_uniform<Uniform<T>> = true;
template <class P>
inline constexpr bool is_instance = false;
template <std::size_t N, class I>
inline constexpr bool is_instance<Instance<N, I>> = true;

template <class P>
inline constexpr bool is_single_reduce = false;
template <class T, class Op>
inline constexpr bool is_single_reduce<Reduce<T, Op, 0>> = true;

/// Whether instances can use the parameter with no knowledge of those in other rows.
template <class P>
constexpr bool can_split() {
  if constexpr (buffer_parameter<P>)
    return Parameter<P>::access <= ir::Access::Gather ||
           (Parameter<P>::access == ir::Access::Row && Parameter<P>::rank > 1);
  else
    return is_uniform<P> || is_instance<P> || is_single_reduce<P>;
}

template <class F, bool IsFrozen>
struct Pieces<Kernel<F, IsFrozen>> {
  using Whole = Kernel<F, IsFrozen>;
  using Parameters = typename Whole::Parameters;

  static_assert(
      []<std::size_t... I>(std::index_sequence<I...>) {
        return (can_split<typename Parameters::template At<I>>() && ...);
      }(typename Whole::Places{}),
      "rill: a kernel with a Scatter, Atomic, Push, Group or row of Reduce results cannot be split by rows; "
      "write an Out and combine it with sum, reduce or histogram, or launch it on one Buffer");

  /// The place and the type of the parameter that takes argument J.
  template <std::size_t J>
  static constexpr std::size_t place =
      static_cast<std::size_t>(std::ranges::find(Parameters::places, J) - Parameters::places.begin());
  template <std::size_t J>
  using Taker = typename Parameters::template At<place<J>>;

  template <class... A>
  static constexpr bool takes = Whole::template is_counted<A...>();

  static const core::Extents& domain(const Whole& k) { return k.launcher_.domain(); }

  /// The kernel for `rows` rows from the window's origin. The window must outlive it.
  static Kernel<typename Whole::Function&, IsFrozen> piece(const Whole& k, const ir::Window& window,
                                                           std::int64_t rows) {
    Launcher launcher = k.launcher_;
    launcher.set_window(window, rows);
    return {k.held_.function, std::move(launcher)};
  }

  /// For each parameter, whether every instance on `device` writes all of its element and reads none.
  static std::vector<bool> overwritten(const Whole& k, const Device& device) {
    std::vector<bool> found;
    k.with_blanks(typename Whole::Places{},
                  [&](const Body& blank) { found = k.launcher_.overwritten(device.target(), blank); });
    return found;
  }
};

/// A Uniform's argument as any device can take it.
template <class A>
decltype(auto) portable_uniform(A& argument) {
  if constexpr (is_scalar<std::remove_const_t<A>>)
    return argument.get();
  else
    return argument;
}

} // namespace rill::launch
