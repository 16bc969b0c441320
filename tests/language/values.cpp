#include "support.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <clocale>
#include <cmath>
#include <complex>
#include <limits>
#include <locale>

// Both at once, as many programs have them.
using namespace rill;
using namespace std;
using namespace language;

namespace {

static_assert(readable<Stream<float, 1>> && !writable<Stream<float, 1>> && kernel_value<Stream<float, 1>>);
static_assert(!readable<Out<float, 1>> && writable<Out<float, 1>> && !kernel_value<Out<float, 1>>);
static_assert(readable<Gather<float, 2>> && !writable<Gather<float, 2>> && !kernel_value<Gather<float, 2>>);
static_assert(!readable<Scatter<float, 1>> && writable<Scatter<float, 1>>);
static_assert(readable<InOut<float, 1>&> && writable<Var<int>> && !writable<Value<int>> &&
              !kernel_value<float>);
static_assert(sizeof(float3) == 12 && float3{1, 2, 3} * 2 + 1 == float3{3, 5, 7});

// Names that the library also uses inside.
Value<int> wrap(Value<int> i, Value<int> n) { return (i + n) % n; }
Value<float> convert(Value<float> x) { return x * 2; }
float convert(float x) { return x * 3; }

struct DecimalComma : std::numpunct<char> {
  char do_decimal_point() const override { return ','; }
};

} // namespace

TEST_CASE("conversions are those of C++, but a host double counts as float", "[oclgrind]") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const Value<uchar> byte = cast<uchar>(zero + 200);
    const Value<float> one = zero + 1;
    expect(byte + byte, 400);
    expect(-byte, -200);
    expect(byte * 0.5, 100.0F);
    expect(one * 0.1, 0.1F);
    expect(cast<double>(one) * 0.1, 0.1);
    expect(zero - 1U, UINT_MAX);
    expect(zero - 1 < 1U, false);
    expect(zero + size_t{5}, size_t{5});
    expect((zero + INT_MAX) + int64_t{1}, int64_t{1} << 31);
    expect((zero == 0) + (zero == 0), 2);
    expect(min(byte, byte), uchar{200});
    expect(Value<uchar>(select(zero == 0, 255, 0)), uchar{255});
    expect(Value<float3>(zero + 2), float3{2, 2, 2});
    expect(cast<uchar>(zero + 300), uchar{44});
    expect(saturate<uchar>(zero + 300), uchar{255});
    expect(saturate<uchar>(zero - 1), uchar{0});
    expect(saturate<int>(zero - 1U), INT_MAX);
    expect(saturate<unsigned>(cast<int64_t>(zero) - 5), 0U);
    expect(saturate<short>(one * -1e9), short{SHRT_MIN});
    expect(saturate<float>(cast<double>(one) * 1e300), numeric_limits<float>::max());
    expect(cast<int>(one * -2.9), -2);
    expect(cast<int>(one * 1e20), INT_MAX);
    expect(cast<unsigned>(one * -3), 0U);
    expect(cast<int>(one * NAN), 0);
    expect(cast<unsigned>(one * NAN), 0U);
    expect(bit_cast<unsigned>(one), 0x3f800000U);
    expect(bit_cast<uchar4>(zero + 0x04030201), uchar4{1, 2, 3, 4});
    expect(bit_cast<double>(make<uint2>(zero, 0x3ff00000)), 1.0);
    expect(wrap(zero - 1, 5), 4);
    expect(convert(one + 1) + convert(1.0F), 7.0F);
    constexpr float uncaptured = 4;
    expect([](Value<float> x) { return make<float2>(max(x, uncaptured), uncaptured); }(one), float2{4, 4});
  });
}

TEST_CASE("integers wrap, and floats follow IEEE") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const Value<int> least = zero + INT_MIN;
    expect(least - 1, INT_MAX);
    expect(least - 1 + 1 > least - 1, false);
    expect(least / (zero - 1), INT_MIN);
    expect(least % (zero - 1), 0);
    expect(abs(least), INT_MIN);
    expect((zero - 7) / 2, -3);
    expect((zero - 7) % 2, -1);
    expect((zero + 1) << (zero + 33), 2);
    expect((zero - 8) >> int64_t{65}, -4);
    expect(cast<ushort>(zero + 65535) * cast<ushort>(zero + 65535), -131071);

    const Value<float> nothing = zero;
    const Value<float> not_a_number = nothing / nothing;
    expect(-nothing, -0.0F);
    expect(-nothing + 0, 0.0F);
    expect(1 / -nothing, -INFINITY);
    expect(isnan(not_a_number * 0), true);
    expect(not_a_number >= 0 || not_a_number <= 0, false);
    expect(min(not_a_number, 1), 1.0F);
    expect(max(2, not_a_number), 2.0F);
    expect(max(nothing, INFINITY), INFINITY);
    expect(min(nothing, nothing), 0.0F);
    expect(clamp(not_a_number, nothing, nothing), 0.0F);
  });
}

TEST_CASE("a product fuses with a sum in its own expression, and only there") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const Value<float> x = zero + (1 + 0x1p-12F);
    const Value<float> rounded = zero + (1 + 0x1p-11F);
    expect(x * x - rounded, 0x1p-24F);
    expect(rounded - x * x, -0x1p-24F);
    Var sum = -rounded;
    sum += x * x;
    expect(sum, 0x1p-24F);
    const auto named = x * x;
    expect(named - rounded, 0.0F);
    expect(x * x - cast<double>(rounded), 0.0);
  });
}

TEST_CASE("literals reach the device bit for bit, in any locale") {
  const locale before = locale::global(locale(locale::classic(), new DecimalComma));
  check_values([](const auto& expect, const Value<int>& zero) {
    const auto same = [&](auto literal) {
      using T = decltype(literal);
      expect(select(zero == 0, Value<T>(literal), Value<T>(T{1})), literal);
    };
    for (const float x : {INFINITY, -INFINITY, NAN, -0.0F, 0x1p-149F, 1234.5678F}) same(x);
    for (const double x : {0.1, -0.0, 0x1p-1074, 1.7976931348623157e308}) same(x);
    same(INT_MIN);
    same(UINT_MAX);
    same(INT64_MIN);
    same(UINT64_MAX - 1);
    same(int8_t{-128});
    same(uint16_t{65535});
  });
  locale::global(before);
}

TEST_CASE("vectors work by component, and swizzles read and write", "[oclgrind][sanitize]") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const Value<float4> v = float4{1, 2, 3, 4} + zero;
    expect(v.wzyx(), float4{4, 3, 2, 1});
    expect((v * 2).xxw(), float3{2, 2, 8});
    expect(v[zero + 2] + v[3], 7.0F);
    expect(v > 2, bool4{false, false, true, true});
    expect(select(v > 1 && v < 4, v, 0), float4{0, 2, 3, 0});
    expect(any(v > 3) && !all(v > 1), true);
    expect(make<float4>(v.zw(), 7, zero), float4{3, 4, 7, 0});
    expect(cast<int>(v.xy()) << 1, int2{2, 4});

    Var<float3> w;
    w.zx() = v.xy();
    w.xz() = w.zx();
    w.y() += 5;
    w.yz().y() *= 4;
    w[zero] -= 3;
    expect(w, float3{-2, 5, 8});
    const auto [x, y, z] = w;
    w = 0;
    expect(x + y * z, 38.0F);

    const Value<uchar4> pixel = cast<uchar4>(v * 60);
    expect(Value<uchar4>(pixel + pixel), uchar4{120, 240, 104, 224});
    expect(Value<uchar4>((pixel + pixel) / 2), uchar4{60, 120, 180, 240});
    expect(saturate<uchar4>(pixel + pixel), uchar4{120, 240, 255, 255});
  });
}

TEST_CASE("a name keeps the value of its line, and a copy of a Var is a new variable", "[sanitize]") {
  check_values([](const auto& expect, const Value<int>& zero) {
    Var a = zero + 1;
    Var b = 2;
    const auto before = a * 10;
    auto copy = a;
    std::swap(a, b);
    copy += 100;
    expect(make<int4>(a, b, before, copy), int4{2, 1, 10, 101});
    const auto old = a++;
    expect(make<int2>(old, --a), int2{2, 2});

    Var<uchar> small = 250;
    small += 10;
    small <<= a;
    expect(small, uchar{16});

    // First used inside a block, and again after it.
    const auto shared = zero + 9;
    if_(zero > 0, [&] { a = shared; });
    expect(shared + a, 11);

    std::vector<Var<int>> many(3);
    many.emplace_back(zero + 4);
    std::reverse(many.begin(), many.end());
    expect(many[0] - many[3], 4);
  });
}

TEST_CASE("a chain of named expressions keeps one type") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const auto first = (zero + 1) * 1 + 1;
    const auto second = first * first + first;
    // Each line uses the last three times, so trees would grow to 3^40 nodes.
    const auto lengthen = [](const auto& self, const auto& last, int lines) -> Value<int> {
      const auto next = last * last + last;
      static_assert(std::is_same_v<decltype(next), decltype(second)>);
      return lines == 1 ? Value<int>(next) : self(self, next, lines - 1);
    };
    unsigned wanted = 6;
    for (int line = 0; line < 40; ++line) wanted = wanted * wanted + wanted;
    expect(lengthen(lengthen, second, 40), static_cast<int>(wanted));
  });
}

TEST_CASE("complex numbers mix with each other and with reals") {
  using Complex = complex<float>;
  check_values([](const auto& expect, const Value<int>& zero) {
    const Value<Complex> z = make<Complex>(zero + 3, 4);
    const Value<Complex> w = Complex(1, -2) + zero;
    const auto is_near = [](const Value<Complex>& got, Complex wanted) { return abs(got - wanted) < 1e-5; };
    expect(z * w, Complex(11, -2));
    expect(z * w + z, Complex(14, 2));
    expect(1 - z * w, Complex(-10, 2));
    expect(z - 2 * w, Complex(1, 8));
    expect(2 - z, Complex(-1, -4));
    expect(conj(z) / 2, Complex(1.5F, -2));
    expect(z * complex<double>(0, 1), Complex(-4, 3));
    expect(z * cast<double>(zero + 2), complex<double>(6, 8));
    expect(norm(z) + real(w) + z.imag(), 30.0F);
    expect(z == w || z != z, false);
    expect(is_near(z / w, Complex(3, 4) / Complex(1, -2)), true);
    expect(is_near(5 / conj(w * w), Complex(-0.6F, -0.8F)), true);
    expect(is_near((z * 1e30) / (w * 1e30), Complex(-1, 2)), true);
    expect(is_near(polar(abs(z), arg(z)), Complex(3, 4)), true);
    expect(is_near(exp(w), exp(Complex(1, -2))), true);
    expect(is_near(log(z), log(Complex(3, 4))), true);
    expect(is_near(sqrt(-z), sqrt(Complex(-3, -4))), true);

    Var<Complex> sum = 1;
    sum *= z;
    sum.imag() += 1;
    expect(sum, Complex(3, 5));
  });
}

TEST_CASE("half is stored in 16 bits, rounds to nearest even, and computes as float") {
  std::vector<half> all;
  for (unsigned bits = 0; bits < 0x10000; ++bits)
    if ((bits & 0x7fffU) <= 0x7c00U) all.push_back(half::from_bits(static_cast<uint16_t>(bits)));
  on_both_plans([&] {
    Buffer<half, 1> halves(all);
    Buffer<float, 1> floats(halves.shape());
    kernel([](InOut<half, 1> h, Out<float, 1> f) {
      f = h;
      h *= 0.75;
    })(halves, floats);
    CHECK(floats.to_vector() == std::vector<float>(all.begin(), all.end()));
    CHECK(std::ranges::equal(halves.to_vector(), all,
                             [](half got, half x) { return got.bits == half(x * 0.75F).bits; }));
  });
}
