#pragma once

#include <rill/distributed/over_cluster.hpp>
#include <rill/distributed/parts.hpp>
#include <rill/launch/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace rill {

/// How many rows before and after its own an instance may gather from a Partitioned.
struct Halo {
  std::int64_t rows = 0;
};

/// A buffer whose rows, along the first dimension, are shared out over a Cluster. Kernels take it in place of
/// a Buffer. It moves and swaps, and one thread at a time may use it.
template <element T, std::size_t N = 1>
class Partitioned {
public:
  using value_type = T;
  static constexpr std::size_t rank = N;
  static constexpr bool rill_on_device = true;
  static constexpr bool rill_on_cluster = true;

  /// All zeros. The shape is the whole buffer's, in every process.
  Partitioned(const Cluster& cluster, const Shape<N>& shape, Halo halo = {})
      : parts_(std::make_unique<distributed::Parts>(cluster, unchecked(shape), halo.rows,
                                                    launch::element_type<T>)) {}
  /// Each process takes its rows from a host range that holds them all.
  template <launch::host_range Range>
  Partitioned(const Cluster& cluster, const Shape<N>& shape, const Range& host, Halo halo = {})
      : Partitioned(cluster, shape, halo) {
    upload(host);
  }

  [[nodiscard]] const Cluster& cluster() const { return parts().cluster(); }
  [[nodiscard]] Shape<N> shape() const { return Shape<N>(parts().extents()); }
  [[nodiscard]] std::int64_t size() const { return parts().extents().count(); }
  [[nodiscard]] Halo halo() const { return {parts().halo()}; }

  /// The rows on `cluster().devices()[device]`, and a view of them. Using these involves no other process.
  [[nodiscard]] Interval rows(std::size_t device = 0) const { return parts().rows(device); }
  [[nodiscard]] View<T, N> local(std::size_t device = 0) {
    return View<T, N>(parts().elements(device, rows(device)));
  }
  [[nodiscard]] View<const T, N> local(std::size_t device = 0) const {
    return View<const T, N>(parts().elements(device, rows(device)));
  }

  void fill(const T& value) {
    cluster().together([&] {
      for (std::size_t device = 0; device < cluster().devices().size(); ++device) local(device).fill(value);
    });
  }
  template <launch::host_range Range>
  void upload(const Range& host) {
    parts().upload(launch::host_data<const T>(host), launch::host_size(host));
  }
  /// These two wait, and give every process all the elements.
  template <launch::host_range Range>
  void download(Range&& host) const {
    parts().download(launch::host_data<T>(host), launch::host_size(host));
  }
  std::vector<T> to_vector() const {
    std::vector<T> host;
    cluster().together([&] { host.resize(static_cast<std::size_t>(size())); });
    download(host);
    return host;
  }

  friend void swap(Partitioned& a, Partitioned& b) noexcept { a.parts_.swap(b.parts_); }

  /// For the library.
  [[nodiscard]] distributed::Parts& parts() const {
    if (!parts_) throw ShapeError("a Partitioned was used after it was moved from; assign it another first");
    return *parts_;
  }

private:
  /// Parts validates it once the processes have compared theirs, so that all throw or none.
  static core::Extents unchecked(const Shape<N>& shape) {
    core::Extents extents{.rank = N};
    for (std::size_t d = 0; d < N; ++d) extents.of[d] = shape[d];
    return extents;
  }

  std::unique_ptr<distributed::Parts> parts_;
};

/// A whole copy of some elements on each device of a Cluster, for a Gather that may read any of them.
template <element T, std::size_t N = 1>
class Replicated {
public:
  using value_type = T;
  static constexpr std::size_t rank = N;
  static constexpr bool rill_on_device = true;
  static constexpr bool rill_on_cluster = true;

  /// Each process gives the same contents.
  template <launch::host_range Range>
  Replicated(const Cluster& cluster, const Shape<N>& shape, const Range& host) : cluster_(cluster) {
    cluster.together([&] {
      for (const Device& device : cluster.devices()) copies_.emplace_back(Buffer<T, N>(shape, host, device));
    });
  }
  Replicated(const Cluster& cluster, const View<const T, N>& source) : cluster_(cluster) {
    cluster.together([&] {
      for (const Device& device : cluster.devices()) copies_.emplace_back(source.clone(device));
    });
  }
  explicit Replicated(const Partitioned<T, N>& source)
      : Replicated(source.cluster(), source.shape(), source.to_vector()) {}
  // A move copies, so that none is ever empty. Copies share their memory.
  Replicated(const Replicated&) = default;
  Replicated& operator=(const Replicated&) = default;
  ~Replicated() = default;

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] Shape<N> shape() const { return local().shape(); }
  [[nodiscard]] const View<const T, N>& local(std::size_t device = 0) const { return copies_.at(device); }

private:
  Cluster cluster_;
  std::vector<View<const T, N>> copies_;
};

} // namespace rill
