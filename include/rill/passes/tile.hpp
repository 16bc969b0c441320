#pragma once

#include <cstddef>
#include <cstdint>

namespace rill::passes {

/// How instances are handed to work-items.
enum class Schedule : std::uint8_t {
  Plain,  ///< one instance each, in row-major order
  Blocks, ///< each loops over a block of tiles, and over the edges beside it
  Grid,   ///< one tile each; separate work-groups take the edges
  Groups, ///< as the kernel's Group says
};

/// The instances that one work-item runs in step: `rows` by `columns` vectors of `lanes`, over the last two
/// dimensions of the domain.
struct Tile {
  Schedule schedule = Schedule::Plain;
  int lanes = 1;
  int columns = 1;
  int rows = 1;
  /// The columns lie far apart, so that neighbouring work-items still touch neighbouring elements.
  bool is_spread = false;
  /// Running an instance twice does no harm, so a tile may be pushed back over its neighbour to fit.
  bool may_overlap = false;
  /// Tiles above one another reuse memory, so a work-group should be tall and not only wide.
  bool reuses_columns = false;
  /// On a GPU, the tiles across such a work-group.
  int preferred_width = 32;

  /// The interior has a version of its own.
  bool has_edges = false;
  /// The slots of one work-item, if the kernel has carried variables.
  int slots = 0;
  int unroll = 1;
  std::size_t group_size = 1;
  /// The memory whose own elements the tiles are aligned to, or -1.
  int lead = -1;
  /// A guess at the operations in one instance.
  double effort = 1;

  [[nodiscard]] int width() const { return lanes * columns; }
  [[nodiscard]] int instances() const { return width() * rows; }
};

} // namespace rill::passes
