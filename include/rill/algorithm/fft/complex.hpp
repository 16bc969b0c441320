#pragma once

// Numbers of a kernel in either precision. One that is known to be zero has no node, so the arithmetic on
// padding and on the imaginary parts of real input is never traced.

#include <rill/algorithm/fft/index.hpp>

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>
#include <utility>

namespace rill::fourier {

/// `node * scale`. The constant factor waits for the next sum, where it becomes part of one fma.
struct Real {
  Ref node{};
  double scale = 1;

  [[nodiscard]] bool is_zero() const { return node.id == ir::none; }
  [[nodiscard]] core::Type type() const { return ir::Builder::current().type_of(node); }
};

inline std::int64_t bits_of(core::Type type, double value) {
  return type == core::Type::F32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                 : std::bit_cast<std::int64_t>(value);
}
inline Ref constant(core::Type type, double value) { return dsl::emit::constant(type, bits_of(type, value)); }
inline Ref node_of(const Real& a, core::Type type) {
  if (a.is_zero()) return constant(type, 0);
  if (a.scale == 1) return a.node;
  return a.scale == -1 ? dsl::emit::apply(Op::Neg, a.node)
                       : dsl::emit::apply(Op::Mul, a.node, constant(type, a.scale));
}

inline Real operator*(const Real& a, double b) { return {a.node, a.scale * b}; }
inline Real operator-(const Real& a) { return a * -1.0; }
inline Real operator+(Real a, Real b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  // The sum keeps the larger scale, which is 1 if either is.
  if (std::abs(a.scale) < std::abs(b.scale) || (a.scale == -b.scale && a.scale < 0)) std::swap(a, b);
  const double ratio = b.scale / a.scale;
  if (std::abs(ratio) == 1) return {dsl::emit::apply(ratio > 0 ? Op::Add : Op::Sub, a.node, b.node), a.scale};
  return {dsl::emit::apply(Op::Fma, b.node, constant(b.type(), ratio), a.node), a.scale};
}
inline Real operator-(const Real& a, const Real& b) { return a + -b; }
inline Real operator*(const Real& a, const Real& b) {
  if (a.is_zero() || b.is_zero()) return {};
  return {dsl::emit::apply(Op::Mul, a.node, b.node), a.scale * b.scale};
}
/// a * b + c
inline Real fused(const Real& a, const Real& b, const Real& c) {
  if (a.is_zero() || b.is_zero() || c.is_zero()) return a * b + c;
  return {dsl::emit::apply(Op::Fma, node_of(a * b.scale, a.type()), b.node, node_of(c, a.type()))};
}

struct Complex {
  Real re{};
  Real im{};
};

inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator*(const Complex& a, double b) { return {a.re * b, a.im * b}; }
inline Complex operator*(const Complex& a, const Complex& b) {
  return {fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re)};
}
inline Complex conjugate(const Complex& a) { return {a.re, -a.im}; }

/// exp(-2 pi i k / n). The angle is brought within an eighth of a turn in integers, where nothing rounds.
inline std::complex<double> root(std::int64_t k, std::int64_t n) {
  k %= n;
  const std::int64_t quarters = (8 * k + n) / (2 * n);
  const double angle =
      std::numbers::pi / 2 * (static_cast<double>(4 * k - quarters * n) / static_cast<double>(n));
  std::complex<double> result(std::cos(angle), -std::sin(angle));
  for (std::int64_t turn = 0; turn < quarters; ++turn) result = {result.imag(), -result.real()};
  return result;
}

/// a * root(k, n)
inline Complex rotated(Complex a, std::int64_t k, std::int64_t n) {
  if (4 * k % n != 0) {
    const std::complex<double> by = root(k, n);
    return a * by.real() + Complex{-a.im, a.re} * by.imag();
  }
  for (std::int64_t turn = 0; turn < 4 * k / n % 4; ++turn) a = {a.im, -a.re};
  return a;
}

/// What `read` gives where the condition holds, and elsewhere zero.
template <class Read>
Complex zero_unless(const Condition& condition, core::Type type, const Read& read) {
  if (condition.is_known()) return condition.holds ? read() : Complex{};
  ir::Builder& builder = ir::Builder::current();
  const Ref zero = constant(type, 0);
  const Ref re = builder.variable(zero);
  const Ref im = builder.variable(zero);
  Complex value;
  when(condition, [&] {
    value = read();
    builder.set(re, node_of(value.re, type));
    builder.set(im, node_of(value.im, type));
  });
  return {{builder.get(re)}, value.im.is_zero() ? Real{} : Real{builder.get(im)}};
}

} // namespace rill::fourier
