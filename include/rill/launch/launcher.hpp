#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/launch/binding.hpp>
#include <rill/launch/execute.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <source_location>
#include <span>
#include <string>
#include <vector>

namespace rill::launch {

/// A kernel's lambda with its arguments bound, for code that is not a template.
struct Body {
  std::span<Binding* const> bindings;
  /// Seeds the parameters and calls the lambda.
  void (*trace)(const void* context);
  const void* context;
};

/// The states of the kernels that are made from one type of function, one for each line that makes them. It
/// is never destroyed, so a kernel that is made anew for each call still finds its programs, and the
/// destructors of statics may launch.
class Sites {
public:
  RILL_DECL KernelState& at(const std::source_location& where);

private:
  struct Site;
  Site* first_ = nullptr;
};

/// All of a kernel but its lambda.
class Launcher {
public:
  enum class Action : std::uint8_t { Run, Source, Explain };

  Launcher(KernelState& state, std::size_t domain_rank, bool fast_math)
      : state_(&state), domain_rank_(domain_rank), fast_math_(fast_math) {}

  /// Throws ShapeError if the kernel's parameters have another rank.
  RILL_DECL void set_domain(const core::Extents& domain);
  /// Rank 0 unless it was set.
  [[nodiscard]] const core::Extents& domain() const { return domain_; }
  /// Makes launches a piece of `rows` rows of a larger one. The window must outlive them.
  void set_window(const ir::Window& window, std::int64_t rows) {
    window_ = &window;
    if (domain_.rank != 0) domain_.of[0] = rows;
  }
  /// Traces now for the default device. Another device or plan gets its own trace at its first launch.
  RILL_DECL void freeze(const Body& blank);
  /// Gives the text that the action asks for, if any.
  RILL_DECL std::string perform(Action action, const Body& body) const;
  /// The source of the latest launch, or of one on large contiguous buffers if there was none.
  [[nodiscard]] RILL_DECL std::string source(const Body& blank) const;
  /// For each parameter, whether every instance writes all of its element and reads none.
  [[nodiscard]] RILL_DECL std::vector<bool> overwritten(const core::Target& target, const Body& blank) const;

private:
  struct Frozen;

  /// Calls `use` with the trace for `target`.
  template <class Use>
  void with_trace(const core::Target& target, const Body& body, const Use& use) const;

  KernelState* state_;
  std::size_t domain_rank_;
  bool fast_math_;
  core::Extents domain_;
  const ir::Window* window_ = nullptr;
  std::shared_ptr<Frozen> frozen_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/launcher.ipp>
#endif
