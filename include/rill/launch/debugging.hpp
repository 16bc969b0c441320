#pragma once

#include <rill/core/config.hpp>

#include <optional>
#include <string>

namespace rill {

/// Turns race checks on or off for this thread's launches while it lives, whatever RILL_CHECK says.
class RaceCheckScope {
public:
  RILL_DECL explicit RaceCheckScope(bool is_on = true);
  RILL_DECL ~RaceCheckScope();
  RaceCheckScope(const RaceCheckScope&) = delete;
  RaceCheckScope& operator=(const RaceCheckScope&) = delete;

private:
  std::optional<bool> outer_;
};

/// Keeps what this thread's launches `print` while it lives, in place of standard output.
class PrintCapture {
public:
  RILL_DECL PrintCapture();
  RILL_DECL ~PrintCapture();
  PrintCapture(const PrintCapture&) = delete;
  PrintCapture& operator=(const PrintCapture&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }

private:
  mutable std::string text_;
  std::string* outer_;
};

namespace launch {

/// Whether this thread's launches look for races.
RILL_DECL bool checks_races();
/// Writes to this thread's innermost PrintCapture, or else to standard output.
RILL_DECL void write_printed(const std::string& text);

} // namespace launch
} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/debugging.ipp>
#endif
