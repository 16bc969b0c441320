// Non-local means: each pixel becomes an average of those nearby whose surroundings look like its own.

#include "support/example.hpp"
#include "support/test_card.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

namespace {

constexpr int search = 5;
constexpr int patch = 1;

const auto denoise =
    kernel([](Uniform<float> strength, Gather<float, 2, Mirror> image, Out<float, 2> result) {
      auto [y, x] = indexof(result);
      Var total = 0.0f;
      Var weights = 0.0f;
      for (auto other_y : range(y - search, y + search + 1))
        for (auto other_x : range(x - search, x + search + 1)) {
          Var unlikeness = 0.0f;
          for (auto dy : range(-patch, patch + 1))
            for (auto dx : range(-patch, patch + 1))
              unlikeness += pow(image[y + dy][x + dx] - image[other_y + dy][other_x + dx], 2);
          Value<float> weight = exp(-unlikeness / (strength * strength));
          total += weight * image[other_y][other_x];
          weights += weight;
        }
      result = total / weights;
    });

void program(int size) {
  const std::vector<float> noisy = support::test_card(size, 0.15f);
  Buffer image(Shape{size, size}, noisy);
  denoise(0.35f, image, image);
  support::save_side_by_side("denoising", size, {noisy, image.to_vector()});

  const std::vector<float> clean = support::test_card(size, 0);
  const double gain = support::decibels(image.to_vector(), clean) - support::decibels(noisy, clean);
  std::printf("The noise falls by %.1f dB.\n", gain);
  expect("nine tenths of the noise's power are gone", gain > 10);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the picture's side", 256, 128, 4096}, program);
}
