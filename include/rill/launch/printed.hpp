#pragma once

// The host's side of `print`.

#include <rill/ir/printing.hpp>
#include <rill/launch/debugging.hpp>
#include <rill/launch/elements.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace rill::launch {

inline std::int64_t record_buffer_words(const ir::Printing& printing) {
  return ir::Printing::Counters + ir::Printing::capacity +
         std::ranges::max_element(printing.formats, {}, &ir::PrintFormat::words)->words;
}

/// Zeroes the counters of a new record buffer, and spares it the zeroing of the rest.
inline void reset_records(runtime::Storage& records) {
  records.written(records.queue().lock(), records.whole(), true, {});
  records.fill({0, 4 * ir::Printing::Counters}, std::array<std::byte, 4>{});
}

namespace detail {

/// Leaves faults for the next wait to throw, as a launch that does not print would.
inline std::vector<std::uint32_t> read_words(runtime::Storage& records, std::size_t count) {
  std::vector<std::uint32_t> words(count);
  runtime::Queue::Lock lock = records.queue().lock();
  records.queue().transfer(lock, {runtime::Transfer::Direction::Download, records.for_reading(lock)->memory(),
                                  0, 4 * count, reinterpret_cast<std::byte*>(words.data())});
  return words;
}

inline std::int64_t join_words(const std::uint32_t* low) {
  return static_cast<std::int64_t>(std::uint64_t{low[1]} << 32U | low[0]);
}

inline void append_line(std::string& text, const ir::PrintFormat& format, const std::uint32_t* word) {
  for (std::size_t i = 0; i < format.fields.size(); ++i) {
    const auto& [type, style] = format.fields[i];
    const bool is_wide = core::size_of(type) == 8;
    text += format.pieces[i];
    text += core::number_text(type, is_wide ? join_words(word) : core::canonical(type, *word), style);
    word += is_wide ? 2 : 1;
  }
  text += format.pieces.back();
}

} // namespace detail

/// Waits for the launch, and writes its lines in instance order.
inline void write_records(const ir::Printing& printing, runtime::Storage& records) {
  using ir::Printing;
  const std::vector<std::uint32_t> counters = detail::read_words(records, Printing::Counters);
  const std::int64_t used = counters[Printing::UsedWords];
  if (used == 0) return;
  const std::vector<std::uint32_t> words = detail::read_words(
      records, static_cast<std::size_t>(std::min(Printing::Counters + used, record_buffer_words(printing))));

  // An instance's records lie in the order in which it made them.
  std::vector<std::pair<std::int64_t, const std::uint32_t*>> lines;
  for (std::int64_t start = 0; start < std::min(used, Printing::capacity);) {
    const std::uint32_t* const record = words.data() + Printing::Counters + start;
    lines.emplace_back(detail::join_words(record + 1), record);
    start += printing.formats.at(*record).words;
  }
  std::ranges::sort(lines);

  constexpr std::size_t batch_bytes = std::size_t{1} << 20;
  std::string text;
  for (const auto& [instance, record] : lines) {
    detail::append_line(text, printing.formats[*record], record + ir::PrintFormat::heading_words);
    if (text.size() >= batch_bytes) write_printed(std::exchange(text, {}));
  }
  if (const std::int64_t dropped = detail::join_words(&counters[Printing::DroppedLow]); dropped != 0)
    text += "rill: print's buffer overflowed, and " + std::to_string(dropped) +
            " more lines were dropped; print from fewer instances, inside an if_\n";
  write_printed(text);
}

} // namespace rill::launch
