#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/opencl.hpp>
#include <rill/runtime/timeline.hpp>
#include <rill/runtime/traits.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <unordered_map>

namespace rill::runtime {

/// An OpenCL context for one device, and the programs built in it. Safe to use from many threads.
class Context {
public:
  /// The most bytes of source that stay in memory.
  static constexpr std::size_t max_source_bytes = std::size_t{64} << 20;

  /// Without `adopted`, a context is made on first use.
  RILL_DECL explicit Context(cl_device_id device, Handle<cl_context> adopted = {},
                             std::size_t max_programs = 512);
  RILL_DECL ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  Context(Context&&) = delete;
  Context& operator=(Context&&) = delete;

  [[nodiscard]] const Traits& traits() const { return traits_; }
  RILL_DECL cl_context handle();
  /// Unlike `handle`, opens nothing.
  RILL_DECL bool has_handle(cl_context context);

  /// A new kernel object of the program, which comes from memory, from disk or from the compiler.
  RILL_DECL Handle<cl_kernel> kernel(const std::string& source, bool fast_math, const char* entry_point,
                                     Activity activity);
  /// Writes the programs that are not yet on disk.
  RILL_DECL void save_programs() noexcept;

private:
  struct Entry {
    Handle<cl_program> program;
    std::uint64_t last_use = 0;
    bool is_saved = false;
  };

  /// One lock for the whole process, since the cache on disk and the signal handlers are shared.
  RILL_DECL static std::unique_lock<std::mutex> lock_compiler();
  RILL_DECL Handle<cl_program> load(const std::string& key, const std::string& options);
  RILL_DECL Handle<cl_program> compile(const std::string& source, const std::string& options,
                                       const Activity& activity);
  RILL_DECL static void save(const std::string& key, Entry& entry);
  RILL_DECL void make_room(std::size_t bytes);

  Traits traits_;
  std::mutex opening_;
  Handle<cl_context> handle_;
  std::unordered_map<std::string, Entry> programs_;
  std::size_t max_programs_;
  std::size_t source_bytes_ = 0;
  std::uint64_t uses_ = 0;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/context.ipp>
#endif
