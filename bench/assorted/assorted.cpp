// Kernels of other kinds than the suite's, against the same in OpenCL C.

#include "harness/kernel_work.hpp"

namespace bench {
namespace {

using namespace rill;
using Unit = Tolerance::Unit;

const auto life = kernel([](Gather<std::uint8_t, 2, Wrap> cells, Out<std::uint8_t, 2> next) {
  auto [y, x] = indexof(next);
  Var around = -cells[y][x];
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) around += cells[y + dy][x + dx];
  next = cast<std::uint8_t>(around == 3 || (around == 2 && cells[y][x] == 1));
});

const auto rotate_image = kernel(
    [](Uniform<float> cosine, Uniform<float> sine, Gather<float, 2, Clamp> image, Out<float, 2> rotated) {
      auto [y, x] = indexof(rotated);
      Value<float> u = cosine * x - sine * y;
      Value<float> v = sine * x + cosine * y;
      Value<int> left = cast<int>(floor(u));
      Value<int> top = cast<int>(floor(v));
      rotated = lerp(lerp(image[top][left], image[top][left + 1], u - floor(u)),
                     lerp(image[top + 1][left], image[top + 1][left + 1], u - floor(u)), v - floor(v));
    });

const auto nearest_centre =
    kernel([](Gather<float, 2> points, Gather<float, 2> centres, Out<int, 1> nearest) {
      Var least = 1e30f;
      Var best = 0;
      for (auto c : range(centres.extent(0))) {
        Var distance = 0.0f;
        for (auto k : range(centres.extent(1))) {
          Value<float> gap = points[indexof(nearest)][k] - centres[c][k];
          distance += gap * gap;
        }
        if_(distance < least, [&] {
          least = distance;
          best = c;
        });
      }
      nearest = best;
    });

const auto fir = kernel([](Gather<float, 1, Zero> signal, Gather<float, 1> taps, Out<float, 1> filtered) {
  Var total = 0.0f;
  for (auto k : range(taps.extent(0))) total += taps[k] * signal[indexof(filtered) - k];
  filtered = total;
});

const auto standardise =
    kernel([](Stream<float, 2> table, Gather<float, 1> mean, Gather<float, 1> spread, Out<float, 2> score) {
      Value<int> column = indexof(score)[1];
      score = 1.0f / (1.0f + exp(-(table - mean[column]) / spread[column]));
    });

template <class Launch, class Make>
void add(Suite& suite, const std::string& name, Launch launch, Make make) {
  add_kernel(suite, name, name, launch, make).against("opencl", {0.95, 0.95});
}

} // namespace

void describe(Suite& suite) {
  add(suite, "life", life, [] {
    const int n = sized(3001, 10001);
    const auto cell = [] { return static_cast<std::uint8_t>(random_below(2)); };
    return with_arguments({.domain = {n, n}, .tolerance = {Unit::Bits8, 0}},
                          random_input<std::uint8_t>(Shape{n, n}, cell), output<std::uint8_t>(Shape{n, n}));
  });
  add(suite, "rotate_image", rotate_image, [] {
    const Shape shape{sized(1080, 4320), sized(1920, 7680)};
    return with_arguments({.domain = {sized(1080, 4320), sized(1920, 7680)}, .tolerance = {.error = 4e-3}},
                          0.98f, 0.199f, random_floats(shape), output<float>(shape));
  });
  add(suite, "nearest_centre", nearest_centre, [] {
    const int n = sized(100'000, 2'000'000);
    return with_arguments({{n}, {50, 12}, {Unit::Bits32, 0, 1e-4}}, random_floats(Shape{n, 12}),
                          random_floats(Shape{50, 12}), output<int>(Shape{n}));
  });
  add(suite, "fir", fir, [] {
    const int n = sized(480'000, 20'000'000);
    return with_arguments({{n}, {101}}, random_floats(Shape{n}), random_floats(Shape{101}),
                          output<float>(Shape{n}));
  });
  add(suite, "standardise", standardise, [] {
    const int n = sized(1'000'000, 10'000'000);
    return with_arguments({{n, 3}}, random_floats(Shape{n, 3}), random_floats(Shape{3}),
                          random_floats(Shape{3}, 1, 2), output<float>(Shape{n, 3}));
  });
}

} // namespace bench
