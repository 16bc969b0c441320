// What users of Brook+ tried and could not do.

#include "kernels/fft.hpp"
#include "support.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

using namespace rill;
using namespace language;
using kernels::Complex;

namespace {

double worst_difference(const std::vector<Complex>& a, const std::vector<Complex>& b) {
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double difference = std::abs(a[i] - b.at(i));
    if (!(difference <= worst)) worst = std::isnan(difference) ? INFINITY : difference;
  }
  return worst;
}

} // namespace

TEST_CASE("elements swap by index in place") {
  on_both_plans([] {
    Buffer<int, 1> data(counting<int>(101));
    kernel([](Gather<int, 1> in, Out<int, 1> out) { out = in[100 - indexof(out)]; })(data, data);
    CHECK(data.to_vector() == tabulate<int>(101, [](int i) { return 100 - i; }));
  });
}

TEST_CASE("an FFT and its inverse, as passes over one buffer and inside a Row") {
  constexpr int length = 32;
  constexpr int batch = 19;
  const std::vector<Complex> signals = tabulate<Complex>(
      batch * length, [](int i) { return std::complex<double>(std::sin(i * i), std::cos(3 * i)); });
  const std::vector<Complex> spectra = tabulate<Complex>(batch * length, [&](int i) {
    std::complex<double> sum;
    for (int j = 0; j < length; ++j)
      sum += std::complex<double>(signals.at(i / length * length + j)) *
             std::polar(1.0, -2 * std::numbers::pi * i * j / length);
    return sum;
  });
  on_both_plans([&] {
    Buffer<Complex, 1> first(std::vector<Complex>(signals.begin(), signals.begin() + length));
    Buffer<Complex, 2> rows(Shape{batch, length}, signals);
    for (const float direction : {-1.0F, 1.0F}) {
      kernels::fft_by_passes(first, direction);
      kernels::fft_in_rows(rows, direction);
      CHECK(worst_difference(first.to_vector(), direction < 0 ? spectra : signals) < 1e-4);
      CHECK(worst_difference(rows.to_vector(), direction < 0 ? spectra : signals) < 1e-4);
    }
  });
}

TEST_CASE("single floats scatter into a larger buffer, where a condition holds", "[oclgrind]") {
  on_both_plans([] {
    Buffer<float, 1> wide(std::vector<float>(8 * 37, -1));
    kernel([](Uniform<int> offset, Stream<float, 1> c, Scatter<float, 1> s) {
      s[indexof(c) + offset] = c;
      if_(fmod(c, 3) == 0, [&] { s[indexof(c)] = c; });
    })(101, Buffer<float, 1>(counting<float>(37)), wide);
    CHECK(wide.to_vector() == tabulate<float>(8 * 37, [](int i) {
            return i >= 101 && i < 138 ? i - 101 : i < 37 && i % 3 == 0 ? i : -1;
          }));
  });
  const Buffer<float4, 1> points(tabulate<float4>(37, [](int i) { return float4{0, 1, 2, 3} + i; }));
  CHECK(points.field(&float4::x).to_vector() == counting<float>(37));
}

TEST_CASE("one kernel has two scatters of rank 2 and of double") {
  on_both_plans([] {
    Buffer<double, 2> transposed(Shape{19, 3});
    Buffer<double, 2> tenths(Shape{3, 19});
    kernel([](Stream<double, 2> in, Scatter<double, 2> a, Scatter<double, 2> b) {
      a[indexof(in).yx()] = in;
      b[indexof(in)] = in * 0.1;
    })(Buffer<double, 2>(Shape{3, 19}, counting<double>(57)), transposed, tenths);
    CHECK(transposed.to_vector() == tabulate<double>(57, [](int i) { return i % 3 * 19 + i / 3; }));
    CHECK(tenths.to_vector() == tabulate<double>(57, [](int i) { return i * 0.1; }));
  });
}

TEST_CASE("forty bins count up and down") {
  on_both_plans([] {
    Buffer<int, 1> counts(40);
    kernel([](Stream<int, 1> bin, Stream<int, 1> move, Atomic<int, 1> bins) {
      if_(move > 0, [&] { ++bins[bin]; }).else_([&] { --bins[bin]; });
    })(Buffer<int, 1>(std::vector<int>{10, 20, 30, 20, 30}),
       Buffer<int, 1>(std::vector<int>{1, 1, -1, 1, -1}), counts);
    CHECK(counts.to_vector() == tabulate<int>(40, [](int i) {
            return i == 10 ? 1 : i == 20 ? 2 : i == 30 ? -2 : 0;
          }));
  });
}

TEST_CASE("floats become tightly packed float3") {
  on_both_plans([] {
    Buffer<float3, 1> points(std::vector<float3>(10, {7, 7, 7}));
    kernel([](Stream<float, 1> d, Out<float3, 1> out) {
      out.x() = d;
      out.yz() = 0;
    })(Buffer<float, 1>(counting<float>(10)), points);
    CHECK(points.to_vector() == tabulate<float3>(10, [](int i) { return float3{1, 0, 0} * i; }));
  });
}

TEST_CASE("a position is one integer for each dimension, outermost first") {
  on_all_plans([] {
    Buffer<int4, 4> positions(Shape{2, 3, 1, 19});
    Buffer<std::int64_t, 4> numbers(positions.shape());
    kernel([](Out<int4, 4> position, Instance<4, std::int64_t> at, Out<std::int64_t, 4> number) {
      position = indexof(position);
      const auto [a, b, c, d] = at;
      number = ((a * at.extent(1) + b) * number.extent(2) + c) * at.extent(3) + d;
    })(positions, numbers);
    CHECK(positions.to_vector() == tabulate<int4>(114, [](int i) {
            return int4{i / 57, i / 19 % 3, 0, i % 19};
          }));
    CHECK(numbers.to_vector() == counting<std::int64_t>(114));
  });
}
