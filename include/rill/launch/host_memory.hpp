#pragma once

#include <rill/launch/buffer.hpp>
#include <rill/runtime/host_access.hpp>

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

namespace rill {

namespace launch {

/// The element type of a buffer or view, `const` if it cannot be written through a `B`.
template <buffer_like B>
using AccessibleElement = std::conditional_t<mutable_buffer<B>, typename std::remove_cvref_t<B>::value_type,
                                             const typename std::remove_cvref_t<B>::value_type>;

/// A host range that outlives the expression which names it.
template <class Range>
concept lasting_range = host_range<Range> && (std::is_lvalue_reference_v<Range> ||
                                              std::ranges::enable_borrowed_range<std::remove_cv_t<Range>>);

inline runtime::ByteRange contiguous_range(const Elements& elements) {
  return {elements.layout().offset, elements.layout().offset + elements.bytes()};
}

} // namespace launch

/// A transfer in progress. Its host memory must stay as it is until `wait` returns or this is destroyed.
class [[nodiscard]] Pending {
public:
  /// Is done.
  Pending() = default;
  Pending(runtime::Transfer::Direction direction, const launch::Elements& contiguous, const void* host)
      : transfer_(contiguous.count() == 0
                      ? nullptr
                      : std::make_unique<runtime::AsyncTransfer>(direction, *contiguous.storage(),
                                                                 launch::contiguous_range(contiguous),
                                                                 static_cast<const std::byte*>(host))) {}

  [[nodiscard]] bool is_done() const { return !transfer_ || transfer_->is_done(); }
  /// After a download, throws KernelFault as `download` does.
  void wait() const {
    if (transfer_) transfer_->wait();
  }

private:
  std::unique_ptr<runtime::AsyncTransfer> transfer_;
};

/// Like `target.upload(host)` and `source.download(host)`, in program order, but these return at once.
template <launch::mutable_buffer B, launch::lasting_range Range>
Pending upload_async(B&& target, Range&& host) {
  const launch::Elements& elements = target.elements();
  launch::Elements::require_length(elements.layout().extents, launch::host_size(host));
  const launch::Elements packed = elements.is_contiguous() ? elements : elements.blank();
  Pending pending(runtime::Transfer::Direction::Upload, packed,
                  launch::host_data<const launch::AccessibleElement<B>>(host));
  elements.copy_from(packed);
  return pending;
}
template <launch::buffer_like B, launch::lasting_range Range>
Pending download_async(const B& source, Range&& host) {
  const launch::Elements& elements = source.elements();
  launch::Elements::require_length(elements.layout().extents, launch::host_size(host));
  return {runtime::Transfer::Direction::Download, elements.is_contiguous() ? elements : elements.clone(),
          launch::host_data<typename B::value_type>(host)};
}

/// The elements of a buffer or contiguous view in the host's address space, with no copy on a CPU device.
/// While it lives the buffer cannot be written through Rill, nor read unless T is `const`.
template <class T>
class Mapped {
public:
  /// Waits, and throws KernelFault as `download` does.
  template <launch::buffer_like B>
    requires std::same_as<T, launch::AccessibleElement<B>> ||
             std::same_as<T, const launch::AccessibleElement<B>>
  explicit Mapped(B&& buffer) : size_(static_cast<std::size_t>(buffer.size())) {
    if (!buffer.is_contiguous())
      throw ShapeError("a view of shape " + to_string(buffer.shape()) +
                       " with gaps cannot be mapped; map its buffer, or a clone()");
    if (size_ != 0)
      mapping_ = std::make_unique<runtime::Mapping>(
          buffer.elements().storage(), launch::contiguous_range(buffer.elements()), !std::is_const_v<T>);
  }

  [[nodiscard]] T* data() const { return mapping_ ? static_cast<T*>(mapping_->data()) : nullptr; }
  [[nodiscard]] std::size_t size() const { return mapping_ ? size_ : 0; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }
  [[nodiscard]] std::span<T> span() const& { return {data(), size()}; }
  void span() && = delete; // rill: name the Mapped object, since the span ends with it

private:
  std::size_t size_;
  std::unique_ptr<runtime::Mapping> mapping_;
};

template <launch::buffer_like B>
Mapped(B&&) -> Mapped<launch::AccessibleElement<B>>;

/// A view of host memory: of that very memory on a CPU device, and of a copy on others. The memory must
/// outlive it, and is up to date after `to_host` and once this is destroyed.
template <class T, std::size_t N = 1>
class Wrapped : public launch::Viewable<T, N, false> {
public:
  Wrapped(const Shape<N>& shape, std::span<T> host, const Device& device)
      : Wrapped(shape.extents(), make_alias(shape, host, device)) {}

  /// Waits until the host may use the memory. Throws KernelFault as `download` does.
  void to_host() const {
    if (alias_) alias_->to_host();
  }
  /// Lets later launches see what the host has changed since `to_host`.
  void to_device() const {
    if (alias_) alias_->to_device();
  }

  Wrapped(Wrapped&&) noexcept = default;
  Wrapped& operator=(Wrapped&&) noexcept = default;
  // The view goes first, so that the alias can tell whether others remain.
  ~Wrapped() { launch::Viewable<T, N, false>::operator=(View<T, N>()); }

private:
  static std::unique_ptr<runtime::HostAlias> make_alias(const Shape<N>& shape, std::span<T> host,
                                                        const Device& device) {
    launch::Elements::require_length(shape.extents(), host.size());
    if (host.empty()) return nullptr;
    return std::make_unique<runtime::HostAlias>(device.queue(), std::as_bytes(host).data(),
                                                static_cast<std::int64_t>(host.size_bytes()),
                                                !std::is_const_v<T>);
  }
  Wrapped(const core::Extents& extents, std::unique_ptr<runtime::HostAlias> alias)
      : launch::Viewable<T, N, false>(
            {alias ? alias->storage() : nullptr,
             launch::contiguous_layout(extents, sizeof(T), alias ? alias->range().begin : 0),
             launch::element_type<T>}),
        alias_(std::move(alias)) {}

  std::unique_ptr<runtime::HostAlias> alias_;
};

template <std::size_t N, launch::lasting_range Range>
Wrapped<launch::HostElement<Range>, N> wrap(const Shape<N>& shape, Range&& host,
                                            const Device& device = runtime::current_device()) {
  return {shape, {launch::host_data<launch::HostElement<Range>>(host), launch::host_size(host)}, device};
}
template <launch::lasting_range Range>
Wrapped<launch::HostElement<Range>, 1> wrap(Range&& host, const Device& device = runtime::current_device()) {
  return wrap(Shape<1>(launch::host_size(host)), host, device);
}

} // namespace rill
