#pragma once

#include <rill/algorithm/ordering/column.hpp>
#include <rill/algorithm/ordering/step.hpp>

#include <cstdint>

namespace rill::ordering {

/// Keys are moved as unsigned integers, and keep their bits. Their digits come from a number that has their
/// order: NaN is the greatest in either direction, and the two zeros are equal.
struct KeyOrder {
  types::Leaf leaf;
  bool is_descending = false;

  [[nodiscard]] Type bits_type() const { return core::unsigned_type(leaf.type); }
  [[nodiscard]] bool is_real() const { return leaf.is_half || core::is_float(leaf.type); }
  [[nodiscard]] std::int64_t sign_bit() const { return core::lowest_of(core::signed_type(leaf.type)); }
  [[nodiscard]] std::int64_t infinity() const {
    return leaf.is_half ? 0x7c00 : leaf.type == Type::F32 ? 0x7f800000 : 0x7ff0000000000000;
  }
};

class Digits {
public:
  /// Integers of one width share a program, and so do both directions.
  Digits(Step& step, const KeyOrder& order, int bits)
      : order_(order), mask_((1 << bits) - 1),
        flip_(step.argument(order.bits_type(), (core::is_signed(order.leaf.type) ? order.sign_bit() : 0) ^
                                                   (order.is_descending ? -1 : 0))) {}

  /// The digit that starts at bit `shift`, which has the key's type.
  [[nodiscard]] Word of(Word key, Word shift) const { return (ordered(key) >> shift).as(Type::I32) & mask_; }
  /// A key whose digits are all the greatest.
  [[nodiscard]] Word last_key() const { return order_.is_real() ? flip_.like(-1) : ~flip_; }
  void note(Step& step) const { step.note({mask_, order_.is_real(), order_.sign_bit(), order_.infinity()}); }
  /// The bits of a float, negated if the order descends.
  [[nodiscard]] Word ascending(Word key) const { return key ^ (flip_ & order_.sign_bit()); }
  /// An unsigned number that has the key's place in the order.
  [[nodiscard]] Word ordered(Word key) const {
    if (!order_.is_real()) return key ^ flip_;
    const Word middle = key.like(order_.sign_bit());
    const Word magnitude = key & ~order_.sign_bit();
    return choose(magnitude > order_.infinity(), key.like(-1),
                  choose((key ^ flip_) >= middle, middle - magnitude, middle + magnitude));
  }

private:
  KeyOrder order_;
  std::int64_t mask_;
  Word flip_;
};

} // namespace rill::ordering
