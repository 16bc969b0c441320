#pragma once

#include <rill/core/extents.hpp>

#include <cstdint>

namespace rill::runtime {
class Storage;
} // namespace rill::runtime

namespace rill::launch {

struct ElementType {
  std::int64_t size = 1;
  std::int64_t alignment = 1;

  friend bool operator==(const ElementType&, const ElementType&) = default;
};

template <class T>
inline constexpr ElementType element_type{sizeof(T), alignof(T)};

/// The elements of a buffer or view, as its `region()` gives them. It keeps nothing alive. The storage is
/// null for a buffer that is default-constructed or moved from.
struct Region {
  runtime::Storage* storage = nullptr;
  core::Layout layout;
};

} // namespace rill::launch
