#pragma once

// Deals keys into buckets of about equal size, in order, by a straight line through a sample of them. Their
// first digit would not do: all small integers share theirs, and most floats one of a few.

#include <rill/algorithm/ordering/radix_keys.hpp>

#include <bit>
#include <cstdint>

namespace rill::ordering {

class Spread {
public:
  static constexpr std::int64_t buckets = 256;

  static bool is_possible(const KeyOrder& order, const core::Target& target) {
    return core::size_of(order.leaf.type) >= 4 && (order.leaf.type != Type::F64 || target.has_double);
  }

  /// Samples the first `length` keys, if `is_wanted`. All who do so find the same.
  Spread(const KeyOrder& order, const Digits& digits, const Memory& keys, Word length, Word is_wanted)
      : digits_(digits), type_(order.is_real() ? order.leaf.type : order.bits_type()) {
    const Word count = choose(is_wanted, number(samples), number(0));
    const Memory sample = local(ir::Access::Array, type_, samples);
    const Word gap = length / samples;
    seldom(number(0), count, [&](Word k) {
      // Even steps could follow a pattern in the keys.
      const Word stray = ((k.as(Type::U32) * 0x9E3779B9 >> 16).as(Type::U64) * gap.as(Type::U64)) >> 16;
      sample.set(k, value_of(keys[k.fitted(gap.type()) * gap + stray.fitted(gap.type())]));
    });
    const Word is_line = fit_line(sample, count);

    const Memory sizes = local(ir::Access::Array, Type::I32, buckets);
    const Counter largest(number(0));
    loop(number(0), number(buckets), [&](Word bucket) { sizes.set(bucket, number(0)); });
    seldom(number(0), choose(is_line, count, number(0)), [&](Word k) {
      const Word bucket = bucket_of_value(sample[k]);
      sizes.add(bucket, 1);
      largest.set(greatest(*largest, sizes[bucket]));
    });
    is_even = is_wanted & is_line & (*largest <= samples / least_shares);
  }

  /// Only if `is_even`.
  [[nodiscard]] Word bucket_of(Word key) const { return bucket_of_value(value_of(key)); }

  Word is_even;

private:
  static constexpr std::int64_t samples = 512;
  /// No bucket seems to hold more than one such share of the keys.
  static constexpr std::int64_t least_shares = 16;
  /// The bits of an integer's distance from the low end that choose its bucket.
  static constexpr std::int64_t precision = 16;

  [[nodiscard]] Word value_of(Word key) const {
    return core::is_float(type_) ? digits_.ascending(key).bits_as(type_) : digits_.ordered(key);
  }
  [[nodiscard]] Word real(std::int64_t value) const { return number(value).as(type_); }

  /// Through the second least and second greatest, since a few keys may lie far out. False if there is none.
  Word fit_line(const Memory& sample, Word count) {
    const Word bottom = core::is_float(type_) ? real(-1).apply(Op::Div, real(0)) : constant(type_, 0);
    const Word top = core::is_float(type_) ? bottom.apply(Op::Neg) : ~bottom;
    const Counter lowest(top);
    const Counter low(top);
    const Counter high(bottom);
    const Counter highest(bottom);
    seldom(number(0), count, [&](Word k) {
      const Word value = sample[k];
      when(value == value, [&] {
        low.set(least(*low, greatest(*lowest, value)));
        lowest.set(least(*lowest, value));
        high.set(greatest(*high, least(*highest, value)));
        highest.set(greatest(*highest, value));
      });
    });
    low_ = *low;
    span_ = *high - low_;
    if (core::is_float(type_)) {
      scale_ = real(buckets).apply(Op::Div, span_);
      return (scale_ > real(0)) & (scale_ < top);
    }
    shift_ = greatest(bit_length(span_) - precision, number(0)).as(type_);
    scale_ = number(buckets << precision) / greatest((span_ >> shift_).as(Type::I32) + 1, number(1));
    return *high > low_;
  }

  [[nodiscard]] Word bucket_of_value(Word value) const {
    if (!core::is_float(type_))
      return (least(greatest(value, low_) - low_, span_) >> shift_).as(Type::I32) * scale_ >> precision;
    const Word place = (value - low_) * scale_;
    const Word last = real(buckets - 1);
    // A NaN goes last.
    return choose(place < last, choose(place > real(0), place, real(0)), last).fitted(Type::I32);
  }

  const Digits& digits_;
  /// In which the line is drawn.
  Type type_;
  Word low_;
  Word span_;
  Word shift_;
  Word scale_;
};

} // namespace rill::ordering
