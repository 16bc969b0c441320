// Conjugate gradients for Poisson's equation. The step lengths are Scalars, which stay on the device, so the
// loop never needs to wait for them.

#include "kernels/sparse_product.hpp"
#include "support/example.hpp"
#include "support/poisson.hpp"

#include <rill/rill.hpp>

#include <cmath>

using namespace rill;
using support::expect;

namespace {

void program(int side) {
  const support::SparseMatrix a = support::poisson_matrix(side);
  const auto times_a = [&](const Buffer<float>& x) {
    Buffer<float> y(x.shape());
    kernels::sparse_product(a.starts, a.columns, a.values, x, y);
    return y;
  };
  const Buffer truth(support::random_numbers(side * side, -1.0f, 1.0f));

  Buffer<float> x(truth.shape());
  Buffer<float> r = times_a(truth);
  Buffer<float> p = r.clone();
  Scalar<float> rr = sum(r * r);
  const int steps = 4 * side;
  for (int step = 0; step < steps; ++step) {
    Buffer<float> ap = times_a(p);
    Scalar<float> alpha = rr / sum(p * ap);
    x += alpha * p;
    r -= alpha * ap;
    Scalar<float> next_rr = sum(r * r);
    p = r + next_rr / rr * p;
    rr = next_rr;
    support::show_progress(step, steps);
  }

  std::printf("The residual is %.2g after %d steps.\n", std::sqrt(rr.get()), steps);
  expect("it finds the vector that made the right side", x, truth, {.absolute = 1e-3});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the grid's side", 48, 32, 2048}, program);
}
