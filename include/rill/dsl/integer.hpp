#pragma once

// OpenCL's integer functions. Their results depend on the operands' width, so narrow ones are not promoted.

#include <rill/core/error.hpp>
#include <rill/dsl/cast.hpp>
#include <rill/dsl/common.hpp>
#include <rill/dsl/relational.hpp>

#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

namespace rill::dsl {

using Exact = IntegersOnly<Unpromoted>;

/// A function in the kernel operands' own width: `add_sat(byte, 10)` saturates at 255.
template <class Self>
struct InOwnWidth : Function {
  template <class... X>
  static auto lower(const X&... x) {
    using Own = decltype(own_type<X...>());
    using S = std::conditional_t<(sizeof(Own) < sizeof(int)), Own, Exact::Type<X...>>;
    (require_fit<S>(x), ...);
    return emit::each<Self>(emit::convert<typename Lanes<S, X...>::Type>(x)...);
  }

  /// The common type of the kernel operands.
  template <class First, class... Rest>
  static auto own_type() {
    if constexpr (operand<First>)
      return Exact::Type<First, std::conditional_t<operand<Rest>, Rest, First>...>{};
    else
      return own_type<Rest...>();
  }

  template <class S, class X>
  static void require_fit(const X& x) {
    if constexpr (!operand<X> && is_scalar<TypeOf<X>>) {
      const auto number = +static_cast<TypeOf<X>>(x);
      if (!std::cmp_equal(+static_cast<S>(number), number))
        throw TraceError("the number " + std::to_string(number) + " does not fit the " +
                         std::string(core::name_of(types::scalar_type<S>)) +
                         " that an integer built-in computes in; cast its other operand to a wider type");
    }
  }
};

template <ir::Builtin Name>
struct IntegerCall : InOwnWidth<IntegerCall<Name>> {
  template <class S, class... Rest>
  static Value<S> each(const Value<S>& first, const Rest&... rest) {
    return Call<Name>::each(first, rest...);
  }
};

struct AbsoluteDifference : InOwnWidth<AbsoluteDifference> {
  template <class S>
  static Value<BitsOf<S>> each(const Value<S>& x, const Value<S>& y) {
    return cast<BitsOf<S>>(max(x, y) - min(x, y));
  }
};

/// The mean, rounded down or up, with no overflow.
template <bool RoundsUp>
struct Mean : InOwnWidth<Mean<RoundsUp>> {
  template <class S>
  static Value<S> each(const Value<S>& x, const Value<S>& y) {
    if constexpr (RoundsUp)
      return cast<S>((x | y) - ((x ^ y) >> 1));
    else
      return cast<S>((x & y) + ((x ^ y) >> 1));
  }
};

struct MultiplyHighAdd : InOwnWidth<MultiplyHighAdd> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& c) {
    return cast<S>(Call<ir::Builtin::mul_hi>::each(a, b) + c);
  }
};

/// Composed, because Intel's CPU driver gets its own mad_sat wrong near the ends of the range.
struct MultiplyAddSaturated : InOwnWidth<MultiplyAddSaturated> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& c) {
    if constexpr (sizeof(S) < 8) {
      using Signed = std::conditional_t<sizeof(S) == 4, std::int64_t, int>;
      using Wide = std::conditional_t<std::is_signed_v<S>, Signed, BitsOf<Signed>>;
      return saturate<S>(cast<Wide>(a) * b + c);
    } else {
      // The sum of 128 bits fits if its high word only repeats the sign of its low one.
      const auto sign_word = [](const Value<S>& x) -> Value<S> { return select(x < 0, -1, 0); };
      const Value<S> low = a * b + c;
      const Value<S> high =
          Call<ir::Builtin::mul_hi>::each(a, b) + sign_word(c) + (cast<ulong>(low) < cast<ulong>(c));
      using Limits = std::numeric_limits<S>;
      return select(high == sign_word(low), low, select(high < 0, Limits::min(), Limits::max()));
    }
  }
};

struct TrailingZeros : InOwnWidth<TrailingZeros> {
  template <class S>
  static Value<S> each(const Value<S>& x) {
    return Call<ir::Builtin::popcount>::each(Value<S>(cast<S>(~x & (x - 1))));
  }
};

struct Rotate : Counted<Rotate, Exact> {
  template <class S, class Count>
  static Value<S> each(const Value<S>& x, const Value<Count>& count) {
    constexpr int last_bit = 8 * sizeof(S) - 1;
    const Value<BitsOf<S>> bits = cast<BitsOf<S>>(x);
    return cast<S>((bits << (count & last_bit)) | (bits >> (-count & last_bit)));
  }
};

struct Upsample : Counted<Upsample, Exact> {
  template <class S, class Low>
  static auto each(const Value<S>& high, const Value<Low>& low) {
    static_assert(sizeof(S) < 8,
                  "rill: upsample joins integers of at most 32 bits; use make<ulong2> for more");
    using Bits = std::conditional_t<sizeof(S) == 1, ushort, std::conditional_t<sizeof(S) == 2, uint, ulong>>;
    using Wide = std::conditional_t<std::is_signed_v<S>, std::make_signed_t<Bits>, Bits>;
    return Value<Wide>(cast<Wide>(cast<Wide>(high) << (8 * sizeof(S)) | cast<BitsOf<S>>(low)));
  }
};

using Multiply24 = Primitive<ir::Op::Mul, Integer>;

struct MultiplyAdd24 : Pointwise<MultiplyAdd24, Integer> {
  template <class S>
  static Value<S> each(const Value<S>& a, const Value<S>& b, const Value<S>& c) {
    return a * b + c;
  }
};

} // namespace rill::dsl

namespace rill {

RILL_DSL_BINARY(add_sat, dsl::IntegerCall<ir::Builtin::add_sat>)
RILL_DSL_BINARY(sub_sat, dsl::IntegerCall<ir::Builtin::sub_sat>)
RILL_DSL_TERNARY(mad_sat, dsl::MultiplyAddSaturated)
RILL_DSL_BINARY(mul_hi, dsl::IntegerCall<ir::Builtin::mul_hi>)
RILL_DSL_TERNARY(mad_hi, dsl::MultiplyHighAdd)
RILL_DSL_UNARY(clz, dsl::IntegerCall<ir::Builtin::clz>)
RILL_DSL_UNARY(ctz, dsl::TrailingZeros)
RILL_DSL_UNARY(popcount, dsl::IntegerCall<ir::Builtin::popcount>)
RILL_DSL_BINARY(abs_diff, dsl::AbsoluteDifference)
RILL_DSL_BINARY(hadd, dsl::Mean<false>)
RILL_DSL_BINARY(rhadd, dsl::Mean<true>)
RILL_DSL_BINARY(rotate, dsl::Rotate)
RILL_DSL_BINARY(upsample, dsl::Upsample)
/// These use all bits of their operands, where OpenCL leaves the result open beyond 24.
RILL_DSL_BINARY(mul24, dsl::Multiply24)
RILL_DSL_TERNARY(mad24, dsl::MultiplyAdd24)

} // namespace rill
