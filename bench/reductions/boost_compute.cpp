#include "problems.hpp"

#include "peers/opencl.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/min_element.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/functional.hpp>
#include <boost/preprocessor/stringize.hpp>

#include <memory>
#include <string>

namespace bench {
namespace {

namespace compute = boost::compute;
using Floats = compute::vector<float>;

// Steps are plain kernels, since Boost.Compute's lambdas compile again for each value that they hold. The
// normal values come from a hash that is cheaper than Rill's Philox.
constexpr const char* steps = "#define SCRAMBLED(i) " BOOST_PP_STRINGIZE(BENCH_SCRAMBLED(i)) R"(
#define I ((uint)get_global_id(0))
float sample(uint i) { return SCRAMBLED(i) * 0x1p-24f; }
kernel void samples(global float* x, int first) { x[I] = sample(I + first); }
kernel void periodic(global float* x, int side, int period) { x[I] = sample(I / side % period * period + I % period); }
kernel void lengths(global float* d, global float* x, global float* y, global float* z) {
  d[I] = sqrt(x[I] * x[I] + y[I] * y[I] + z[I] * z[I]);
}
kernel void squares(global float* s, global float* x) { s[I] = x[I] * x[I]; }
kernel void normals(global float* z) { z[I] = sqrt(-2 * log(1 - sample(2 * I))) * cospi(2 * sample(SCRAMBLED(2 * I + 1))); }
kernel void prices(global float* x, float drift, float volatility) { x[I] = exp(drift + volatility * x[I]); }
kernel void payoffs(global float* x, float strike) { x[I] = fmax(x[I] - strike, 0); }
kernel void axpy(global float* z, float a, global float* x, global float* y) { z[I] = a * x[I] + y[I]; }
kernel void apply(global float* q, global float* p, int side, float diagonal) {
  const uint row = I / side * side, col = I - row, n = side * side;
  q[I] = diagonal * p[I] - p[row == 0 ? I + n - side : I - side] - p[I + side >= n ? col : I + side] -
         p[col == 0 ? I + side - 1 : I - 1] - p[col + 1 == side ? row : I + 1];
})";

template <class... Arguments>
void step(const std::string& name, const Floats& result, const Arguments&... arguments) {
  static const compute::program program =
      compute::program::build_with_source(steps, opencl_queue().get_context());
  compute::kernel kernel(program, name);
  kernel.set_args(result, arguments...);
  opencl_queue().enqueue_1d_range_kernel(kernel, 0, result.size(), 0);
}

std::shared_ptr<Floats> floats(int n) {
  return std::make_shared<Floats>(static_cast<std::size_t>(n), opencl_queue().get_context());
}

std::shared_ptr<Floats> samples(int n, int first = 0) {
  std::shared_ptr<Floats> x = floats(n);
  step("samples", *x, first);
  return x;
}

template <class Op = compute::plus<float>>
float reduced(const Floats& x, Op op = {}) {
  float total = 0;
  compute::reduce(x.begin(), x.end(), &total, op, opencl_queue());
  return total;
}

float dot(const Floats& x, const Floats& y) {
  static Floats& total = *new Floats(1, opencl_queue().get_context());
  compute::transform_reduce(x.begin(), x.end(), y.begin(), total.begin(), compute::multiplies<float>(),
                            compute::plus<float>(), opencl_queue());
  return total.begin().read(opencl_queue());
}

Run sum_of(int n) {
  return [x = samples(n)] { return Results{reduced(*x)}; };
}

Run argmin_of(int n) {
  return [x = samples(n)] {
    return Results{
        static_cast<double>(compute::min_element(x->begin(), x->end(), opencl_queue()) - x->begin())};
  };
}

Run distances(int n) {
  return [x = samples(n), y = samples(n, n), z = samples(n, 2 * n), d = floats(n), s = floats(n)] {
    step("lengths", *d, *x, *y, *z);
    step("squares", *s, *d);
    return Results{reduced(*d), reduced(*s), reduced(*d, compute::max<float>())};
  };
}

Run monte_carlo(int n) {
  return [n, x = floats(n)] {
    step("normals", *x);
    step("prices", *x, drift, volatility);
    step("payoffs", *x, strike);
    return Results{reduced(*x) / static_cast<double>(n)};
  };
}

Run conjugate_gradients(int side) {
  const int n = side * side;
  const std::shared_ptr<Floats> b = floats(n);
  step("periodic", *b, side, period);
  return [=, x = floats(n), r = floats(n), p = floats(n), q = floats(n)] {
    compute::fill(x->begin(), x->end(), 0.0F, opencl_queue());
    compute::copy(b->begin(), b->end(), r->begin(), opencl_queue());
    compute::copy(b->begin(), b->end(), p->begin(), opencl_queue());
    float rr = dot(*r, *r);
    for (int i = 0; i < iterations; ++i) {
      step("apply", *q, *p, side, diagonal);
      const float alpha = rr / dot(*p, *q);
      step("axpy", *x, alpha, *p, *x);
      step("axpy", *r, -alpha, *q, *r);
      const float next = dot(*r, *r);
      step("axpy", *p, next / rr, *p, *r);
      rr = next;
    }
    opencl_queue().finish();
    return Results{rr / static_cast<double>(n)};
  };
}

} // namespace

Library with_boost_compute() { return {sum_of, argmin_of, distances, monte_carlo, conjugate_gradients}; }

} // namespace bench
