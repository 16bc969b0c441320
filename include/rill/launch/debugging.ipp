#pragma once

#include <rill/core/error.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/runtime/process.hpp>

#include <cstdio>
#include <utility>

namespace rill {

namespace launch {

namespace detail {
inline thread_local std::optional<bool> scoped_race_checks;
inline thread_local std::string* captured_text = nullptr;
} // namespace detail

RILL_DECL bool checks_races() {
  static const bool by_default = [] {
    const std::string value = runtime::environment("RILL_CHECK");
    if (!value.empty() && value != "0" && value != "1")
      throw DeviceError("RILL_CHECK is \"" + value + "\"; set it to 1 or 0, or unset it");
    return value == "1";
  }();
  return detail::scoped_race_checks.value_or(by_default);
}

RILL_DECL void write_printed(const std::string& text) {
  if (detail::captured_text != nullptr) {
    *detail::captured_text += text;
    return;
  }
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
  static_cast<void>(std::fflush(stdout));
}

} // namespace launch

RILL_DECL RaceCheckScope::RaceCheckScope(bool is_on)
    : outer_(std::exchange(launch::detail::scoped_race_checks, is_on)) {}
RILL_DECL RaceCheckScope::~RaceCheckScope() { launch::detail::scoped_race_checks = outer_; }

RILL_DECL PrintCapture::PrintCapture() : outer_(std::exchange(launch::detail::captured_text, &text_)) {}
RILL_DECL PrintCapture::~PrintCapture() { launch::detail::captured_text = outer_; }

} // namespace rill
