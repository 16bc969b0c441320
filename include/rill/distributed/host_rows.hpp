#pragma once

#include <rill/distributed/chunk_loop.hpp>
#include <rill/launch/buffer.hpp>

#include <cstddef>
#include <type_traits>

namespace rill {

namespace distributed {
template <class Range>
concept file_range = requires { Range::rill_is_file; };
} // namespace distributed

/// A host range with a shape. It keeps nothing alive.
template <class T, std::size_t N>
struct HostRows {
  using value_type = std::remove_const_t<T>;
  static constexpr std::size_t rank = N;
  using Chunk = View<T, N>;

  distributed::HostData data;
};

/// The range in row-major order, for a parameter of rank 2 or more. Throws ShapeError if the length is wrong.
template <std::size_t N, launch::host_range Range>
HostRows<launch::HostElement<Range>, N> shaped(const Shape<N>& shape, Range& host) {
  using T = launch::HostElement<Range>;
  launch::Elements::require_length(shape.extents(), launch::host_size(host));
  const void* first = launch::host_data<T>(host);
  return {{static_cast<std::byte*>(const_cast<void*>(first)), shape.extents(), launch::element_type<T>,
           distributed::file_range<Range>}};
}

namespace launch {

template <class T, std::size_t N>
HostRows<T, N> host_rows(const HostRows<T, N>& rows) {
  return rows;
}
template <host_range Range>
HostRows<HostElement<Range>, 1> host_rows(Range& host) {
  return rill::shaped(Shape<1>(launch::host_size(host)), host);
}

template <class A>
concept host_data_like = requires(A& argument) { launch::host_rows(argument); };

} // namespace launch
} // namespace rill
