// Ray tracing: a ring of spheres with shadows, and four rays for each pixel.

#include "kernels/ray_tracer.hpp"
#include "support/example.hpp"
#include "support/picture.hpp"

#include <rill/rill.hpp>

#include <cmath>

using namespace rill;
using support::expect;

namespace {

using kernels::Sphere;

const auto halve = kernel([](Gather<uchar4, 2> fine, Out<uchar3, 2> pixel) {
  auto [y, x] = 2 * indexof(pixel);
  pixel = cast<uchar3>((fine[y][x] + fine[y][x + 1] + fine[y + 1][x] + fine[y + 1][x + 1]).xyz() / 4);
});

void program(int rows) {
  const Sphere ground{{0, -402, 9}, 400, {0.9f, 0.88f, 0.8f}};
  const Sphere middle{{0, 0, 9}, 2, {0.95f, 0.35f, 0.25f}};
  std::vector<Sphere> scene{ground, middle};
  for (float angle = 0.2f; angle < 6.2f; angle += 0.45f) {
    const auto hue = [&](float shift) { return 0.6f + 0.4f * std::cos(angle + shift); };
    scene.push_back(
        {{3.9f * std::cos(angle), -1.47f, 9 + 3.9f * std::sin(angle)}, 0.55f, {hue(0), hue(2), hue(4)}});
  }

  const int cols = rows * 3 / 2;
  Buffer<uchar4, 2> fine(Shape{2 * rows, 2 * cols});
  Buffer<uchar3, 2> picture(Shape{rows, cols});
  kernels::ray_tracer(Buffer(scene), fine);
  halve(fine, picture);
  support::save_picture("ray_tracing", picture);

  expect("the corner is sky", picture.at(0, 0), uchar3{153, 204, 255}, {.absolute = 1});
  // There the surface faces the eye, so its cosine to the light is 0.6.
  expect("the middle sphere has Lambert's shade", fine.at(rows, cols).x,
         255 * middle.colour.x * (0.2f + 0.8f * 0.6f), {.absolute = 1});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the picture's height", 320, 16, 4096}, program);
}
