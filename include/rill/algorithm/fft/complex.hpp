#pragma once

// Numbers of a kernel in either precision. One that is known to be zero has no node, so the arithmetic on
// padding and on the imaginary parts of real input is never traced.

#include <rill/algorithm/fft/index.hpp>

#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

namespace rill::fourier {

struct Real {
  Ref node{};

  [[nodiscard]] bool is_zero() const { return node.id == ir::none; }
};

inline Real constant(core::Type type, double value) {
  return {dsl::emit::constant(type, type == core::Type::F32
                                        ? std::bit_cast<std::int32_t>(static_cast<float>(value))
                                        : std::bit_cast<std::int64_t>(value))};
}
inline Ref node_of(Real a, core::Type type) { return a.is_zero() ? constant(type, 0).node : a.node; }

inline Real operator-(Real a) { return a.is_zero() ? a : Real{dsl::emit::apply(Op::Neg, a.node)}; }
inline Real operator+(Real a, Real b) {
  return a.is_zero() ? b : b.is_zero() ? a : Real{dsl::emit::apply(Op::Add, a.node, b.node)};
}
inline Real operator-(Real a, Real b) {
  return a.is_zero() ? -b : b.is_zero() ? a : Real{dsl::emit::apply(Op::Sub, a.node, b.node)};
}
inline Real operator*(Real a, Real b) {
  return a.is_zero() || b.is_zero() ? Real{} : Real{dsl::emit::apply(Op::Mul, a.node, b.node)};
}
/// a * b + c
inline Real fused(Real a, Real b, Real c) {
  if (a.is_zero() || b.is_zero() || c.is_zero()) return a * b + c;
  return {dsl::emit::apply(Op::Fma, a.node, b.node, c.node)};
}
inline Real fused(Real a, double b, Real c) {
  return a.is_zero() ? c : fused(a, constant(ir::Builder::current().type_of(a.node), b), c);
}

struct Complex {
  Real re{};
  Real im{};
};

inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator*(const Complex& a, const Complex& b) {
  return {fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re)};
}
inline Complex fused(const Complex& a, double b, const Complex& c) {
  return {fused(a.re, b, c.re), fused(a.im, b, c.im)};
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
    return fused({-a.im, a.re}, by.imag(), fused(a, by.real(), {}));
  }
  for (std::int64_t turn = 0; turn < 4 * k / n % 4; ++turn) a = {a.im, -a.re};
  return a;
}

/// What `read` gives where the condition holds, and elsewhere zero.
template <class Read>
Complex zero_unless(const Condition& condition, core::Type type, const Read& read) {
  if (condition.is_known()) return condition.holds ? read() : Complex{};
  ir::Builder& builder = ir::Builder::current();
  const Ref zero = constant(type, 0).node;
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
