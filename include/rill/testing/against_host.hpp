#pragma once

#include <rill/core/error.hpp>
#include <rill/launch/kernel.hpp>
#include <rill/testing/compare.hpp>
#include <rill/testing/samples.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill::testing {

struct Sweep {
  Tolerance tolerance{};
  /// Every component of every buffer starts between these. By default they are -100 and 100, but the whole
  /// range for integers of 8 and 16 bits.
  std::optional<double> low{};
  std::optional<double> high{};
  std::uint64_t seed = 1;
};

/// A whole buffer as a host lambda sees it: `g(row, col)`. A subscript out of range throws ShapeError.
template <class T, std::size_t N>
class HostView {
public:
  HostView(T* first, const Shape<N>& shape) : first_(first), shape_(shape) {}

  [[nodiscard]] int extent(std::size_t dimension) const { return static_cast<int>(shape_[dimension]); }
  template <std::integral... Index>
    requires(sizeof...(Index) == N)
  T& operator()(Index... subscripts) const {
    const Shape<N> position(subscripts...);
    std::int64_t number = 0;
    for (std::size_t d = 0; d < N; ++d) {
      if (position[d] < 0 || position[d] >= shape_[d])
        throw ShapeError("the host lambda used the position " + to_string(position) +
                         " in a buffer of shape " + to_string(shape_) +
                         "; clamp or guard it as the kernel does");
      number = number * shape_[d] + position[d];
    }
    return first_[number];
  }

private:
  T* first_;
  Shape<N> shape_;
};

namespace detail {

/// One parameter of a kernel during one run, on the device and on the host.
template <class P, std::size_t Rank>
struct Sample {
  static_assert(
      dsl::never<P>,
      "rill: agrees_with_host supplies Stream, Out, InOut, Gather, Scatter and Atomic parameters of the "
      "domain's rank, Uniform and Instance; for others, launch the kernel yourself and use a matcher");
};

template <launch::buffer_parameter P, std::size_t Rank>
  requires(launch::Parameter<P>::rank == Rank && launch::Parameter<P>::access != ir::Access::Row)
struct Sample<P, Rank> {
  using T = typename launch::Parameter<P>::Element;
  static constexpr ir::Access access = launch::Parameter<P>::access;
  static constexpr bool is_input = access == ir::Access::Stream || access == ir::Access::Gather;
  using Seen = std::conditional_t<is_input, const T, T>;

  std::tuple<Buffer<T, Rank>&> start(const Shape<Rank>& shape, const Sweep& sweep, std::size_t place) {
    host.resize(static_cast<std::size_t>(shape.count()));
    fill_at_random(host.data(), host.size(), types::description<T>, sweep.low, sweep.high,
                   sweep.seed * 1000 + place);
    device = Buffer<T, Rank>(shape, host);
    return {device};
  }
  decltype(auto) on_host(std::int64_t instance, const core::Extents& /*domain*/) {
    if constexpr (access <= ir::Access::InOut)
      return static_cast<Seen&>(host[static_cast<std::size_t>(instance)]);
    else
      return HostView<Seen, Rank>(host.data(), device.shape());
  }
  Verdict judge(const Sweep& sweep) const {
    return is_input ? Verdict{} : compare(device, host, sweep.tolerance);
  }

  std::vector<T> host;
  Buffer<T, Rank> device;
};

template <class T, std::size_t Rank>
struct Sample<Uniform<T>, Rank> {
  std::tuple<T&> start(const Shape<Rank>& /*shape*/, const Sweep& /*sweep*/, std::size_t /*place*/) {
    return {value};
  }
  const T& on_host(std::int64_t /*instance*/, const core::Extents& /*domain*/) const { return value; }
  static Verdict judge(const Sweep& /*sweep*/) { return {}; }

  T value{};
};

template <class I, std::size_t Rank>
struct Sample<Instance<Rank, I>, Rank> {
  static std::tuple<> start(const Shape<Rank>& /*shape*/, const Sweep& /*sweep*/, std::size_t /*place*/) {
    return {};
  }
  static dsl::Lanewise<I, Rank> on_host(std::int64_t instance, const core::Extents& domain) {
    const core::Extents position = core::position_of(instance, domain);
    std::array<I, Rank> narrow{};
    for (std::size_t d = 0; d < Rank; ++d) narrow[d] = static_cast<I>(position.of[d]);
    return std::bit_cast<dsl::Lanewise<I, Rank>>(narrow);
  }
  static Verdict judge(const Sweep& /*sweep*/) { return {}; }
};

/// The members of a tuple of Samples that hold the values of Uniforms.
template <class S>
auto uniform_of(S& sample) {
  if constexpr (requires { sample.value; })
    return std::tie(sample.value);
  else
    return std::tuple<>();
}

template <class Parameters, class K, class Reference, std::size_t... I, class... U>
Verdict sweep_shapes(const K& k, const Reference& reference, const Sweep& sweep,
                     std::index_sequence<I...> /*places*/, const U&... uniforms) {
  constexpr std::size_t rank = Parameters::domain_rank == 0 ? 1 : Parameters::domain_rank;
  std::tuple<Sample<typename Parameters::template At<I>, rank>...> samples;
  auto slots = std::tuple_cat(detail::uniform_of(std::get<I>(samples))...);
  static_assert(
      std::tuple_size_v<decltype(slots)> == sizeof...(U),
      "rill: agrees_with_host needs the kernel's Uniforms; pass one value for each after the Sweep");
  std::apply(
      [&](auto&... slot) { ((slot = static_cast<std::remove_reference_t<decltype(slot)>>(uniforms)), ...); },
      slots);

  for (const core::Extents& domain : awkward_shapes(rank)) {
    const Shape<rank> shape(domain);
    const std::string run =
        "with the shape " + core::to_string(domain) + " and the seed " + std::to_string(sweep.seed) + ", ";
    try {
      std::apply(k.over(shape), std::tuple_cat(std::get<I>(samples).start(shape, sweep, I)...));
      default_device().finish();
    } catch (const KernelFault& fault) {
      return {run + fault.what()};
    }
    for (std::int64_t instance = 0; instance < domain.count(); ++instance)
      reference(std::get<I>(samples).on_host(instance, domain)...);
    const std::array<Verdict, sizeof...(I)> verdicts{std::get<I>(samples).judge(sweep)...};
    for (std::size_t place = 0; place < verdicts.size(); ++place)
      if (!verdicts[place])
        return {run + "in parameter " + std::to_string(place + 1) + ", " + verdicts[place].complaint};
  }
  return {};
}

} // namespace detail

/// Runs the kernel on random buffers of each awkward shape, calls `reference` once for each instance, and
/// compares all that they wrote. The reference takes an element for a Stream, a reference to one for an Out
/// or InOut, a HostView for a Gather, Scatter or Atomic, and the value of a Uniform or Instance.
template <class F, bool IsFrozen, class Reference, class... U>
Verdict agrees_with_host(const Kernel<F, IsFrozen>& k, const Reference& reference, const Sweep& sweep = {},
                         const U&... uniforms) {
  using Parameters = typename launch::Signature<std::remove_reference_t<F>>::Type;
  return detail::sweep_shapes<Parameters>(k, reference, sweep, std::make_index_sequence<Parameters::count>{},
                                          uniforms...);
}

} // namespace rill::testing
