// A sparse matrix times a vector, with one instance for each row.

#include "kernels/sparse_product.hpp"
#include "support/example.hpp"
#include "support/poisson.hpp"

#include <rill/rill.hpp>

#include <cmath>
#include <numbers>

using namespace rill;
using support::expect;

namespace {

void program(int side) {
  // A product of two sines that vanish at the walls is an eigenvector of Poisson's matrix.
  const int half_waves = (side + 1) / 2;
  const double angle = std::numbers::pi * half_waves / (side + 1);
  std::vector<float> wave;
  std::vector<double> expected;
  for (int row = 1; row <= side; ++row)
    for (int col = 1; col <= side; ++col) {
      wave.push_back(static_cast<float>(std::sin(angle * row) * std::sin(angle * col)));
      expected.push_back((4 - 4 * std::cos(angle)) * wave.back());
    }

  const support::SparseMatrix a = support::poisson_matrix(side);
  Buffer<float> x(wave), y(x.shape());
  const double seconds =
      support::seconds_for([&] { kernels::sparse_product(a.starts, a.columns, a.values, x, y); });
  std::printf("%.3f ms for %lld entries\n", seconds * 1e3, static_cast<long long>(a.values.size()));
  expect("the matrix only scales its eigenvector", y, expected, {.absolute = 1e-5});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the grid's side", 128, 1, 4096}, program);
}
