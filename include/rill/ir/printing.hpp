#pragma once

// How a kernel's `print` calls reach the host: as records in one buffer of 32-bit words.

#include <rill/core/number_text.hpp>
#include <rill/ir/node.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace rill::ir {

/// One `print` call. Its record is its number, the instance's number in two words, then the values, each
/// in one word or two with the low one first.
struct PrintFormat {
  struct Field {
    core::Type type;
    core::NumberStyle style;
  };
  static constexpr std::int64_t heading_words = 3;

  /// The text before each field, and after the last.
  std::vector<std::string> pieces{std::string()};
  std::vector<Field> fields;
  std::int64_t words = heading_words;
  /// The nodes of the two numbers, which change when the trace is spliced into another.
  Id number = none;
  Id instance = none;
};

struct Printing {
  /// The buffer's first words, which start at zero. Records follow them.
  enum Counter : std::uint8_t { UsedWords, DroppedLow, DroppedHigh, Counters };
  /// A record starts within this many words, and may end after them.
  static constexpr std::int64_t capacity = std::int64_t{1} << 23;

  /// They stay on the host and never reach generated code. Empty if the kernel does not print.
  std::vector<PrintFormat> formats;
  /// The buffer, which no argument supplies.
  std::uint32_t memory = 0;
};

} // namespace rill::ir
