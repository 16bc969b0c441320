#pragma once

#include <rill/algorithm/ordering/plain_scan.hpp>
#include <rill/algorithm/scan.hpp>

namespace rill::ordering {

RILL_DECL Elements scan(const Source::Pointer& source, const untyped::Operator& op,
                        const Source::Pointer& initial, const std::source_location& where) {
  const Source::Pointer& placed = source->storage == nullptr && initial != nullptr ? initial : source;
  return PlainScan::run({placed->device(), source->extents.count(), where}, source, &op, initial);
}

} // namespace rill::ordering
