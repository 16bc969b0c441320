#pragma once

#include <rill/algorithm/ordering/plain_scan.hpp>
#include <rill/algorithm/scan.hpp>

namespace rill::ordering {

RILL_DECL Elements scan(const Source::Pointer& source, const dsl::Routine& op, const Source::Pointer& initial,
                        const std::source_location& where) {
  return PlainScan::run({source->device(), source->extents.count(), where}, source, &op, initial);
}

} // namespace rill::ordering
