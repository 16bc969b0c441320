#pragma once

// Launches whose arguments are on a cluster.

#include <rill/distributed/pieces.hpp>
#include <rill/distributed/spread.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace rill::launch {

template <class A>
concept partitioned_buffer = requires(A& argument) { argument.parts(); } && on_cluster<A>;

/// One argument of a launch over a cluster.
template <class P, class A>
class Spread {
public:
  static_assert(
      is_uniform<P> || partitioned_buffer<A> ||
          (on_cluster<A> && requires { requires Parameter<P>::access == ir::Access::Gather; }),
      "rill: a launch with a Partitioned needs all its buffers on the cluster; pass a Partitioned for each "
      "Stream, Out, InOut and Row, and a Partitioned or Replicated for each Gather");

  Spread(A& argument, std::size_t parameter) : operand{.parameter = parameter}, argument_(argument) {
    if constexpr (buffer_parameter<P> && on_cluster<A>) {
      operand = {&argument.cluster(), nullptr, parameter, Parameter<P>::access, Parameter<P>::edge};
      if constexpr (partitioned_buffer<A>) operand.parts = &argument.parts();
    }
  }

  [[nodiscard]] decltype(auto) piece([[maybe_unused]] std::size_t device,
                                     [[maybe_unused]] Interval rows) const {
    if constexpr (partitioned_buffer<A>) {
      const std::int64_t halo = operand.access == ir::Access::Gather ? operand.parts->halo() : 0;
      return decltype(argument_.local())(
          operand.parts->elements(device, {rows.begin - halo, rows.end + halo}));
    } else if constexpr (on_cluster<A>) {
      return argument_.local(device);
    } else {
      return launch::portable_uniform(argument_);
    }
  }

  void finish(const Cluster& /*cluster*/) const {}

  distributed::Operand operand;

private:
  A& argument_;
};

template <class T, class Op>
class Spread<Reduce<T, Op, 0>, Scalar<T>> {
public:
  Spread(Scalar<T>& argument, std::size_t parameter) : operand{.parameter = parameter}, target_(argument) {}

  Scalar<T>& piece(std::size_t /*device*/, Interval rows) { return by_first_row_[rows.begin]; }

  /// Joins the pieces' results in the order of their rows: this process's, then those of all.
  void finish(const Cluster& cluster) const {
    std::vector<T> values{algorithm::identity_of<T, Op>().get()};
    const auto join = [&] {
      values.assign(1, rill::reduce(Buffer<T, 1>(values, cluster.devices()[0]), Op{}).get());
    };
    cluster.together([&] {
      for (const auto& [row, result] : by_first_row_) values.push_back(result.get());
      join();
    });
    values = cluster.gather(values);
    if (values.size() > 1) cluster.together(join);
    target_ = values[0];
  }

  distributed::Operand operand;

private:
  Scalar<T>& target_;
  std::map<std::int64_t, Scalar<T>> by_first_row_;
};

template <class K>
struct OverCluster {
  template <class... A>
  static void run(const K& k, A&... arguments) {
    static_assert(
        (partitioned_buffer<A> || ...),
        "rill: a Replicated serves a launch that has a Partitioned; pass its local() view to any other");
    if constexpr (Pieces<K>::template takes<A...>) {
      [&]<std::size_t... J>(std::index_sequence<J...>) {
        spread(k,
               Spread<typename Pieces<K>::template Taker<J>, A>(arguments, Pieces<K>::template place<J>)...);
      }(std::index_sequence_for<A...>{});
    }
  }

private:
  template <class... S>
  static void spread(const K& k, S&&... arguments) {
    const std::array held{arguments.operand...};
    const std::span<const distributed::Operand> operands(held);
    const distributed::LaunchRows launch = [&](std::size_t device, Interval rows, const ir::Window& window) {
      Pieces<K>::piece(k, window, rows.size())(arguments.piece(device, rows)...);
    };
    const Cluster& cluster = distributed::spread(operands, Pieces<K>::domain(k), launch);
    (arguments.finish(cluster), ...);
  }
};

} // namespace rill::launch
