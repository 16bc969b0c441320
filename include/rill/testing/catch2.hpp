#pragma once

// The testing kit with matchers and a generator for Catch2 2.13 and 3.

#include <rill/testing/testing.hpp>

// A program that has included version 2 gets that one, even where both are installed.
#if !defined(TWOBLUECUBES_SINGLE_INCLUDE_CATCH_HPP_INCLUDED) && __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers.hpp>
namespace rill::testing::detail {
using Catch::Matchers::MatcherBase;
}
#else
#include <catch2/catch.hpp>
namespace rill::testing::detail {
using Catch::MatcherBase;
}
#endif

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace rill::testing {

/// Matches a buffer, view, lazy stream, Scalar, host range or single value. See Contents and Tolerance.
class Matcher final : public detail::MatcherBase<Contents> {
public:
  Matcher(Contents expected, const Tolerance& tolerance, std::string claim)
      : expected_(std::move(expected)), tolerance_(tolerance), claim_(std::move(claim)) {}

  bool match(const Contents& actual) const override {
    verdict_ = actual.compare(expected_, tolerance_);
    // Catch2 would otherwise repeat the text of this matcher's first failure.
    m_cachedToString.clear();
    return static_cast<bool>(verdict_);
  }
  std::string describe() const override { return verdict_ ? claim_ : claim_ + ", but " + verdict_.complaint; }

private:
  Contents expected_;
  Tolerance tolerance_;
  std::string claim_;
  mutable Verdict verdict_;
};

inline Matcher equals(Contents expected) { return {std::move(expected), {}, "equals what is expected"}; }

inline Matcher within_ulps(Contents expected, std::uint64_t ulps) {
  return {
      std::move(expected), {.ulps = ulps}, "is within " + std::to_string(ulps) + " ULPs of what is expected"};
}

inline Matcher within(Contents expected, double absolute, double relative = 0) {
  const auto text = [](double x) {
    return core::number_text(core::Type::F64, std::bit_cast<std::int64_t>(x));
  };
  return {std::move(expected),
          {.absolute = absolute, .relative = relative},
          "is within " + text(absolute) + (relative == 0 ? "" : " or a relative " + text(relative)) +
              " of what is expected"};
}

/// For GENERATE: runs the test once for each of `configurations(among)`.
inline Catch::Generators::GeneratorWrapper<Configuration>
every_configuration(const std::vector<Device>& among = devices()) {
  const std::vector<Configuration> all = configurations(among);
  return Catch::Generators::from_range(all.begin(), all.end());
}

} // namespace rill::testing

template <rill::testing::downloadable B>
struct Catch::StringMaker<B> {
  static std::string convert(const B& elements) { return "the data of shape " + to_string(elements.shape()); }
};
