#pragma once

#include <rill/core/config.hpp>
#include <rill/dsl/routine.hpp>
#include <rill/launch/elements.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace rill::launch {

/// A lazy stream whose element type and rank are known only at run time: a node in an immutable graph. Rank 0
/// is a single value, which a map spreads over the shape of its other inputs.
class Source {
public:
  using Pointer = std::shared_ptr<const Source>;

  enum class Kind : std::uint8_t {
    Memory,   ///< `elements`
    Constant, ///< the host value whose leaves are `bits`
    Index,    ///< each element's row-major number
    Map,      ///< `routine` of the elements of `inputs`
    Resized,  ///< the nearest element of the input
    Reshaped, ///< the input's elements in the same row-major order
  };

  Source(Kind what, const types::Description& element, const core::Extents& shape)
      : kind(what), type(&element), extents(shape) {}

  /// Reads `elements` when it is consumed; pass a snapshot to keep their present contents.
  RILL_DECL static Pointer memory(Elements elements, const types::Description& type);
  RILL_DECL static Pointer constant(const void* value, const types::Description& type);
  RILL_DECL static Pointer index(const core::Extents& extents, const types::Description& type,
                                 std::int64_t run = 1);
  /// The same elements in another shape, or with two dimensions swapped. Null unless that costs nothing.
  RILL_DECL static Pointer reshaped(const Pointer& input, const core::Extents& extents);
  RILL_DECL static Pointer transposed(const Pointer& input, std::size_t first, std::size_t second);
  /// The same elements in one dimension, by division if need be.
  RILL_DECL static Pointer flattened(const Pointer& input);

  /// The device of its buffers, or the default one if it reads none.
  [[nodiscard]] RILL_DECL Device device() const;

  /// The first Memory of rank 1 or more that it reads, or null.
  [[nodiscard]] RILL_DECL const Source* first_buffer() const;

  Kind kind;
  const types::Description* type;
  core::Extents extents;
  Elements elements{nullptr, {}, {}};
  std::vector<std::int64_t> bits;
  dsl::Routine routine;
  std::vector<Pointer> inputs;
  /// The first that it reads, if any.
  runtime::Storage* storage = nullptr;

  /// So many neighbours share most of their work, if one instance computes them all. 0 forbids that.
  std::int64_t run = 1;

  /// What it adds to a kernel, at most.
  struct Cost {
    std::int64_t steps = 0;
    std::int64_t operations = 0;
    std::int64_t buffers = 0;
  };
  Cost cost;
  /// The most streams along one path through its inputs that had been consumed before they were extended.
  std::int64_t generations = 0;
  /// A kernel has been traced for it.
  mutable std::atomic<bool> is_consumed{false};
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/source.ipp>
#endif
