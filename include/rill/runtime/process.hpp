#pragma once

#include <rill/core/config.hpp>

#include <array>
#include <atomic>
#include <csignal>
#include <string>

namespace rill::runtime {

/// Set in the child of a fork that came after the drivers were opened. Their threads are gone there.
inline std::atomic<bool> is_forked{false};
/// Set once the main thread has begun to exit. The drivers' own statics may be gone from then on.
inline std::atomic<bool> is_exiting{false};

/// Set just before the drivers' static destructors run.
inline std::atomic<bool> are_drivers_closing{false};

/// Starts to keep `is_forked` and `are_drivers_closing`, and keeps a plug-in that holds Rill loaded. Call it
/// once the drivers are loaded.
RILL_DECL void watch_process();
/// Throws DeviceError in a forked child, where a call to a driver would hang.
RILL_DECL void refuse_if_forked();
RILL_DECL bool is_main_thread();

/// Empty if the variable is not set.
RILL_DECL std::string environment(const char* name);

/// Asks for huge pages, which spare a large block most of its page faults and TLB misses.
RILL_DECL void advise_huge_pages(void* memory, std::size_t bytes);

/// Puts back the signal handlers that a driver replaces while the guard lives. PoCL's would swallow the
/// host's own divisions by zero, and LLVM's take over interrupts and crashes.
class SignalGuard {
public:
  RILL_DECL SignalGuard();
  RILL_DECL ~SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  SignalGuard(SignalGuard&&) = delete;
  SignalGuard& operator=(SignalGuard&&) = delete;

private:
  static constexpr std::size_t standard_signals = 32;
  std::array<struct sigaction, standard_signals> saved_{};
};

/// Puts back an environment variable that a driver changes while the guard lives.
class VariableGuard {
public:
  RILL_DECL explicit VariableGuard(const char* name);
  RILL_DECL ~VariableGuard();
  VariableGuard(const VariableGuard&) = delete;
  VariableGuard& operator=(const VariableGuard&) = delete;

private:
  const char* name_;
  bool was_set_;
  std::string value_;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/process.ipp>
#endif
