// SAXPY, z = a x + y: the speed of memory.

#include "kernels/saxpy.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

namespace {

void program(int length) {
  const std::vector<float> xs = support::random_numbers(length, -1.0f, 1.0f);
  const std::vector<float> ys = support::random_numbers(length, -1.0f, 1.0f);
  Buffer<float> x(xs), y(ys), z(length);

  const double seconds = support::seconds_for([&] { kernels::saxpy(2.0f, x, y, z); });
  std::printf("%.3f ms, %.1f GB/s\n", seconds * 1e3, 12e-9 * length / seconds);

  std::vector<float> expected = ys;
  for (std::size_t i = 0; i < xs.size(); ++i) expected[i] += 2 * xs[i];
  expect("the host agrees", z, expected);
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the length", 1 << 18, 1, 1 << 28}, program);
}
