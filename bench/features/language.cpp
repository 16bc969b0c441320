#include "features.hpp"

#include <complex>

namespace bench {

struct Ray {
  rill::float3 origin;
  rill::float3 direction;
  std::uint8_t bounces;
};
RILL_STRUCT(Ray, origin, direction, bounces);

struct Hit {
  rill::float3 point;
  float weight;
};
RILL_STRUCT(Hit, point, weight);

namespace {

using namespace rill;
using Complex = std::complex<float>;
using Unit = Tolerance::Unit;

const auto collatz = kernel([](Stream<std::uint32_t, 1> seed, Out<int, 1> rises) {
  Var<std::uint32_t> n = seed;
  Var count = 0;
  for ([[maybe_unused]] auto step : range(32)) {
    if_(n == 1U, [] { break_(); });
    if_(n % 2U == 0U, [&] {
      n /= 2U;
      continue_();
    });
    n = 3U * n + 1U;
    count += 1;
  }
  rises = count;
});

const auto commonest_digit = kernel([](Stream<std::uint32_t, 1> number, Out<int, 1> repeats) {
  Array<int, 16> counts;
  for (auto k : range(8)) counts[number >> (4 * k) & 15U] += 1;
  Var most = 0;
  for (auto k : range(16)) most = max(most, counts[k]);
  repeats = most;
});

const auto advance_ray = kernel([](Uniform<float> t, Stream<Ray, 1> ray, Out<Hit, 1> hit) {
  hit = make<Hit>(ray.origin() + t * ray.direction(), 0.5f * ray.bounces());
});

const auto complex_product =
    kernel([](Stream<Complex, 1> a, Stream<Complex, 1> b, Out<Complex, 1> c) { c = a * b + conj(a); });

const auto half_axpy =
    kernel([](Stream<half, 1> x, Stream<half, 1> y, Out<half, 1> z) { z = cast<half>(2.0f * x + y); });

const auto smooth_row = kernel([](Row<float, 2> row) {
  Var level = 0.0f;
  for (auto j : range(row.size())) {
    level = 0.5f * (level + row[j]);
    row[j] = level + 0.25f;
  }
});

const auto centre_group = kernel(
    [](Group<256> group, Stream<float, 1> x, Out<float, 1> y) { y = x - group.reduce(x, Sum{}) / 256.0f; });

const auto flip_tiles = kernel([](Group<16, 16> group, Stream<float, 2> image, Out<float, 2> flipped) {
  Shared<float, 16, 17> tile;
  auto [y, x] = group.local();
  tile[y][x] = image;
  group.barrier();
  flipped = tile[x][y];
});

auto integer_problem(int side) {
  const int n = side * side / 4;
  return with_arguments({.domain = {n}, .tolerance = {Unit::Bits32, 0}}, input(Shape{n}, random_bits),
                        output<int>(Shape{n}));
}

} // namespace

void add_language_features(Suite& suite) {
  add_feature(suite, "control_flow", "collatz", collatz, integer_problem);
  add_feature(suite, "array", "commonest_digit", commonest_digit, integer_problem);
  add_feature(suite, "struct", "advance_ray", advance_ray, [](int side) {
    const int n = side * side / 4;
    const auto point = [] { return float3{random_real(0, 1), random_real(0, 1), random_real(0, 1)}; };
    const auto ray = [&] { return Ray{point(), point(), static_cast<std::uint8_t>(random_below(8))}; };
    return with_arguments({{n}}, 1.5f, input(Shape{n}, ray), output<Hit>(Shape{n}));
  });
  add_feature(suite, "complex", "complex_product", complex_product, [](int side) {
    const Shape shape{side * side};
    return with_arguments({{side * side}}, random_floats<Complex>(shape), random_floats<Complex>(shape),
                          output<Complex>(shape));
  });
  add_feature(suite, "half", "half_axpy", half_axpy, [](int side) {
    const Shape shape{side * side};
    const auto number = [] { return half(random_real(0, 1)); };
    return with_arguments({.domain = {side * side}, .tolerance = {Unit::Bits16, 0}}, input(shape, number),
                          input(shape, number), output<half>(shape));
  });
  add_feature(suite, "row", "smooth_row", smooth_row, [](int side) {
    const int width = 32;
    const int rows = side * side / width;
    return with_arguments({{rows}, {width}}, updated(random_floats(Shape{rows, width})));
  });
  add_feature(suite, "group", "centre_group", centre_group, [](int side) {
    const Shape shape{side * side};
    return with_arguments({.domain = {side * side}, .group = {256, 1}}, random_floats(shape),
                          output<float>(shape));
  });
  add_feature(suite, "shared", "flip_tiles", flip_tiles, [](int side) {
    auto typed = image_problem(side);
    typed.problem.group = {16, 16};
    return typed;
  });
}

} // namespace bench
