#pragma once

#include <rill/launch/elements.hpp>
#include <rill/types/element.hpp>

#include <optional>

namespace rill::ordering {

/// Elements, and how a kernel moves them.
struct Column {
  launch::Elements elements;
  const types::Description* type;
};

/// The buffers that one pass of a sort reads, or writes.
struct Shuttle {
  Column keys;
  std::optional<Column> values;
};

} // namespace rill::ordering
