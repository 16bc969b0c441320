#pragma once

#include <rill/dsl/cast.hpp>
#include <rill/dsl/relational.hpp>

#include <complex>

namespace rill::dsl {

/// A complex operand in precision S. A real one has no imaginary part, rather than a zero, so that it costs
/// nothing and keeps the signs of zeros.
template <class S, class X>
struct Cartesian {
  static_assert(!is_vector<TypeOf<X>>,
                "rill: a vector does not mix with a complex number; use v.x() and v.y()");
  static constexpr bool is_real = !is_complex<TypeOf<X>>;

  explicit Cartesian(const X& x) : Cartesian(emit::convert<WithItem<TypeOf<X>, S>>(x).rill_leaves, Unset{}) {}
  template <class Leaves>
  Cartesian(const Leaves& leaves, Unset /*tag*/)
      : re(emit::wrap<S>(leaves[0])), im(is_real ? Value<S>() : emit::wrap<S>(leaves.back())) {}

  Value<S> re;
  Value<S> im;
};

/// A function of complex numbers, `Self::compute`, whose operands may also be real.
template <class Self>
struct ComplexFunction : Function {
  template <class... X>
  static auto lower(const X&... x) {
    using S = Real::Type<X...>;
    return Self::template compute<S>(Cartesian<S, X>(x)...);
  }

  template <class S>
  static Value<std::complex<S>> join(const Value<S>& re, const Value<S>& im) {
    return Make<std::complex<S>>::lower(re, im);
  }
};

template <ir::Op Op>
struct ComplexOperation : ComplexFunction<ComplexOperation<Op>> {
  using Base = ComplexFunction<ComplexOperation>;

  template <class S, class A>
  static auto compute(const A& a) {
    if constexpr (Op == ir::Op::Neg)
      return Base::template join<S>(-a.re, -a.im);
    else
      return Call<ir::Builtin::hypot>::each(a.re, a.im);
  }

  template <class S, class A, class B>
  static auto compute(const A& a, const B& b) {
    if constexpr (Op == ir::Op::Equal) {
      return Value<bool>((a.re == b.re) & (a.im == b.im));
    } else if constexpr (Op == ir::Op::NotEqual) {
      return Value<bool>((a.re != b.re) | (a.im != b.im));
    } else if constexpr (Op == ir::Op::Add) {
      return Base::template join<S>(a.re + b.re, A::is_real   ? b.im
                                                 : B::is_real ? a.im
                                                              : Value<S>(a.im + b.im));
    } else if constexpr (Op == ir::Op::Sub) {
      return Base::template join<S>(a.re - b.re, A::is_real ? Value<S>(-b.im) : Value<S>(a.im - b.im));
    } else if constexpr (Op == ir::Op::Div) {
      return divide<S>(a, b);
    } else if constexpr (A::is_real) {
      return Base::template join<S>(a.re * b.re, a.re * b.im);
    } else if constexpr (B::is_real) {
      return Base::template join<S>(a.re * b.re, a.im * b.re);
    } else {
      return Base::template join<S>(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
    }
  }

  /// a * b + c
  template <class S, class A, class B, class C>
  static Value<std::complex<S>> compute(const A& a, const B& b, const C& c) {
    if constexpr (A::is_real && B::is_real)
      return Base::template join<S>(a.re * b.re + c.re, c.im);
    else if constexpr (A::is_real)
      return Base::template join<S>(a.re * b.re + c.re, a.re * b.im + c.im);
    else if constexpr (B::is_real)
      return compute<S>(b, a, c);
    else
      return Base::template join<S>(a.re * b.re + (c.re - a.im * b.im), a.re * b.im + (a.im * b.re + c.im));
  }

  /// Smith's method, which never squares the divisor and so does not overflow with it.
  template <class S, class A, class B>
  static Value<std::complex<S>> divide(const A& a, const B& b) {
    if constexpr (B::is_real) {
      return Base::template join<S>(a.re / b.re, a.im / b.re);
    } else {
      const Value<bool> is_flat = Magnitude::each(b.re) >= Magnitude::each(b.im);
      const Value<S> large = select(is_flat, b.re, b.im);
      const Value<S> small = select(is_flat, b.im, b.re);
      const Value<S> first = select(is_flat, a.re, a.im);
      const Value<S> second = select(is_flat, a.im, a.re);
      const Value<S> ratio = select(small == 0, small, small / large);
      const Value<S> scale = small * ratio + large;
      const Value<S> im = (second - first * ratio) / scale;
      return Base::template join<S>((second * ratio + first) / scale, select(is_flat, im, -im));
    }
  }
};

template <bool IsReal>
struct ComplexPart : ComplexFunction<ComplexPart<IsReal>> {
  template <class S, class Z>
  static Value<S> compute(const Z& z) {
    return IsReal ? z.re : z.im;
  }
};

struct Conjugate : ComplexFunction<Conjugate> {
  template <class S, class Z>
  static Value<std::complex<S>> compute(const Z& z) {
    return join<S>(z.re, -z.im);
  }
};

struct Norm : ComplexFunction<Norm> {
  template <class S, class Z>
  static Value<S> compute(const Z& z) {
    return z.re * z.re + z.im * z.im;
  }
};

struct Phase : ComplexFunction<Phase> {
  template <class S, class Z>
  static Value<S> compute(const Z& z) {
    return Call<ir::Builtin::atan2>::each(z.im, z.re);
  }
};

struct Polar : Function {
  template <class Radius, class Angle>
  static auto lower(const Radius& radius, const Angle& angle) {
    using S = Real::Type<Radius, Angle>;
    const Value<S> r = emit::accept<S>(radius);
    const Value<S> theta = emit::accept<S>(angle);
    return Conjugate::join<S>(r * Call<ir::Builtin::cos>::each(theta),
                              r * Call<ir::Builtin::sin>::each(theta));
  }
};

struct ComplexExp : ComplexFunction<ComplexExp> {
  template <class S, class Z>
  static Value<std::complex<S>> compute(const Z& z) {
    const Value<std::complex<S>> result = Polar::lower(Call<ir::Builtin::exp>::each(z.re), z.im);
    return join<S>(result.real(), select(z.im == 0, z.im, result.imag()));
  }
};

struct ComplexLog : ComplexFunction<ComplexLog> {
  template <class S, class Z>
  static Value<std::complex<S>> compute(const Z& z) {
    return join<S>(Call<ir::Builtin::log>::each(Call<ir::Builtin::hypot>::each(z.re, z.im)),
                   Phase::compute<S>(z));
  }
};

struct ComplexSqrt : ComplexFunction<ComplexSqrt> {
  template <class S, class Z>
  static Value<std::complex<S>> compute(const Z& z) {
    const Value<S> mean = Call<ir::Builtin::hypot>::each(z.re, z.im) * 0.5F + Magnitude::each(z.re) * 0.5F;
    const Value<S> large = Call<ir::Builtin::sqrt>::each(mean);
    const Value<S> small = select(large == 0, large, Magnitude::each(z.im) / (2 * large));
    const Value<S> im = select(z.re < 0, large, small);
    return join<S>(select(z.re < 0, small, large), Call<ir::Builtin::copysign>::each(im, z.im));
  }
};

} // namespace rill::dsl

namespace rill {

RILL_DSL_UNARY(real, dsl::ComplexPart<true>)
RILL_DSL_UNARY(imag, dsl::ComplexPart<false>)
RILL_DSL_UNARY(conj, dsl::Conjugate)
/// The square of `abs(z)`.
RILL_DSL_UNARY(norm, dsl::Norm)
RILL_DSL_UNARY(arg, dsl::Phase)
RILL_DSL_BINARY(polar, dsl::Polar)
/// Wins over std::polar for const operands.
template <class X>
  requires dsl::numeric_operand<X>
[[nodiscard]] auto polar(const X& radius, const X& angle) {
  return dsl::Express<dsl::Polar, const X&, const X&>(radius, angle);
}

} // namespace rill
