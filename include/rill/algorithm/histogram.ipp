#pragma once

#include <rill/algorithm/histogram.hpp>
#include <rill/algorithm/ordering/bins.hpp>

#include <cmath>

namespace rill::ordering {

RILL_DECL Elements count_bins(const Source::Pointer& samples, Wide bins, const Bound& low, const Bound& high,
                              const std::source_location& where) {
  if (bins < 1 || bins > 1 << 30)
    throw ShapeError("a histogram needs from 1 to 2^30 bins; change their number");
  const bool ascends = low.whole && high.whole ? *low.whole < *high.whole : low.real < high.real;
  if (!ascends || !std::isfinite(low.real) || !std::isfinite(high.real))
    throw ShapeError(
        "the range of a histogram is empty or not finite; pass finite bounds, the lower one first");
  const Task task(samples->device(), samples->extents.count(), where);
  const std::int64_t count = static_cast<std::int64_t>(bins);
  EqualBins binning(task, samples->type->leaves[0], count, low, high);
  if (task.length == 0 || binning.takes_nothing())
    return cleared(task.device, count, types::description<std::uint64_t>);
  return (style_of(*task.target) == Style::Serial ? tally_serially : tally_in_groups)(task, samples, binning,
                                                                                      count);
}

} // namespace rill::ordering
