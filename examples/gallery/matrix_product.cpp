// A matrix product as the textbook has it. Rill gives each work-item a tile of results.

#include "kernels/matrix_product.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

#include <numeric>

using namespace rill;
using support::expect;

namespace {

void program(int n) {
  const std::vector<float> left = support::random_numbers(n * n, -1.0f, 1.0f);
  const std::vector<float> right = support::random_numbers(n * n, -1.0f, 1.0f);
  Buffer<float, 2> a(Shape{n, n}, left), b(Shape{n, n}, right), product(Shape{n, n});

  const double seconds = support::seconds_for([&] { kernels::matrix_product(a, b, product); });
  std::printf("%.3f ms, %.1f GFLOP/s\n", seconds * 1e3, 2e-9 * n * n * n / seconds);

  // Freivalds' check: (A B) x = A (B x) for a random x, which takes only n^2 steps.
  const auto times = [n](const std::vector<float>& matrix, const std::vector<double>& x) {
    std::vector<double> y;
    for (int row = 0; row < n; ++row)
      y.push_back(std::inner_product(x.begin(), x.end(), matrix.begin() + row * n, 0.0));
    return y;
  };
  const std::vector<double> x = support::random_numbers(n, 1.0, 2.0);
  expect("(A B) x = A (B x)", times(product.to_vector(), x), times(left, times(right, x)),
         {.absolute = 1e-5 * n});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the matrices' side", 256, 1, 8192}, program);
}
