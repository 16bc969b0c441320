#pragma once

#include <rill/core/error.hpp>
#include <rill/runtime/process.hpp>

#include <cstdint>
#include <cstdlib>

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace rill::runtime {

namespace detail {
/// Devices are never closed, so a plug-in that was unloaded would leak them and their pools at each load.
inline bool stay_loaded() {
  Dl_info module{};
  if (dladdr(&is_forked, &module) != 0 &&
      dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) != nullptr)
    return true;
  // The main program has no such name, and stays anyway.
  dlerror();
  return false;
}
} // namespace detail

RILL_DECL void watch_process() {
  [[maybe_unused]] static const bool stays = detail::stay_loaded();
  [[maybe_unused]] static const int at_exit = std::atexit([] { are_drivers_closing = true; });
  [[maybe_unused]] static const int at_fork = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
}

RILL_DECL void refuse_if_forked() {
  if (is_forked.load(std::memory_order_relaxed))
    throw DeviceError("OpenCL does not work in the child of a fork; fork before the first use of Rill, or "
                      "exec a new program in the child");
}

RILL_DECL bool is_main_thread() {
#ifdef __APPLE__
  return pthread_main_np() != 0;
#else
  return gettid() == getpid();
#endif
}

RILL_DECL std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

RILL_DECL void advise_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % huge_page;
  if (bytes >= skipped + huge_page)
    madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

RILL_DECL SignalGuard::SignalGuard() {
  for (std::size_t signal = 1; signal < standard_signals; ++signal)
    sigaction(static_cast<int>(signal), nullptr, &saved_[signal]);
}

RILL_DECL SignalGuard::~SignalGuard() {
  for (std::size_t signal = 1; signal < standard_signals; ++signal) {
    struct sigaction now {};
    sigaction(static_cast<int>(signal), nullptr, &now);
    if (now.sa_handler != saved_[signal].sa_handler)
      sigaction(static_cast<int>(signal), &saved_[signal], nullptr);
  }
}

RILL_DECL VariableGuard::VariableGuard(const char* name)
    : name_(name), was_set_(std::getenv(name) != nullptr), value_(environment(name)) {}

RILL_DECL VariableGuard::~VariableGuard() {
  if (was_set_ && environment(name_) != value_) setenv(name_, value_.c_str(), 1);
  if (!was_set_ && std::getenv(name_) != nullptr) unsetenv(name_);
}

} // namespace rill::runtime
