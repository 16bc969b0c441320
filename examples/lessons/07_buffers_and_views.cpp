// Lesson 7: buffers, views and devices.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  for (const Device& device : devices())
    std::printf("%s (%s)\n", device.name().c_str(), device.driver().c_str());

  const std::vector<float> pixels = support::random_numbers(480 * 640, 0.0f, 1.0f);
  Buffer<float, 2> blank(Shape{480, 640}); // zeros
  Buffer image(Shape{480, 640}, pixels);   // Buffer<float, 2>
  Buffer weights{0.25f, 0.5f, 0.25f};      // Buffer<float, 1>

  View<float, 2> top = image.view({0, 10}, {0, 640});
  View<float, 1> column = image.slice(1, 7);
  top.fill(1.0f);
  copy(column, blank.transposed().slice(0, 0));
  expect("views are aliases", {blank.at(9, 0), blank.at(10, 0)}, {1.0f, pixels[10 * 640 + 7]});

  auto twice = kernel([](Stream<float, 1> in, Out<float, 1> out) { out = 2 * in; });
  Buffer<float4, 1> points(3);
  twice(weights, points.field(&float4::y));
  expect("a view binds as a buffer does", points.at(1), float4{0, 1, 0, 0});
}
