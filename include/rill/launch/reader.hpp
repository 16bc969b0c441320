#pragma once

#include <rill/core/config.hpp>
#include <rill/dsl/indexer.hpp>
#include <rill/launch/binding.hpp>
#include <rill/launch/source.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace rill::launch {

/// I32 if every position among `count` elements fits one with room to spare, else I64.
constexpr core::Type index_type(std::int64_t count) {
  return count < (std::int64_t{1} << 31) - (std::int64_t{1} << 26) ? core::Type::I32 : core::Type::I64;
}

/// Computes a Source's elements inside the kernel that consumes it.
class Reader : public Binding {
public:
  /// With `is_own` the source has the domain's shape, and each instance reads only its own element.
  RILL_DECL Reader(Source::Pointer source, bool is_own);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  RILL_DECL void survey(Call& call) override;
  RILL_DECL void supply(Call& call) override;
  /// Adds to the trace what `supply` gave. A single value is read here, once.
  RILL_DECL void declare(std::int32_t parameter);

  /// The element at `index`, which must be in range; with no index, the instance's own or the single value.
  RILL_DECL void read(std::span<const ir::Ref> index, ir::Ref* leaves) const;

  [[nodiscard]] const Source& source() const { return *source_; }

private:
  /// A buffer or host values that the kernel needs.
  struct Need {
    const Source* source;
    bool is_own;
    std::uint32_t memory = 0;
    std::vector<ir::Ref> leaves{};
  };
  /// One position, and the elements that have been computed there.
  struct Visit {
    std::span<const ir::Ref> index;
    std::vector<std::pair<const Source*, std::size_t>> known{};
    std::vector<ir::Ref> leaves{};
  };

  RILL_DECL void collect(const Source& source, bool is_own,
                         std::vector<std::pair<const Source*, bool>>& seen);
  [[nodiscard]] RILL_DECL const Need* find(const Source& source, bool is_own) const;
  /// Gives the place of the element's leaves in the visit.
  RILL_DECL std::size_t compute(const Source& source, Visit& visit) const;
  RILL_DECL void compute_anew(const Source& source, Visit& visit, ir::Ref* leaves) const;

  Source::Pointer source_;
  bool is_own_;
  std::vector<Need> needs_;
};

/// A Source as the argument of a Gather.
class GatherReader : public Reader, private dsl::Computed {
public:
  RILL_DECL GatherReader(Source::Pointer source, ir::Edge edge);

  RILL_DECL void supply(Call& call) override;
  RILL_DECL dsl::Cursor seed(std::int32_t parameter);

private:
  RILL_DECL void read(std::span<const ir::Ref> index, ir::Ref* leaves) const override;
  [[nodiscard]] RILL_DECL ir::Ref extent(std::size_t dimension, core::Type type) const override;

  ir::Edge edge_;
  /// A buffer of the source's shape whose elements are all one word. It gives the extents, and subscripts
  /// fault on it as on any other.
  std::uint32_t outline_ = 0;
  std::optional<Elements> word_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/reader.ipp>
#endif
