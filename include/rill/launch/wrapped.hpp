#pragma once

#include <rill/launch/host_memory.hpp>
#include <rill/runtime/host_access.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace rill {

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
