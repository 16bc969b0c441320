#pragma once

#include <rill/core/config.hpp>
#include <rill/dsl/value.hpp>
#include <rill/types/punctuation.hpp>

#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rill {

namespace dsl {

/// One `print` call while it is traced. A format that does not fit its arguments throws TraceError.
class PrintedLine {
public:
  explicit PrintedLine(std::string_view format) : format_(format), rest_(format) {}

  template <class X>
  void add(const X& x) {
    if constexpr (operand<X>) {
      using T = TypeOf<X>;
      const Value<T> value = x.rill_value();
      add_value(punctuation<T>(), types::leaves<T>, value.rill_leaves.data(), nullptr);
    } else if constexpr (host<X>) {
      using T = TypeOf<X>;
      const T value = static_cast<T>(x);
      add_value(punctuation<T>(), types::leaves<T>, nullptr, &value);
    } else {
      static_assert(std::is_convertible_v<const X&, std::string_view>,
                    "rill: print takes kernel values, host numbers and strings; convert this to one of them");
      add_text(x);
    }
  }
  /// Emits the code that writes the line's record.
  RILL_DECL void finish();

private:
  template <class T>
  static std::vector<std::string> punctuation() {
    std::vector<std::string> pieces(1);
    types::punctuate<T>(pieces);
    return pieces;
  }

  /// Takes a kernel's `value`, or one on the `host`.
  RILL_DECL void add_value(const std::vector<std::string>& pieces, std::span<const Leaf> leaves,
                           const Ref* value, const void* host);
  RILL_DECL void add_text(std::string_view text);
  /// Copies the format up to its next placeholder. False if there is none.
  RILL_DECL bool copy_to_placeholder();
  RILL_DECL core::NumberStyle take_placeholder();
  [[noreturn]] RILL_DECL void refuse(const char* problem) const;

  std::string_view format_;
  std::string_view rest_;
  ir::PrintFormat line_;
  std::vector<Ref> values_;
};

} // namespace dsl

/// Prints one line from each instance that gets here, with an argument in place of each `{}`. The launch
/// waits, and writes the lines in instance order.
template <class... X>
void print(std::string_view format, const X&... arguments) {
  dsl::PrintedLine line(format);
  (line.add(arguments), ...);
  line.finish();
}

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/dsl/print.ipp>
#endif
