#pragma once

#include <rill/core/error.hpp>
#include <rill/core/shape.hpp>
#include <rill/distributed/parts.hpp>

#include <algorithm>
#include <limits>
#include <string>

namespace rill::distributed {

RILL_DECL Parts::Parts(const Cluster& cluster, const core::Extents& extents, std::int64_t halo,
                       launch::ElementType type)
    : cluster_(cluster), extents_(extents), type_(type) {
  struct Request {
    core::Extents extents;
    std::int64_t halo;
    std::int64_t size;
  };
  const auto describe = [](const Request& request) {
    return "the shape " + core::to_string(request.extents) + ", a halo of " + std::to_string(request.halo) +
           " and elements of " + std::to_string(request.size) + " bytes";
  };
  const std::vector<Request> requests = cluster.gather(std::vector<Request>{{extents, halo, type.size}});
  for (std::size_t rank = 1; rank < requests.size(); ++rank)
    if (describe(requests[rank]) != describe(requests[0]))
      throw ShapeError("rank 0 asked for a Partitioned with " + describe(requests[0]) + ", but rank " +
                       std::to_string(rank) + " for " + describe(requests[rank]) +
                       "; give every rank the whole shape");
  core::validate(extents);
  constexpr std::int64_t widest_halo = 1 << 16;
  if (halo < 0 || halo > widest_halo)
    throw ShapeError("a halo has 0 to " + std::to_string(widest_halo) + " rows, not " + std::to_string(halo) +
                     "; use a Replicated for reads that go further");
  halo_ = static_cast<std::int32_t>(halo);

  cluster.together([&] {
    for (std::size_t local = 0; local < cluster.devices().size(); ++local) {
      core::Extents padded = extents;
      // No device has room for rows that come near the limit.
      padded.of[0] =
          std::min(rows(local).size(), std::numeric_limits<std::int64_t>::max() - 2 * halo) + 2 * halo;
      padded_.emplace_back(cluster.devices()[local], padded, type);
    }
    deliveries_ = {plan_deliveries(false), plan_deliveries(true)};
  });
}

RILL_DECL std::size_t Parts::bytes_of(std::int64_t rows) const {
  core::Extents some = extents_;
  some.of[0] = rows;
  return static_cast<std::size_t>(some.count() * type_.size);
}

RILL_DECL launch::Elements Parts::elements(std::size_t local, Interval wanted) const {
  const std::int64_t first = rows(local).begin - halo_;
  std::vector<Interval> intervals{{wanted.begin - first, wanted.end - first}};
  for (std::size_t d = 1; d < extents_.rank; ++d) intervals.emplace_back(0, extents_.of[d]);
  return padded_.at(local).view(intervals);
}

RILL_DECL void Parts::upload(const void* host, std::size_t length) const {
  cluster_.together([&] { launch::Elements::require_length(extents_, length); });
  cluster_.together([&] {
    for (std::size_t local = 0; local < padded_.size(); ++local) {
      const launch::Elements own = elements(local, rows(local));
      own.upload(static_cast<const std::byte*>(host) + bytes_of(rows(local).begin),
                 static_cast<std::size_t>(own.count()));
    }
  });
}

RILL_DECL void Parts::download(void* host, std::size_t length) const {
  const auto bytes = [&](std::size_t part) {
    return std::span(static_cast<std::byte*>(host) + bytes_of(rows_of(part).begin),
                     bytes_of(rows_of(part).size()));
  };
  cluster_.together([&] {
    launch::Elements::require_length(extents_, length);
    for (std::size_t local = 0; local < padded_.size(); ++local) {
      const launch::Elements own = elements(local, rows(local));
      own.download(bytes(cluster_.first_part() + local).data(), static_cast<std::size_t>(own.count()));
    }
  });
  if (cluster_.link() == nullptr) return;
  std::vector<Link::Message> messages;
  for (std::size_t part = 0; part < cluster_.size(); ++part) {
    if (is_local(part)) continue;
    messages.push_back({part, true, bytes(cluster_.first_part())});
    messages.push_back({part, false, bytes(part)});
  }
  cluster_.link()->exchange(messages);
}

RILL_DECL std::vector<Parts::Delivery> Parts::plan_deliveries(bool is_periodic) const {
  std::vector<Delivery> deliveries;
  if (extents_.count() == 0) return deliveries;
  const std::int64_t total = extents_.of[0];
  std::vector<std::int64_t> ends;
  for (std::size_t part = 0; part < cluster_.size(); ++part) ends.push_back(rows_of(part).end);

  // A halo may be wider than the neighbour, or than the whole.
  const auto fill = [&](std::size_t to, std::int64_t row, std::int64_t limit) {
    if (!is_periodic) {
      row = std::max<std::int64_t>(row, 0);
      limit = std::min(limit, total);
    }
    while (row < limit) {
      const std::int64_t source = (row % total + total) % total;
      const std::size_t from =
          static_cast<std::size_t>(std::ranges::upper_bound(ends, source) - ends.begin());
      const std::int64_t count = std::min(limit - row, ends[from] - source);
      if (is_local(from) || is_local(to))
        deliveries.push_back({from,
                              to,
                              {source, source + count},
                              {row, row + count},
                              std::vector<std::byte>(bytes_of(count))});
      row += count;
    }
  };
  for (std::size_t to = 0; to < cluster_.size(); ++to) {
    const Interval own = rows_of(to);
    if (own.size() == 0) continue;
    fill(to, own.begin - halo_, own.begin);
    fill(to, own.end, own.end + halo_);
  }
  return deliveries;
}

RILL_DECL void Parts::start_exchange(bool is_periodic, Attempt& attempt) {
  for (Delivery& delivery : deliveries_[is_periodic]) {
    // The last exchange may still be using the bytes.
    delivery.written = {};
    if (!is_local(delivery.from)) continue;
    attempt([&] {
      delivery.read = {runtime::Transfer::Direction::Download,
                       elements(delivery.from - cluster_.first_part(), delivery.source),
                       delivery.bytes.data()};
    });
  }
}

RILL_DECL void Parts::finish_exchange(bool is_periodic, Attempt& attempt) {
  std::vector<Link::Message> messages;
  for (Delivery& delivery : deliveries_[is_periodic]) {
    attempt([&] { delivery.read.wait(); });
    delivery.read = {};
    if (!is_local(delivery.to)) messages.push_back({delivery.to, true, delivery.bytes});
    if (!is_local(delivery.from)) messages.push_back({delivery.from, false, delivery.bytes});
  }
  if (!messages.empty()) cluster_.link()->exchange(messages);
  attempt([&] {
    for (Delivery& delivery : deliveries_[is_periodic])
      if (is_local(delivery.to))
        delivery.written = {runtime::Transfer::Direction::Upload,
                            elements(delivery.to - cluster_.first_part(), delivery.target),
                            delivery.bytes.data()};
  });
}

} // namespace rill::distributed
