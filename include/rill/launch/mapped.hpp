#pragma once

#include <rill/launch/host_memory.hpp>
#include <rill/runtime/host_access.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace rill {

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

} // namespace rill
