#pragma once

#include <rill/core/shape.hpp>
#include <rill/launch/elements.hpp>
#include <rill/types/element.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill {

template <class T, std::size_t N = 1>
class Buffer;
template <class T, std::size_t N = 1>
class View;

namespace launch {

/// Elements that follow each other in the host's memory: a vector, array, span or the like.
template <class Range>
concept host_range = requires(Range& range) {
  { std::ranges::data(range) } -> std::convertible_to<const void*>;
  std::ranges::size(range);
};

template <host_range Range>
using HostElement = std::remove_pointer_t<decltype(std::ranges::data(std::declval<Range&>()))>;

template <host_range Range>
std::size_t host_size(Range& range) {
  return static_cast<std::size_t>(std::ranges::size(range));
}

/// The data of a host range, which must hold exactly T.
template <class T, host_range Range>
auto host_data(Range& range) {
  static_assert(std::same_as<std::remove_const_t<HostElement<Range>>, std::remove_const_t<T>>,
                "rill: the host range must hold exactly the buffer's element type; convert it first, or take "
                "one component of the buffer with field()");
  static_assert(std::is_const_v<T> || !std::is_const_v<HostElement<Range>>,
                "rill: this needs a host range that can be written; remove the const");
  // Eigen's rows and blocks have data() and size() too.
  if constexpr (requires {
                  range.innerStride() + range.outerStride() + range.innerSize() + range.outerSize();
                }) {
    if (range.innerStride() != 1 || (range.outerSize() > 1 && range.outerStride() != range.innerSize()))
      throw ShapeError("the host range has gaps between its elements; evaluate it into a plain matrix first");
  }
  return std::ranges::data(range);
}

/// What Buffer and View have in common. A `const` owner has `const` elements; a view's constness is its T's.
template <class T, std::size_t N, bool IsOwner, class Dimensions = std::make_index_sequence<N>>
class Viewable;

template <class T, std::size_t N, bool IsOwner, std::size_t... D>
class Viewable<T, N, IsOwner, std::index_sequence<D...>> {
  static_assert(
      element<std::remove_const_t<T>> && !(IsOwner && std::is_const_v<T>),
      "rill: a buffer holds integers, floats, their vectors, std::complex, or a struct declared with "
      "RILL_STRUCT; use std::uint8_t for bool");
  static_assert(N >= 1 && N <= core::max_rank,
                "rill: a buffer has 1 to 4 dimensions; fold the others into one");

  template <std::size_t>
  using IntervalOf = Interval;
  /// U as it is seen through this, and through a `const` this.
  template <class U>
  using Seen = std::conditional_t<std::is_const_v<T>, const U, U>;
  template <class U>
  using SeenConst = std::conditional_t<IsOwner, const U, Seen<U>>;

public:
  using value_type = std::remove_const_t<T>;
  static constexpr std::size_t rank = N;

  [[nodiscard]] Shape<N> shape() const { return Shape<N>(elements_.layout().extents); }
  [[nodiscard]] std::int64_t extent(std::size_t dimension) const { return shape()[dimension]; }
  /// The number of elements.
  [[nodiscard]] std::int64_t size() const { return elements_.count(); }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] bool is_contiguous() const { return elements_.is_contiguous(); }
  [[nodiscard]] Device device() const { return elements_.device(); }

  /// All the elements, or one half-open interval in each dimension.
  [[nodiscard]] View<T, N> view() { return View<T, N>(elements_); }
  [[nodiscard]] View<SeenConst<T>, N> view() const { return View<SeenConst<T>, N>(elements_); }
  [[nodiscard]] View<T, N> view(IntervalOf<D>... intervals) { return View<T, N>(part(intervals...)); }
  [[nodiscard]] View<SeenConst<T>, N> view(IntervalOf<D>... intervals) const {
    return View<SeenConst<T>, N>(part(intervals...));
  }

  /// The elements whose position in `dimension` is `index`: a view of one rank less.
  [[nodiscard]] auto slice(std::integral auto dimension, std::integral auto index) {
    return sliced<T>(static_cast<std::int64_t>(dimension), static_cast<std::int64_t>(index));
  }
  [[nodiscard]] auto slice(std::integral auto dimension, std::integral auto index) const {
    return sliced<SeenConst<T>>(static_cast<std::int64_t>(dimension), static_cast<std::int64_t>(index));
  }

  /// The dimensions in reverse order, or with two of them swapped.
  [[nodiscard]] View<T, N> transposed() { return View<T, N>(elements_.transposed()); }
  [[nodiscard]] View<SeenConst<T>, N> transposed() const {
    return View<SeenConst<T>, N>(elements_.transposed());
  }
  [[nodiscard]] View<T, N> transposed(int first, int second) {
    return View<T, N>(elements_.transposed(first, second));
  }
  [[nodiscard]] View<SeenConst<T>, N> transposed(int first, int second) const {
    return View<SeenConst<T>, N>(elements_.transposed(first, second));
  }

  /// The same elements in the same row-major order. Never copies, so a view with gaps may refuse.
  template <std::size_t M>
  [[nodiscard]] View<T, M> reshaped(const Shape<M>& shape) {
    return View<T, M>(elements_.reshaped(shape.extents()));
  }
  template <std::size_t M>
  [[nodiscard]] View<SeenConst<T>, M> reshaped(const Shape<M>& shape) const {
    return View<SeenConst<T>, M>(elements_.reshaped(shape.extents()));
  }

  /// One member of every element: `points.field(&float4::x)`.
  template <element Field, std::same_as<value_type> Struct>
  [[nodiscard]] View<Seen<Field>, N> field(Field Struct::*member) {
    return View<Seen<Field>, N>(members(member));
  }
  template <element Field, std::same_as<value_type> Struct>
  [[nodiscard]] View<SeenConst<Field>, N> field(Field Struct::*member) const {
    return View<SeenConst<Field>, N>(members(member));
  }

  /// The host range is in row-major order, and may be changed or dropped as soon as this returns.
  template <host_range Range = std::initializer_list<value_type>>
  void upload(const Range& host) {
    writable<T>().upload(host_data<const T>(host), launch::host_size(host));
  }
  template <host_range Range = std::initializer_list<value_type>>
  void upload(const Range& host) const {
    writable<SeenConst<T>>().upload(host_data<const T>(host), launch::host_size(host));
  }
  void fill(const value_type& value) { writable<T>().fill(&value); }
  void fill(const value_type& value) const { writable<SeenConst<T>>().fill(&value); }

  /// These three wait, and throw KernelFault for a fault that touched the elements or concerns this thread.
  template <host_range Range>
  void download(Range&& host) const {
    elements_.download(host_data<value_type>(host), launch::host_size(host));
  }
  std::vector<value_type> to_vector() const {
    std::vector<value_type> host;
    host.reserve(static_cast<std::size_t>(size()));
    prepare_for_download(host.data(), host.capacity() * sizeof(T));
    host.resize(static_cast<std::size_t>(size()));
    download(host);
    return host;
  }
  template <std::integral... Index>
  value_type at(Index... position) const {
    static_assert(sizeof...(Index) == N, "rill: at() takes one index for each dimension");
    value_type value{};
    elements_.element({static_cast<std::int64_t>(position)...}).download(&value, 1);
    return value;
  }

  /// A new contiguous buffer with these contents, on the same device or on another.
  [[nodiscard]] Buffer<value_type, N> clone() const { return Buffer<value_type, N>(elements_.clone()); }
  [[nodiscard]] Buffer<value_type, N> clone(const Device& device) const {
    Buffer<value_type, N> result(shape(), device);
    result.elements().copy_from(elements_);
    return result;
  }
  /// A view that keeps the present contents. Nothing is copied until these elements change.
  [[nodiscard]] View<const T, N> snapshot() const { return View<const T, N>(elements_.snapshot()); }

  /// For the library.
  [[nodiscard]] const Elements& elements() const { return elements_; }
  [[nodiscard]] Region region() const { return elements_.region(); }

protected:
  Viewable() : elements_(nullptr, {{N}}, element_type<T>) {}
  explicit Viewable(Elements elements) : elements_(std::move(elements)) {}

private:
  [[nodiscard]] Elements part(IntervalOf<D>... intervals) const {
    return elements_.view(std::array<Interval, N>{intervals...});
  }

  template <class U>
  auto sliced(std::int64_t dimension, std::int64_t index) const {
    static_assert(N > 1, "rill: slice(dimension, index) drops a dimension, so it needs two or more; use "
                         "view({begin, end}) for a range, or at(index) for an element");
    return View<U, N - 1>(elements_.slice(dimension, index));
  }

  template <class Field, class Struct>
  Elements members(Field Struct::*member) const {
    const Struct sample{};
    return elements_.field(reinterpret_cast<const char*>(&(sample.*member)) -
                               reinterpret_cast<const char*>(&sample),
                           element_type<Field>);
  }

  template <class U>
  const Elements& writable() const {
    static_assert(!std::is_const_v<U>,
                  "rill: a const buffer, or a view of one, cannot be changed; clone() it");
    return elements_;
  }

  Elements elements_;
};

template <class T, std::size_t N, bool IsOwner>
std::true_type is_viewable(const Viewable<T, N, IsOwner>*);

/// A Buffer or a View, however qualified.
template <class B>
concept buffer_like = requires(std::remove_cvref_t<B>* buffer) { launch::is_viewable(buffer); };

template <class V>
inline constexpr bool is_mutable_view = false;
template <class T, std::size_t N>
inline constexpr bool is_mutable_view<View<T, N>> = !std::is_const_v<T>;

/// One whose elements may be written through a `B`.
template <class B>
concept mutable_buffer = buffer_like<B> && is_mutable_view<decltype(std::declval<B>().view())>;

} // namespace launch

/// Some or all of a buffer's elements. It is a true alias, copies cheaply, and keeps the memory alive.
/// `View<const T, N>` can only be read.
template <class T, std::size_t N>
class View : public launch::Viewable<T, N, false> {
  using Base = launch::Viewable<T, N, false>;

public:
  /// Has no elements.
  View() = default;
  explicit View(launch::Elements elements) : Base(std::move(elements)) {}
  template <launch::buffer_like B>
    requires(!std::same_as<std::remove_cvref_t<B>, View> && std::remove_cvref_t<B>::rank == N &&
             std::same_as<typename std::remove_cvref_t<B>::value_type, std::remove_const_t<T>> &&
             (std::is_const_v<T> || launch::mutable_buffer<B>))
  View(B&& other) : Base(other.elements()) {}

  View(const View&) = default;
  View(View&&) noexcept = default;
  /// Assignment points a view elsewhere and moves no data, so on a temporary it could only be a mistake.
  View& operator=(const View&) & = default;
  View& operator=(View&&) & noexcept = default;
  ~View() = default;
};

template <class T, std::size_t N>
View(Buffer<T, N>&) -> View<T, N>;
template <class T, std::size_t N>
View(const Buffer<T, N>&) -> View<const T, N>;

/// Copies `source` to `target`, which has its shape. They may overlap, or be on different devices.
template <launch::buffer_like Source, launch::buffer_like Target>
void copy(const Source& source, Target&& target) {
  using To = std::remove_cvref_t<Target>;
  static_assert(launch::mutable_buffer<Target>,
                "rill: copy(source, target) writes its second argument, so that cannot be const");
  static_assert(std::same_as<typename Source::value_type, typename To::value_type> &&
                    Source::rank == To::rank,
                "rill: copy needs one element type and one rank; use reshaped(), or a kernel with cast<T>()");
  target.elements().copy_from(source.elements());
}

} // namespace rill
