#pragma once

// Algorithms over a cluster. Each part gives one result, and every process joins them all in part order, so
// every process gets the same answer. They wait, and throw in all processes what any of them would.

#include <rill/distributed/lazy_parts.hpp>
#include <rill/rill.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>
#include <vector>

namespace rill {

namespace distributed {

/// The results of the parts that have elements, in order.
template <class T>
struct Partials {
  /// `fold(local stream)` gives a Scalar<T>.
  template <class S, class Fold>
  Partials(const S& stream, const Fold& fold) : cluster(stream.cluster()) {
    std::vector<T> mine;
    cluster.together([&] {
      // Every device starts before any is waited for.
      std::vector<Scalar<T>> started;
      for (std::size_t device = 0; device < cluster.devices().size(); ++device)
        started.push_back(stream.local(device).empty() ? Scalar<T>() : fold(stream.local(device)));
      for (const Scalar<T>& result : started) mine.push_back(result.get());
    });
    const std::vector<T> all = cluster.gather(mine);
    for (std::size_t part = 0; part < all.size() && stream.shape().count() != 0; ++part) {
      const Interval rows = cluster.rows_of(part, stream.shape()[0]);
      if (rows.size() == 0) continue;
      values.push_back(all[part]);
      first_rows.push_back(rows.begin);
    }
  }

  /// What `join(buffer of the values)` gives.
  template <class Join>
  auto joined(const Join& join) const {
    std::invoke_result_t<Join, Buffer<T, 1>> result{};
    cluster.together([&] { result = join(Buffer<T, 1>(values, cluster.devices()[0])); });
    return result;
  }

  const Cluster& cluster;
  std::vector<T> values;
  std::vector<std::int64_t> first_rows;
};

template <class S, class Op>
Partials<ElementOf<S>> reduced_parts(const S& stream, const Op& op) {
  return {stream, [&](const auto& local) { return rill::reduce(local, op); }};
}

template <bool Least, class S>
Scalar<Extremum<ElementOf<S>, S::rank>> extremum_of(const S& stream) {
  using Found = Extremum<ElementOf<S>, S::rank>;
  const Partials<Found> partials(stream, [](const auto& local) {
    if constexpr (Least)
      return rill::argmin(local);
    else
      return rill::argmax(local);
  });
  Found best{};
  best.index.fill(-1);
  for (std::size_t i = 0; i < partials.values.size(); ++i) {
    const Found& found = partials.values[i];
    if (best.index[0] >= 0 &&
        (found.index[0] < 0 || !(Least ? found.value < best.value : best.value < found.value)))
      continue;
    best = found;
    if (found.index[0] >= 0) best.index[0] += partials.first_rows[i];
  }
  return best;
}

/// Fills each part with `scan(local stream, its place among the parts that have elements)`.
template <class S, class T, class Scan>
Partitioned<T, S::rank> scanned_parts(const S& stream, const Partials<T>& partials, const Scan& scan) {
  Partitioned<T, S::rank> result(stream.cluster(), stream.shape());
  stream.cluster().together([&] {
    for (std::size_t device = 0; device < stream.cluster().devices().size(); ++device) {
      if (stream.local(device).empty()) continue;
      const std::ptrdiff_t place =
          std::ranges::find(partials.first_rows, result.rows(device).begin) - partials.first_rows.begin();
      scan(stream.local(device), static_cast<std::size_t>(place), result.local(device));
    }
  });
  return result;
}

} // namespace distributed

template <class U = void, partitioned_stream S>
[[nodiscard]] auto sum(const S& stream) {
  using T = ElementOf<decltype(rill::sum<U>(stream.local()))>;
  const distributed::Partials<T> partials(stream, [](const auto& local) { return rill::sum<U>(local); });
  return Scalar<T>(partials.joined([](const Buffer<T, 1>& values) { return rill::sum<T>(values).get(); }));
}

template <partitioned_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, Op op) {
  return distributed::reduced_parts(stream, op).joined([&](const auto& values) {
    return rill::reduce(values, op).get();
  });
}

template <partitioned_stream S, class Op>
[[nodiscard]] Scalar<ElementOf<S>> reduce(const S& stream, const ElementOf<S>& init, Op op) {
  return distributed::reduced_parts(stream, op).joined([&](const auto& values) {
    return rill::reduce(values, init, op).get();
  });
}

template <partitioned_stream S>
[[nodiscard]] Scalar<Extremum<ElementOf<S>, S::rank>> argmin(const S& stream) {
  return distributed::extremum_of<true>(stream);
}
template <partitioned_stream S>
[[nodiscard]] Scalar<Extremum<ElementOf<S>, S::rank>> argmax(const S& stream) {
  return distributed::extremum_of<false>(stream);
}

template <partitioned_stream S, class Op = Sum>
[[nodiscard]] Partitioned<ElementOf<S>, S::rank> inclusive_scan(const S& stream, Op op = {}) {
  using T = ElementOf<S>;
  const distributed::Partials<T> partials = distributed::reduced_parts(stream, op);
  const std::vector<T> totals =
      partials.joined([&](const auto& values) { return rill::inclusive_scan(values, op).to_vector(); });
  return distributed::scanned_parts(stream, partials,
                                    [&](const auto& local, std::size_t place, View<T, S::rank> target) {
                                      const Buffer<T, S::rank> own = rill::inclusive_scan(local, op);
                                      if (place == 0) return rill::copy(own, target);
                                      const auto join = [&](const Value<T>& before, const Value<T>& x) {
                                        return dsl::emit::convert<T>(op(before, x));
                                      };
                                      rill::copy(rill::map(join, Scalar<T>(totals[place - 1]), own), target);
                                    });
}

template <partitioned_stream S, class Op = Sum>
[[nodiscard]] Partitioned<ElementOf<S>, S::rank> exclusive_scan(const S& stream, const ElementOf<S>& init,
                                                                Op op = {}) {
  using T = ElementOf<S>;
  const distributed::Partials<T> partials = distributed::reduced_parts(stream, op);
  const std::vector<T> before =
      partials.joined([&](const auto& values) { return rill::exclusive_scan(values, init, op).to_vector(); });
  return distributed::scanned_parts(stream, partials,
                                    [&](const auto& local, std::size_t place, View<T, S::rank> target) {
                                      rill::copy(rill::exclusive_scan(local, before[place], op), target);
                                    });
}

/// Every process gets the counts of the whole, on its first device.
template <partitioned_stream S, class... Bins>
[[nodiscard]] Buffer<std::uint64_t, 1> histogram(const S& stream, const Bins&... bins_low_high) {
  const Cluster& cluster = stream.cluster();
  std::vector<std::uint64_t> counts;
  cluster.together([&] {
    std::vector<Buffer<std::uint64_t, 1>> started;
    for (std::size_t device = 0; device < cluster.devices().size(); ++device)
      started.push_back(rill::histogram(stream.local(device), bins_low_high...));
    counts.resize(static_cast<std::size_t>(started[0].size()));
    for (const Buffer<std::uint64_t, 1>& own : started)
      std::ranges::transform(counts, own.to_vector(), counts.begin(), std::plus());
  });
  if (cluster.link() != nullptr) cluster.link()->add_up(counts);
  Buffer<std::uint64_t, 1> result;
  cluster.together([&] { result = Buffer<std::uint64_t, 1>(counts, cluster.devices()[0]); });
  return result;
}

} // namespace rill
