#pragma once

#include <rill/core/config.hpp>
#include <rill/core/scalar_type.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rill::core {

/// What may follow the colon in `{:08.3f}`: a part of std::format's syntax, with its meaning.
struct NumberStyle {
  /// The largest width and precision.
  static constexpr int limit = 99;

  bool pads_with_zeros = false;
  int width = 0;
  /// -1 if none is given.
  int precision = -1;
  /// d, x or b for integers; f, e or g for floats; 0 if none is given.
  char letter = 0;

  /// Empty if the text is not a style.
  RILL_DECL static std::optional<NumberStyle> parse(std::string_view text);
  [[nodiscard]] RILL_DECL bool suits(Type type) const;
};

/// A number with these canonical bits, whatever the locale. A float has the fewest digits that identify it.
RILL_DECL std::string number_text(Type type, std::int64_t bits, const NumberStyle& style = {});

} // namespace rill::core

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/core/number_text.ipp>
#endif
