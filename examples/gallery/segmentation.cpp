// Image segmentation. Nonlinear diffusion, after Perona and Malik, removes noise but keeps edges. A region
// then grows from a seed along the same conductances, so it stops at those edges.

#include "support/example.hpp"
#include "support/test_card.hpp"

#include <rill/rill.hpp>

#include <array>

using namespace rill;
using support::expect;

namespace {

constexpr std::array<int2, 4> neighbours{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

/// Near 1 between like pixels, and near 0 across an edge.
Value<float> conductance(Value<float> difference) { return exp(-difference * difference / (0.12f * 0.12f)); }

const auto diffuse = kernel([](Gather<float, 2, Clamp> image, Out<float, 2> next) {
  auto here = indexof(next);
  Var flow = 0.0f;
  for (const int2 step : neighbours) {
    Value<float> difference = image[here + step] - image[here];
    flow += conductance(difference) * difference;
  }
  next = image[here] + 0.2f * flow;
});

const auto grow =
    kernel([](Gather<float, 2, Clamp> image, Gather<float, 2, Zero> region, Out<float, 2> next) {
      auto here = indexof(next);
      Var<float> inside = region[here];
      for (const int2 step : neighbours)
        if_(conductance(image[here + step] - image[here]) > 0.5f,
            [&] { inside = max(inside, region[here + step]); });
      next = inside;
    });

void program(int size) {
  const std::vector<float> noisy = support::test_card(size, 0.1f);
  Buffer image(Shape{size, size}, noisy);
  for (int step = 0; step < 20; ++step) diffuse(image, image);

  Buffer<float, 2> region(image.shape());
  region.view({size / 2, size / 2 + 1}, {size / 2, size / 2 + 1}).upload({1.0f});
  for (int step = 0; step < size; ++step) {
    grow(image, region, region);
    support::show_progress(step, size);
  }
  support::save_side_by_side("segmentation", size, {noisy, image.to_vector(), region.to_vector()});

  std::vector<float> flower = support::test_card(size, 0);
  for (float& grey : flower) grey = grey == support::flower_grey ? 1 : 0;
  expect("the region is the flower, and not the square", region, flower);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the picture's side", 256, 64, 4096}, program);
}
