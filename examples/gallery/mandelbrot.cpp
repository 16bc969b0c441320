// The Mandelbrot set, in which neighbouring instances loop for very different times.

#include "kernels/mandelbrot.hpp"
#include "support/example.hpp"
#include "support/picture.hpp"

#include <rill/rill.hpp>

#include <algorithm>

using namespace rill;
using support::expect;

namespace {

constexpr int limit = 1000;

const auto paint = kernel([](Stream<int, 2> steps, Out<uchar3, 2> pixel) {
  Value<float> glow = log2(cast<float>(steps)) / 6;
  Value<float3> colour =
      make<float3>(glow * glow * glow, 0.85f * glow * glow, 0.15f + 0.7f * sin(2.4f * min(glow, 1.2f)));
  pixel = saturate<uchar3>(select(steps < limit, 255 * colour, 0.0f));
});

void program(int rows) {
  const float pitch = 2.4f / static_cast<float>(rows);
  Buffer<int, 2> steps(Shape{rows, rows * 3 / 2});
  Buffer<uchar3, 2> picture(steps.shape());
  kernels::mandelbrot(-2.45f, -1.2f, pitch, limit, steps);
  paint(steps, picture);
  support::save_picture("mandelbrot", picture);

  const float area = static_cast<float>(std::ranges::count(steps.to_vector(), limit)) * pitch * pitch;
  std::printf("The set's area is about %.3f.\n", area);
  expect("that is near the known 1.507", area, 1.507, {.absolute = 0.02});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the picture's height", 320, 200, 8192}, program);
}
