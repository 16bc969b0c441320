#pragma once

#include <rill/core/config.hpp>

#include <atomic>
#include <cstddef>
#include <functional>

namespace rill::runtime {

namespace detail {
class Crew;
} // namespace detail

/// Work on a run of bytes, which the process's helper threads begin at once, a slice each. Starting a thread
/// can take as long as moving megabytes, so all errands share the helpers, which end only after a quiet
/// spell.
class Errand {
public:
  /// Takes where a slice starts and its length. It must not throw.
  using Work = std::function<void(std::size_t, std::size_t)>;

  RILL_DECL Errand(std::size_t bytes, std::size_t slice_bytes, Work work);
  /// Helps until all slices are done.
  RILL_DECL ~Errand();
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  Errand(Errand&&) = delete;
  Errand& operator=(Errand&&) = delete;

  /// The most threads that work at once: the helpers, and one that waits.
  RILL_DECL static std::size_t threads();

private:
  friend class detail::Crew;

  Work work_;
  std::size_t bytes_;
  std::size_t slice_bytes_;
  std::size_t dealt_ = 0;
  std::atomic<std::size_t> done_{0};
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/crew.ipp>
#endif
