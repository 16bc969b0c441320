#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/buffer.hpp>
#include <rill/types/punctuation.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace rill::testing {

/// Two numbers agree if they are equal, both NaN, or within any one of these. Infinities must be equal.
struct Tolerance {
  /// Steps between neighbouring values of the actual type, which for an integer are ones.
  std::uint64_t ulps = 0;
  double absolute = 0;
  /// A part of the expected number's magnitude.
  double relative = 0;
};

/// True if a comparison passed. Otherwise it prints why not.
struct [[nodiscard]] Verdict {
  std::string complaint;

  explicit operator bool() const { return complaint.empty(); }
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const Verdict& verdict) {
    return out << (verdict ? std::string("agrees") : verdict.complaint);
  }
};

/// A buffer, view, lazy stream or Partitioned.
template <class S>
concept downloadable = requires(const S& data) {
  data.shape().extents();
  data.to_vector();
};

/// A host copy of anything that can be compared. Making one waits for the device.
class Contents {
public:
  template <downloadable S>
  Contents(const S& data) : Contents(data.shape(), data.to_vector()) {}
  /// A range in row-major order fits any shape of its length.
  template <launch::host_range Range>
  Contents(const Range& host) : Contents(std::ranges::data(host), std::ranges::size(host), Form::List) {}
  template <types::value T>
  Contents(std::initializer_list<T> host) : Contents(host.begin(), host.size(), Form::List) {}
  template <std::size_t N, launch::host_range Range>
  Contents(const Shape<N>& shape, const Range& host)
      : Contents(std::ranges::data(host), std::ranges::size(host), Form::Shaped) {
    extents_ = shape.extents();
    launch::Elements::require_length(extents_, std::ranges::size(host));
  }
  /// A single value, when it is expected, is expected of every element.
  template <types::value T>
    requires(!launch::host_range<T>)
  Contents(const T& value) : Contents(&value, 1, Form::Single) {}
  template <class S>
    requires requires(const S& scalar) {
      { scalar.get() } -> types::value;
    }
  Contents(const S& scalar) : Contents(scalar.get()) {}

  /// Compares each component of each element. An expected float is first rounded to the actual float type.
  [[nodiscard]] RILL_DECL Verdict compare(const Contents& expected, const Tolerance& tolerance) const;

private:
  enum class Form : std::uint8_t { Single, List, Shaped };

  template <class T>
  Contents(const T* first, std::size_t count, Form form)
      : type_(types::description<T>), extents_{1, {static_cast<std::int64_t>(count)}}, form_(form),
        bytes_(reinterpret_cast<const std::byte*>(first), reinterpret_cast<const std::byte*>(first + count)) {
    types::punctuate<T>(pieces_);
  }

  [[nodiscard]] RILL_DECL std::int64_t bits(std::int64_t element, std::size_t leaf) const;
  [[nodiscard]] RILL_DECL std::string text(std::int64_t element) const;

  types::Description type_;
  core::Extents extents_;
  Form form_;
  std::vector<std::byte> bytes_;
  std::vector<std::string> pieces_{std::string()};
};

/// For any test framework. A failure gives the count of mismatches, and the first few with both values.
inline Verdict compare(const Contents& actual, const Contents& expected, const Tolerance& tolerance = {}) {
  return actual.compare(expected, tolerance);
}

} // namespace rill::testing

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/testing/compare.ipp>
#endif
