#pragma once

#include <rill/core/error.hpp>
#include <rill/runtime/process.hpp>
#include <rill/runtime/timeline.hpp>

#include <algorithm>
#include <bit>
#include <chrono>

namespace rill::runtime {

namespace detail {

inline constexpr std::string_view timeline_end = "\n]}\n";

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
inline std::size_t character_length(std::string_view text) {
  const unsigned char lead = static_cast<unsigned char>(text[0]);
  const std::size_t length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    code = code << 6 | static_cast<std::uint32_t>(next & 0x3F);
  }
  const std::uint32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  return code >= least && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

/// Spelled from integers, so that no locale can change it.
inline std::string thousandths(std::int64_t count) {
  count = std::max<std::int64_t>(count, 0);
  return std::to_string(count / 1000) + "." + std::to_string(1000 + count % 1000).substr(1);
}

} // namespace detail

RILL_DECL std::string json_string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::size_t length = detail::character_length(text);
    const std::size_t lead = static_cast<unsigned char>(text[0]);
    if (length == 0)
      quoted += "\\ufffd";
    else if (lead < ' ' || lead == '"' || lead == '\\')
      quoted += {'\\', 'u', '0', '0', hex[lead / 16], hex[lead % 16]};
    else
      quoted += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return quoted + "\"";
}

RILL_DECL Timeline::Timeline(const std::string& path) : file_(std::fopen(path.c_str(), "we")) {
  if (file_ == nullptr)
    throw DeviceError("RILL_TRACE names \"" + path + "\", which cannot be written; choose another file");
  const std::string start =
      R"({"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"Rill"}})";
  static_cast<void>(std::fputs((start + std::string(detail::timeline_end)).c_str(), file_));
  static_cast<void>(std::fflush(file_));
}

RILL_DECL Timeline* Timeline::active() {
  // Never destroyed, because static destructors may still add to it.
  static Timeline* const timeline =
      environment("RILL_TRACE").empty() ? nullptr : new Timeline(environment("RILL_TRACE"));
  return timeline;
}

RILL_DECL std::int64_t Timeline::now() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

RILL_DECL void Timeline::append(const std::string& event) {
  if (is_forked) return;
  const std::lock_guard lock(mutex_);
  if (std::fseek(file_, -std::ssize(detail::timeline_end), SEEK_CUR) != 0) return;
  static_cast<void>(std::fputs((",\n" + event).append(detail::timeline_end).c_str(), file_));
  static_cast<void>(std::fflush(file_));
}

RILL_DECL int Timeline::add_track(std::string_view name) {
  const int track = ++std::atomic_ref(tracks_);
  append(R"({"ph":"M","pid":1,"name":"thread_name","tid":)" + std::to_string(track) + R"(,"args":{"name":)" +
         json_string(name) + "}}");
  return track;
}

RILL_DECL void Timeline::add(int track, const Activity& activity, std::int64_t start, std::int64_t end) {
  std::string name = activity.name;
  std::string details = R"("bytes":)" + std::to_string(activity.bytes);
  if (activity.bytes != 0 && end > start)
    details += R"(,"GB/s":)" + detail::thousandths(activity.bytes * 1000 / (end - start));
  if (activity.file != nullptr) {
    const std::string source = activity.file + (":" + std::to_string(activity.line));
    name += " " + source.substr(source.find_last_of('/') + 1);
    details += R"(,"source":)" + json_string(source);
  }
  append(R"({"ph":"X","pid":1,"tid":)" + std::to_string(track) + R"(,"cat":)" + json_string(activity.name) +
         R"(,"name":)" + json_string(name) + R"(,"ts":)" + detail::thousandths(start - origin_) +
         R"(,"dur":)" + detail::thousandths(end - start) + R"(,"args":{)" + details + "}}");
}

RILL_DECL void Timeline::add_host(const Activity& activity, std::int64_t start) {
  const std::int64_t end = now();
  thread_local const int track = add_track("host thread");
  add(track, activity, start, end);
}

} // namespace rill::runtime
