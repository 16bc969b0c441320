#pragma once

#include <rill/core/shape.hpp>
#include <rill/launch/view.hpp>
#include <rill/runtime/device.hpp>

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace rill {

/// Memory on a device for elements of type T in N dimensions, in row-major order. It moves and swaps, and is
/// copied only by `clone()`. Dropping it while a kernel uses it is safe.
template <class T, std::size_t N>
class Buffer : public launch::Viewable<T, N, true> {
  using Base = launch::Viewable<T, N, true>;

public:
  /// Has no elements, like one that was moved from.
  Buffer() = default;

  /// All zeros.
  explicit Buffer(const Shape<N>& shape, const Device& device = runtime::current_device())
      : Base(launch::Elements(device, shape.extents(), launch::element_type<T>)) {}
  template <std::integral Length>
    requires(N == 1)
  explicit Buffer(Length length, const Device& device = runtime::current_device())
      : Buffer(Shape<N>(length), device) {}

  /// A copy of a host range, in row-major order.
  template <launch::host_range Range = std::initializer_list<T>>
  Buffer(const Shape<N>& shape, const Range& host, const Device& device = runtime::current_device())
      : Buffer(fitting(shape, launch::host_size(host)), device) {
    this->upload(host);
  }
  template <launch::host_range Range>
    requires(N == 1 && !std::same_as<Range, Shape<1>>)
  explicit Buffer(const Range& host, const Device& device = runtime::current_device())
      : Buffer(Shape<N>(launch::host_size(host)), host, device) {}
  Buffer(std::initializer_list<std::type_identity_t<T>> values,
         const Device& device = runtime::current_device())
    requires(N == 1)
      : Buffer(Shape<N>(values.size()), values, device) {}

  /// For the library: takes contiguous elements that no other buffer owns.
  explicit Buffer(launch::Elements elements) : Base(std::move(elements)) {}

  template <class U, std::size_t M>
  Buffer(const Buffer<U, M>&) = delete; // rill: the type or rank differs; use cast<T>(b) or b.reshaped(shape)
  template <class U, std::size_t M>
  Buffer(const View<U, M>&) = delete; // rill: a view is an alias; keep it as a View, or use its clone()
  Buffer(const Buffer&) = delete;     // rill: a buffer is copied only by clone(); or pass a view()
  Buffer& operator=(const Buffer&) = delete; // rill: use copy(source, target), or assign a clone()
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;
  ~Buffer() = default;

  void swap(Buffer& other) noexcept { std::swap(*this, other); }
  friend void swap(Buffer& a, Buffer& b) noexcept { a.swap(b); }

private:
  static const Shape<N>& fitting(const Shape<N>& shape, std::size_t length) {
    launch::Elements::require_length(shape.extents(), length);
    return shape;
  }
};

template <launch::host_range Range, std::same_as<Device>... Where>
Buffer(const Range&, const Where&...) -> Buffer<std::remove_const_t<launch::HostElement<const Range>>, 1>;
template <std::size_t N, launch::host_range Range, std::same_as<Device>... Where>
Buffer(const Shape<N>&, const Range&, const Where&...)
    -> Buffer<std::remove_const_t<launch::HostElement<const Range>>, N>;
template <element T>
  requires(!launch::host_range<T>)
Buffer(std::initializer_list<T>, const Device& = runtime::current_device()) -> Buffer<T, 1>;

} // namespace rill
