#pragma once

#include <rill/core/config.hpp>

#include <cstdint>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

namespace rill::runtime {

/// One piece of work, as the timeline shows it.
struct Activity {
  const char* name = "";
  /// The bytes that it reads and writes, if known.
  std::int64_t bytes = 0;
  /// The kernel's place in the user's source, if it has one.
  const char* file = nullptr;
  std::uint32_t line = 0;
};

/// A JSON string, quotes included. Bytes that are not UTF-8 become U+FFFD.
RILL_DECL std::string json_string(std::string_view text);

/// A file in Chrome's trace event format, which is whole JSON after every event.
class Timeline {
public:
  /// The timeline that RILL_TRACE names, or null. Throws DeviceError if the file cannot be written.
  RILL_DECL static Timeline* active();
  /// In nanoseconds.
  RILL_DECL static std::int64_t now();

  /// Starts a row for a thread or a queue.
  RILL_DECL int add_track(std::string_view name);
  RILL_DECL void add(int track, const Activity& activity, std::int64_t start, std::int64_t end);
  /// Adds what this thread has done since `start`.
  RILL_DECL void add_host(const Activity& activity, std::int64_t start);

private:
  RILL_DECL explicit Timeline(const std::string& path);
  RILL_DECL void append(const std::string& event);

  std::mutex mutex_;
  std::FILE* file_;
  std::int64_t origin_ = now();
  int tracks_ = 0;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/timeline.ipp>
#endif
