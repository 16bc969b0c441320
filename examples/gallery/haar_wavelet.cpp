// Image compression with Haar's wavelet. Each level works in place on a view of one corner, and the kernel
// for rows does the columns through a transposed view.

#include "support/example.hpp"
#include "support/test_card.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <numbers>

using namespace rill;
using support::expect;

namespace {

constexpr float scale = std::numbers::sqrt2_v<float> / 2;

/// Sums of pairs go to the left half of each row, and differences to the right.
const auto split = kernel([](Gather<float, 2> in, Out<float, 2> out) {
  auto [row, col] = indexof(out);
  auto middle = out.extent(1) / 2;
  auto pair = select(col < middle, col, col - middle);
  out = scale * (in[row][2 * pair] + select(col < middle, 1.0f, -1.0f) * in[row][2 * pair + 1]);
});

const auto join = kernel([](Gather<float, 2> in, Out<float, 2> out) {
  auto [row, col] = indexof(out);
  out = scale * (in[row][col / 2] + select(col % 2 == 0, 1.0f, -1.0f) * in[row][(out.extent(1) + col) / 2]);
});

void program(int bits) {
  const int size = 1 << bits;
  const std::vector<float> original = support::test_card(size, 0);
  Buffer image(Shape{size, size}, original);
  const auto level = [&](const auto& step, int side) {
    View<float, 2> corner = image.view({0, side}, {0, side});
    step(corner, corner);
    step(corner.transposed(), corner.transposed());
  };

  for (int side = size; side >= size / 4; side /= 2) level(split, side);
  copy(map([](auto c) { return select(abs(c) < 0.05f, 0.0f, c); }, image), image);
  const std::vector<float> coefficients = image.to_vector();
  for (int side = size / 4; side <= size; side *= 2) level(join, side);
  support::save_side_by_side("haar_wavelet", size, {original, coefficients, image.to_vector()});

  const double dropped = static_cast<double>(std::ranges::count(coefficients, 0.0f)) / size / size;
  const double quality = support::decibels(image.to_vector(), original);
  std::printf("%.1f%% of the coefficients are dropped, at %.1f dB.\n", 100 * dropped, quality);
  expect("a tenth of the coefficients keep the picture", dropped > 0.9 && quality > 45);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the base-2 logarithm of the picture's side", 8, 8, 12}, program);
}
