// SGEMV, y = alpha A x + beta y, with one instance for each row.

#include "kernels/sgemv.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

#include <numeric>

using namespace rill;
using support::expect;

namespace {

void program(int n) {
  const std::vector<float> entries = support::random_numbers(n * n, -1.0f, 1.0f);
  const std::vector<float> xs = support::random_numbers(n, -1.0f, 1.0f);
  Buffer matrix(Shape{n, n}, entries);
  Buffer<float> x(xs), y(n);

  const double seconds = support::seconds_for([&] {
    y.fill(1.0f);
    kernels::sgemv(2.0f, matrix, x, 0.5f, y);
  });
  std::printf("%.3f ms, %.1f GB/s\n", seconds * 1e3, 4e-9 * n * n / seconds);

  std::vector<double> expected;
  for (int row = 0; row < n; ++row)
    expected.push_back(2 * std::inner_product(xs.begin(), xs.end(), entries.begin() + row * n, 0.0) + 0.5);
  expect("the host agrees", y, expected, {.absolute = 1e-6 * n});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the matrix's side", 512, 1, 16384}, program);
}
