#pragma once

#include <rill/core/config.hpp>
#include <rill/core/recycled.hpp>
#include <rill/launch/memo.hpp>
#include <rill/launch/reader.hpp>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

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

  /// The same with `body()` as the rest of the kernel, which is traced only if its key is new: a long one
  /// takes longer than a small launch. The key is the trace so far and what `probe()` adds to it, which never
  /// runs. So the probe must `note` all else that the body depends on, and the body adds no buffer or
  /// argument.
  template <class Probe, class Body>
  void run(KernelState& state, const core::Extents& domain, const Probe& probe, const Body& body) {
    // Never destroyed, so that the destructors of statics may launch.
    static Memo& memo = *new Memo();
    run(state, domain, memo, std::cref(probe), std::cref(body));
  }
  RILL_DECL void note(std::initializer_list<std::int64_t> numbers);
  /// Notes which nodes these are, such as the results of a caller's function.
  RILL_DECL void note(std::span<const ir::Ref> values);

private:
  struct Supplies : Call {
    /// Those of the buffers, whose fields the trace does not show until it uses them.
    std::vector<const types::Description*> types;

    bool clear() {
      types.clear();
      return Call::clear();
    }
  };

  RILL_DECL void run(KernelState& state, const core::Extents& domain, Memo& memo,
                     const std::function<void()>& probe, const std::function<void()>& body);

  core::Recycled<Supplies> held_;
  Supplies& call_ = *held_;
  ir::Builder builder_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/draft.ipp>
#endif
