#pragma once

// Formulas over nodes, for the elementary functions.

#include <rill/passes/emitter.hpp>

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace rill::passes::math {

/// A node, or a number that takes the type of the node that it meets.
struct Term {
  Term(Emitter& emitter, Id node) : out(&emitter), id(node) {}
  Term(double value) : number(value) {}

  [[nodiscard]] Type type() const { return out->type(id); }
  [[nodiscard]] bool is_single() const { return core::size_of(type()) == 4; }
  [[nodiscard]] Term made(Id node) const { return {*out, node}; }
  [[nodiscard]] Id like(const Term& model) const {
    if (out != nullptr) return id;
    return core::is_float(model.type()) ? model.out->float_like(model.id, number)
                                        : model.out->bits_like(model.id, static_cast<std::int64_t>(number));
  }
  /// `value` as this term's type would hold it.
  [[nodiscard]] double rounded(double value) const {
    return is_single() ? static_cast<double>(static_cast<float>(value)) : value;
  }

  Emitter* out = nullptr;
  Id id = none;
  double number = 0;
};

inline Term apply(Op op, const Term& a, const Term& b) {
  const Term& model = a.out != nullptr ? a : b;
  return model.made(model.out->apply(op, a.like(model), b.like(model)));
}

inline Term operator+(const Term& a, const Term& b) { return apply(Op::Add, a, b); }
inline Term operator-(const Term& a, const Term& b) { return apply(Op::Sub, a, b); }
inline Term operator*(const Term& a, const Term& b) { return apply(Op::Mul, a, b); }
inline Term operator/(const Term& a, const Term& b) { return apply(Op::Div, a, b); }
inline Term operator&(const Term& a, const Term& b) { return apply(Op::And, a, b); }
inline Term operator|(const Term& a, const Term& b) { return apply(Op::Or, a, b); }
inline Term operator^(const Term& a, const Term& b) { return apply(Op::Xor, a, b); }
inline Term operator<<(const Term& a, const Term& b) { return apply(Op::Shl, a, b); }
inline Term operator>>(const Term& a, const Term& b) { return apply(Op::Shr, a, b); }
inline Term operator<(const Term& a, const Term& b) { return apply(Op::Less, a, b); }
inline Term equal(const Term& a, const Term& b) { return apply(Op::Equal, a, b); }
inline Term operator-(const Term& a) { return a.made(a.out->apply(Op::Neg, a.id)); }
inline Term operator!(const Term& a) { return a.made(a.out->apply(Op::Not, a.id)); }
inline Term magnitude(const Term& a) { return a.made(a.out->apply(Op::Abs, a.id)); }

inline Term fused(const Term& a, const Term& b, const Term& c) {
  return a.made(a.out->apply(Op::Fma, a.id, b.like(a), c.like(a)));
}

inline Term choose(const Term& condition, const Term& a, const Term& b) {
  const Term& model = a.out != nullptr ? a : b;
  return model.made(model.out->select(condition.id, a.like(model), b.like(model)));
}

/// A NaN stays.
inline Term at_most(const Term& a, double limit) { return choose(limit < a, limit, a); }

/// The coefficients start with the constant one.
inline Term polynomial(const Term& x, std::initializer_list<double> coefficients) {
  const double* next = std::prev(coefficients.end());
  Term sum = *next;
  while (next != coefficients.begin()) sum = fused(x, sum, *--next);
  return sum;
}

inline Term bits_of(const Term& a) { return a.made(a.out->bitcast(core::signed_type(a.type()), a.id)); }
inline Term float_of(const Term& a) {
  return a.made(a.out->bitcast(a.is_single() ? Type::F32 : Type::F64, a.id));
}
inline Term bits_like(const Term& model, double value) {
  return bits_of(model.made(Term(value).like(model)));
}
inline int fraction_bits(const Term& a) { return a.is_single() ? 23 : 52; }

/// `a`, negated where the top bit of the integer `sign` is set.
inline Term flipped(const Term& a, const Term& sign) {
  return float_of(bits_of(a) ^ (sign & bits_like(a, -0.0)));
}

/// Adding this to a much smaller number rounds it, and leaves the whole number in the low bits of the sum.
inline double rounder(const Term& a) { return std::ldexp(1.5, fraction_bits(a)); }

/// A number with twice the precision.
struct Pair {
  Term high;
  Term low;
};

/// `a` is zero or the larger.
inline Pair exact_sum(const Term& a, const Term& b) {
  const Term sum = a + b;
  return {sum, b - (sum - a)};
}

inline Pair exact_product(const Term& a, const Term& b) {
  const Term product = a * b;
  return {product, fused(a, b, -product)};
}

/// A constant that is given as the sum of two doubles, in two parts of `model`'s type.
inline Pair split(const Term& model, double high, double low) {
  return {model.rounded(high), high - model.rounded(high) + low};
}

} // namespace rill::passes::math
