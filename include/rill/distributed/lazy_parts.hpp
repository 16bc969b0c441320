#pragma once

#include <rill/distributed/partitioned.hpp>
#include <rill/launch/map.hpp>

#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

namespace rill {

/// What `map` makes of Partitioned buffers: a lazy stream in each part, for a reduction, scan or histogram.
template <class T, std::size_t N = 1>
class PartitionedLazy {
public:
  using value_type = T;
  static constexpr std::size_t rank = N;

  /// For the library.
  PartitionedLazy(const Cluster& cluster, const Shape<N>& shape, std::vector<Lazy<T, N>> locals)
      : cluster_(cluster), shape_(shape), locals_(std::move(locals)) {}

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] Shape<N> shape() const { return shape_; }
  [[nodiscard]] const Lazy<T, N>& local(std::size_t device = 0) const { return locals_.at(device); }

  [[nodiscard]] Partitioned<T, N> evaluate(Halo halo = {}) const {
    Partitioned<T, N> result(cluster_, shape_, halo);
    cluster_.together([&] {
      for (std::size_t device = 0; device < locals_.size(); ++device)
        rill::copy(locals_[device], result.local(device));
    });
    return result;
  }

private:
  Cluster cluster_;
  Shape<N> shape_;
  std::vector<Lazy<T, N>> locals_;
};

namespace distributed {

template <class S>
inline constexpr bool is_partitioned = false;
template <class T, std::size_t N>
inline constexpr bool is_partitioned<Partitioned<T, N>> = true;
template <class T, std::size_t N>
inline constexpr bool is_partitioned<PartitionedLazy<T, N>> = true;

} // namespace distributed

template <class S>
concept partitioned_stream = distributed::is_partitioned<S>;

template <class F, partitioned_stream First, partitioned_stream... Rest>
[[nodiscard]] auto map(F&& function, const First& first, const Rest&... rest) {
  using Local = decltype(rill::map(function, first.local(), rest.local()...));
  if (((rest.cluster() != first.cluster()) || ...))
    throw DeviceError("map was given streams on different clusters; make them all from one Cluster");
  for (const Shape<First::rank>& shape : {first.shape(), rest.shape()...})
    if (shape != first.shape())
      throw ShapeError("map was given the shapes " + to_string(first.shape()) + " and " + to_string(shape) +
                       "; give them one shape");
  std::vector<Local> locals;
  first.cluster().together([&] {
    for (std::size_t device = 0; device < first.cluster().devices().size(); ++device)
      locals.push_back(rill::map(function, first.local(device), rest.local(device)...));
  });
  return PartitionedLazy<ElementOf<Local>, First::rank>(first.cluster(), first.shape(), std::move(locals));
}

} // namespace rill
