#pragma once

// Kernels and reductions over host data of any size.

#include <rill/algorithm/reduce.hpp>
#include <rill/distributed/chunk_loop.hpp>
#include <rill/distributed/chunk_results.hpp>
#include <rill/distributed/domain_check.hpp>
#include <rill/distributed/host_rows.hpp>
#include <rill/distributed/pieces.hpp>
#include <rill/launch/map.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill {

namespace launch {

/// What the arguments of one launch in chunks share.
struct ChunkedCall {
  distributed::ChunkLoop loop;
  distributed::DomainCheck check;
  std::vector<bool> overwritten;
};

/// One argument of a launch in chunks.
template <class P, class A>
struct Chunked {
  static_assert(dsl::never<P>,
                "rill: this argument cannot go through run_in_chunks; pass a host range, or shaped(shape, "
                "range), for each Stream, Out, InOut and Row, and a Buffer for each Gather");
};

template <class T, class A>
struct Chunked<Uniform<T>, A> {
  Chunked(A& argument, std::size_t /*parameter*/, ChunkedCall& /*call*/)
      : value(launch::portable_uniform(argument)) {}
  [[nodiscard]] const auto& piece(std::size_t /*lane*/, std::span<const Elements> /*chunk*/) const {
    return value;
  }

  std::decay_t<decltype(launch::portable_uniform(std::declval<A&>()))> value;
};

template <class T, class Op>
struct Chunked<Reduce<T, Op, 0>, Scalar<T>> {
  Chunked(Scalar<T>& argument, std::size_t /*parameter*/, ChunkedCall& /*call*/) : target(argument) {}
  Scalar<T>& piece(std::size_t /*lane*/, std::span<const Elements> /*chunk*/) { return results.next(); }

  Scalar<T>& target;
  distributed::ChunkResults<T, Op> results{algorithm::identity_of<T, Op>(), Op{}};
};

template <buffer_parameter P, buffer_like A>
  requires(Parameter<P>::access == ir::Access::Gather)
struct Chunked<P, A> {
  using Copy = View<const typename A::value_type, A::rank>;

  Chunked(A& buffer, std::size_t /*parameter*/, ChunkedCall& call) {
    for (const Device& lane : call.loop.lanes())
      copies.push_back(lane == buffer.device() ? Copy(buffer) : Copy(buffer.clone(lane)));
  }
  [[nodiscard]] const Copy& piece(std::size_t lane, std::span<const Elements> /*chunk*/) const {
    return copies[lane];
  }

  std::vector<Copy> copies;
};

template <buffer_parameter P, host_data_like A>
  requires(Parameter<P>::access != ir::Access::Gather)
struct Chunked<P, A> {
  using Rows = decltype(launch::host_rows(std::declval<A&>()));

  Chunked(A& argument, std::size_t parameter, ChunkedCall& call) {
    distributed::HostData data = launch::host_rows(argument).data;
    // What a kernel does not write keeps its value, so it has to make the round trip.
    data.is_read = !call.overwritten[parameter];
    data.is_written = Parameter<P>::access != ir::Access::Stream;
    call.check.add(parameter, Parameter<P>::access, data.extents);
    place = call.loop.add(data);
  }
  [[nodiscard]] typename Rows::Chunk piece(std::size_t /*lane*/, std::span<const Elements> chunk) const {
    return typename Rows::Chunk(chunk[place]);
  }

  std::size_t place;
};

template <class K, std::size_t... J, class... A>
void run_chunks(const Chunking& chunking, const K& k, std::index_sequence<J...> /*places*/, A&... arguments) {
  using Split = Pieces<K>;
  ChunkedCall call{{}, distributed::DomainCheck(Split::domain(k)), Split::overwritten(k, default_device())};
  std::tuple<Chunked<typename Split::template Taker<J>, A>...> bound{
      Chunked<typename Split::template Taker<J>, A>(arguments, Split::template place<J>, call)...};
  const auto for_each_reduce = [&](const auto& use) {
    [[maybe_unused]] const auto visit = [&](auto& argument) {
      if constexpr (requires { argument.results; }) use(argument);
    };
    (visit(std::get<J>(bound)), ...);
  };
  const std::int64_t total = call.check.domain().of[0];
  const auto start = [&]([[maybe_unused]] std::size_t lane, Interval rows,
                         [[maybe_unused]] std::span<const Elements> chunk) {
    const ir::Window window{rows.begin, total};
    Split::piece(k, window, rows.size())(std::get<J>(bound).piece(lane, chunk)...);
  };
  call.loop.run(chunking, total, start,
                [&] { for_each_reduce([](auto& reduce) { reduce.results.retire(); }); });
  for_each_reduce([](auto& reduce) { reduce.target = reduce.results.total(); });
}

/// Folds each chunk with `fold(view)`, which gives a Scalar, and joins the results in order.
template <class Rows, class Fold, class T, class Op>
T fold_chunks(const Chunking& chunking, const Rows& host, const Fold& fold, const T& init, const Op& op) {
  distributed::ChunkLoop loop;
  loop.add(host.data);
  distributed::ChunkResults<T, Op> results(init, op);
  const auto start = [&](std::size_t /*lane*/, Interval /*rows*/, std::span<const Elements> chunk) {
    results.next() = fold(View<const typename Rows::value_type, Rows::rank>(chunk[0]));
  };
  loop.run(chunking, host.data.extents.count() == 0 ? 0 : host.data.extents.of[0], start,
           [&] { results.retire(); });
  return results.total();
}

/// A chunk as it is, or through a function.
template <class Chunk, class... F>
auto transformed(const Chunk& chunk, const F&... function) {
  static_assert(sizeof...(F) <= 1,
                "rill: a reduction in chunks takes one function; compose them in one lambda");
  if constexpr (sizeof...(F) == 0)
    return chunk;
  else
    // A snapshot of the host's memory would be a copy, and the fold runs before the chunk can change.
    return rill::map(function..., Lazy<ElementOf<Chunk>, Chunk::rank>(launch::source_of(chunk)));
}

} // namespace launch

/// Runs a kernel on the default device over host data of any size, and returns when the results are in place.
/// A Stream, Out, InOut or Row takes a host range, a MappedFile or `shaped(...)`; a Gather takes a buffer.
/// The kernel is traced once, and sees the positions and extents of the whole.
template <class F, bool IsFrozen, class... A>
void run_in_chunks(const Chunking& chunking, const Kernel<F, IsFrozen>& k, A&&... arguments) {
  if constexpr (launch::Pieces<Kernel<F, IsFrozen>>::template takes<A...>)
    launch::run_chunks(chunking, k.frozen(), std::index_sequence_for<A...>{}, arguments...);
}

/// Like `sum<U>(host)`, or with a function like `sum<U>(map(function, host))`.
template <class U = void, class Host, class... F>
  requires launch::host_data_like<const Host>
[[nodiscard]] auto sum_in_chunks(const Chunking& chunking, const Host& host, const F&... function) {
  using Rows = decltype(launch::host_rows(host));
  using Chunk = View<const typename Rows::value_type, Rows::rank>;
  const auto fold = [&](const Chunk& chunk) { return rill::sum<U>(launch::transformed(chunk, function...)); };
  using T = typename std::invoke_result_t<decltype(fold), Chunk>::value_type;
  return launch::fold_chunks(chunking, launch::host_rows(host), fold, T{}, Sum{});
}

/// Like `reduce(host, init, op)`, or with a function like `reduce(map(function, host), init, op)`.
template <class Host, class Init, class Op, class... F>
  requires launch::host_data_like<const Host>
[[nodiscard]] auto reduce_in_chunks(const Chunking& chunking, const Host& host, const Init& init,
                                    const Op& op, const F&... function) {
  using Rows = decltype(launch::host_rows(host));
  using Chunk = View<const typename Rows::value_type, Rows::rank>;
  const auto fold = [&](const Chunk& chunk) {
    return rill::reduce(launch::transformed(chunk, function...), op);
  };
  using T = typename std::invoke_result_t<decltype(fold), Chunk>::value_type;
  return launch::fold_chunks(chunking, launch::host_rows(host), fold, static_cast<T>(init), op);
}

} // namespace rill
