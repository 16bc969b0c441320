#pragma once

#include <rill/core/config.hpp>
#include <rill/distributed/parts.hpp>
#include <rill/ir/kernel.hpp>
#include <rill/ir/window.hpp>

#include <cstddef>
#include <functional>
#include <span>

namespace rill::distributed {

/// What a launch over a cluster must know of one argument.
struct Operand {
  /// Of a Partitioned or Replicated.
  const Cluster* cluster = nullptr;
  /// Of a Partitioned.
  Parts* parts = nullptr;
  std::size_t parameter = 0;
  ir::Access access = ir::Access::Stream;
  ir::Edge edge = ir::Edge::Checked;
};

/// Launches the kernel for some rows of this process's device `local`.
using LaunchRows = std::function<void(std::size_t local, Interval rows, const ir::Window& window)>;

/// Runs a launch in every part: the rows that need no halo while the halos travel, and then the others.
/// `domain` is the one that `over` gave, or has rank 0. An error in any process is thrown in all. Gives the
/// operands' cluster.
RILL_DECL const Cluster& spread(std::span<const Operand> operands, const core::Extents& domain,
                                const LaunchRows& launch);

} // namespace rill::distributed

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/distributed/spread.ipp>
#endif
