#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/reader.hpp>

#include <cstdint>

namespace rill::launch {

/// A launch of one of the library's own kernels, whose arguments are added while it is traced.
class Draft {
public:
  RILL_DECL explicit Draft(const runtime::Storage* storage);

  /// New elements of any contents, for a kernel that writes them all through subscripts.
  RILL_DECL static Elements scratch(const Device& device, const core::Extents& extents,
                                    const types::Description& type);

  [[nodiscard]] ir::Builder& builder() { return builder_; }
  /// Adds a buffer, whose subscripts are trusted. It must live until `run`.
  RILL_DECL std::uint32_t add(const Elements& elements, const types::Description& type, ir::Access access);
  RILL_DECL void add(Reader& reader);
  RILL_DECL ir::Ref argument(core::Type type, std::int64_t bits);
  RILL_DECL void run(KernelState& state, const core::Extents& domain);

private:
  Call call_;
  ir::Builder builder_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/draft.ipp>
#endif
