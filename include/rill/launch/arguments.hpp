#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/planner.hpp>
#include <rill/launch/region.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace rill::runtime {
class Queue;
} // namespace rill::runtime

namespace rill::launch {

// Their definitions need this one.
class Elements;
struct Launch;

/// The buffers of one launch, checked against each other and against the kernel's use of them.
class Arguments {
public:
  RILL_DECL Arguments();
  RILL_DECL ~Arguments();
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  /// Throws ShapeError or DeviceError, naming the kernel at `file` and `line`. Changes no buffer.
  RILL_DECL void check(const Launch& launch, std::span<const BufferUse> uses, const char* file,
                       std::uint32_t line);
  /// Stands temporaries in for buffers until no read can see a write of the same launch.
  RILL_DECL void separate();
  /// Moves what the launch wrote in temporaries to where it belongs.
  RILL_DECL void write_back();
  RILL_DECL void drop_temporaries();

  [[nodiscard]] const core::Extents& domain() const { return domain_; }
  [[nodiscard]] std::span<const core::Layout> layouts() const { return layouts_; }
  [[nodiscard]] runtime::Storage& storage(std::size_t buffer) const { return *storages_[buffer]; }
  /// Whether the buffer shares its storage with no other.
  [[nodiscard]] RILL_DECL bool is_alone(std::size_t buffer) const;
  /// As in LaunchValues.
  [[nodiscard]] bool shares_memory() const { return shares_memory_; }

private:
  struct StandIn;

  RILL_DECL void find_domain(const core::Extents& given);
  RILL_DECL void find_sharing();
  [[nodiscard]] RILL_DECL bool overlap(std::size_t a, std::size_t b) const;
  /// Whether an instance could read, through `reader`, what another writes through `writer`.
  [[nodiscard]] RILL_DECL bool sees(std::size_t reader, std::size_t writer) const;
  [[nodiscard]] RILL_DECL Elements elements(std::size_t buffer) const;
  RILL_DECL void stand_in(std::size_t buffer, Elements temporary);
  RILL_DECL void separate_from(std::size_t writer);

  std::span<const BufferUse> uses_;
  runtime::Queue* queue_ = nullptr;
  const char* file_ = nullptr;
  std::uint32_t line_ = 0;
  core::Extents domain_;
  std::vector<runtime::Storage*> storages_;
  std::vector<core::Layout> layouts_;
  bool shares_memory_ = false;
  std::vector<StandIn> stand_ins_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/arguments.ipp>
#endif
