#pragma once

#include <rill/codegen/syntax.hpp>

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace rill::codegen {

/// The definitions that stand before a kernel. Each is written once, when it is first needed.
class Prelude {
public:
  /// A `$` followed by the letter stands for the text.
  using Blanks = std::initializer_list<std::pair<char, std::string>>;

  /// Gives `name`, which `$F` stands for.
  std::string define(const std::string& name, std::string_view pattern, Blanks blanks = {}) {
    if (!defined_.insert(name).second) return name;
    for (std::size_t k = 0; k < pattern.size(); ++k) {
      if (pattern[k] != '$') {
        text_ += pattern[k];
        continue;
      }
      if (pattern[++k] == 'F') text_ += name;
      for (const auto& [letter, filling] : blanks)
        if (letter == pattern[k]) text_ += filling;
    }
    text_ += "\n\n";
    return name;
  }

  /// Defines a function that is always inlined; `pattern` starts at its return type.
  std::string function(const std::string& name, const std::string& pattern, Blanks blanks = {}) {
    define("INLINE", "#define INLINE static inline __attribute__((always_inline))");
    return define(name, "INLINE " + pattern, blanks);
  }

  /// Defines NATIVE where Clang compiles straight for a CPU, and AVX512 where that CPU has it. The driver's
  /// own preprocessor is the probe, so every use has a portable form beside it.
  void probe() {
    define("NATIVE", R"(#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#if __clang_major__ >= 14
#define NATIVE
#if defined(__AVX512DQ__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define AVX512
#endif
#endif
#endif)");
  }

  /// Between numbers, or masks of different widths. Floats must be in range.
  std::string convert(Type to, int lanes, const std::string& value) {
    if (lanes == 1) return "((" + type_name(to) + ")" + value + ")";
    probe();
    define("CONVERT", R"(#ifdef NATIVE
#define CONVERT(type, value) __builtin_convertvector(value, type)
#else
#define CONVERT(type, value) convert_##type(value)
#endif)");
    return "CONVERT(" + type_name(to, lanes) + ", " + bare(value) + ")";
  }

  /// A mask as wide as the lanes of `type`, which a vector's `?:` demands.
  std::string mask_for(Type type, int lanes, const std::string& mask) {
    return type == Type::Bool || core::size_of(type) == 4 ? mask
                                                          : convert(core::signed_type(type), lanes, mask);
  }

  std::string unlikely() {
    probe();
    return define("UNLIKELY", R"(#ifdef NATIVE
#define UNLIKELY(test) __builtin_expect(test, 0)
#else
#define UNLIKELY(test) (test)
#endif)");
  }

  std::string any(int lanes) {
    probe();
    return function("any" + std::to_string(lanes), R"(bool $F($M mask) {
#if defined(AVX512) && $N == 16
  return __builtin_ia32_cvtd2mask512(mask) != 0;
#elif defined(NATIVE)
  return __builtin_reduce_or(mask) < 0;
#else
  return any(mask);
#endif
})",
                    {{'M', type_name(Type::Bool, lanes)}, {'N', std::to_string(lanes)}});
  }

  [[nodiscard]] bool has(const std::string& name) const { return defined_.contains(name); }
  [[nodiscard]] const std::string& text() const { return text_; }

private:
  std::set<std::string> defined_;
  std::string text_;
};

} // namespace rill::codegen
