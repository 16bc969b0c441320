#pragma once

#include <rill/core/scalar_type.hpp>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace fuzz {

using rill::core::Type;

inline std::int64_t bits_of_number(Type type, double value) {
  return type == Type::F32 ? std::int64_t{std::bit_cast<std::uint32_t>(static_cast<float>(value))}
                           : std::bit_cast<std::int64_t>(value);
}

inline double number_of_bits(Type type, std::int64_t bits) {
  return type == Type::F32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

/// SplitMix64, so that a seed means the same with every standard library. Compilers evaluate a call's
/// arguments in different orders, so at most one of them may draw.
class Random {
public:
  explicit Random(std::uint64_t seed) : state_(seed) { state_ = next(); }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15ULL;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebULL;
    return z ^ (z >> 31U);
  }
  std::size_t below(std::size_t limit) { return next() % limit; }
  /// Both ends included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(below(static_cast<std::size_t>(high - low + 1)));
  }
  bool percent(int chance) { return between(0, 99) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

  /// Mostly ordinary numbers, and now and then one at the edge of some type.
  std::int64_t bits(Type type) {
    const std::size_t kind = below(16);
    const std::int64_t any = static_cast<std::int64_t>(next());
    if (type == Type::Bool) return any & 1;
    if (kind == 0) return rill::core::canonical(type, any);
    if (rill::core::is_float(type))
      return bits_of_number(type, kind == 1  ? pick({0.0, -0.0, HUGE_VAL, -HUGE_VAL, std::nan(""), 1e-40, 0.5,
                                                     -2.5, 255.5, 0x1p31, -0x1p31, 0x1p32, 0x1p63, 65520.0})
                                  : kind < 6 ? static_cast<double>(any % 9)
                                             : static_cast<double>(any % 100000) / 997);
    const std::int64_t edge =
        pick({rill::core::lowest_of(type), rill::core::highest_of(type), std::int64_t{-1},
              std::int64_t{1} << 31, std::int64_t{1} << 32, std::int64_t{1} << 60});
    return rill::core::canonical(type, kind < 3    ? edge ^ (any & 1)
                                       : kind < 6  ? any
                                       : kind < 10 ? any % 300
                                                   : any & 7);
  }

private:
  std::uint64_t state_;
};

} // namespace fuzz
