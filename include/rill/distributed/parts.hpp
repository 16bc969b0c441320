#pragma once

#include <rill/core/config.hpp>
#include <rill/distributed/cluster.hpp>
#include <rill/launch/elements.hpp>
#include <rill/launch/pending.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace rill::distributed {

/// A Partitioned whose element type and rank are known only at run time. Each part that has rows stores its
/// halo before and after them.
class Parts {
public:
  /// Throws ShapeError unless every process asks for the same.
  RILL_DECL Parts(const Cluster& cluster, const core::Extents& extents, std::int64_t halo,
                  launch::ElementType type);

  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] const core::Extents& extents() const { return extents_; }
  [[nodiscard]] std::int32_t halo() const { return halo_; }
  /// The rows on this process's device `local`.
  [[nodiscard]] Interval rows(std::size_t local) const { return rows_of(cluster_.first_part() + local); }
  /// Some of them, and of their halo.
  [[nodiscard]] RILL_DECL launch::Elements elements(std::size_t local, Interval wanted) const;

  /// These two move all the rows, of which each process has the same copy.
  RILL_DECL void upload(const void* host, std::size_t length) const;
  RILL_DECL void download(void* host, std::size_t length) const;

  /// Queues the reads of the rows that are in other parts' halos. A periodic halo wraps around the ends.
  RILL_DECL void start_exchange(bool is_periodic, Attempt& attempt);
  /// Waits for them, sends them even after a failure, and queues their writes.
  RILL_DECL void finish_exchange(bool is_periodic, Attempt& attempt);

private:
  /// Rows that go from the part that owns them to the halo of another, through the host.
  struct Delivery {
    std::size_t from;
    std::size_t to;
    Interval source;
    Interval target;
    std::vector<std::byte> bytes{};
    Pending read{};
    Pending written{};
  };

  [[nodiscard]] Interval rows_of(std::size_t part) const { return cluster_.rows_of(part, extents_.of[0]); }
  [[nodiscard]] bool is_local(std::size_t part) const {
    return part - cluster_.first_part() < padded_.size();
  }
  [[nodiscard]] RILL_DECL std::size_t bytes_of(std::int64_t rows) const;
  /// Those that start or end in this process.
  [[nodiscard]] RILL_DECL std::vector<Delivery> plan_deliveries(bool is_periodic) const;

  Cluster cluster_;
  core::Extents extents_;
  std::int32_t halo_ = 0;
  launch::ElementType type_;
  std::vector<launch::Elements> padded_;
  /// For a halo that ends with the rows, and for a periodic one.
  std::array<std::vector<Delivery>, 2> deliveries_;
};

} // namespace rill::distributed

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/distributed/parts.ipp>
#endif
