#pragma once

#include <rill/launch/host_memory.hpp>
#include <rill/runtime/host_access.hpp>

#include <cstddef>
#include <memory>

namespace rill {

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

} // namespace rill
