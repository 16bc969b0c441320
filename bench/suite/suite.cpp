// The plain form of fifteen kernels in Rill, against the same in OpenCL C, OpenMP, ISPC and CUDA.

#include "harness/kernel_work.hpp"

#include "kernels/binary_search.hpp"
#include "kernels/black_scholes.hpp"
#include "kernels/blur.hpp"
#include "kernels/grey.hpp"
#include "kernels/mandelbrot.hpp"
#include "kernels/matrix_product.hpp"
#include "kernels/nbody.hpp"
#include "kernels/particles.hpp"
#include "kernels/ray_tracer.hpp"
#include "kernels/saxpy.hpp"
#include "kernels/sgemv.hpp"
#include "kernels/sparse_product.hpp"
#include "kernels/stencil5.hpp"
#include "kernels/stencil7.hpp"
#include "kernels/transpose.hpp"

#include <algorithm>

namespace bench {
namespace {

using namespace rill;
using Unit = Tolerance::Unit;

template <class Launch, class Make>
void add(Suite& suite, const std::string& name, Launch launch, Make make) {
  add_kernel(suite, name, name, launch, make)
      .against("opencl", {.cpu = 0.95})
      .against("openmp", {.cpu = 0.75})
      .against("ispc", {.cpu = 0.6})
      .against("cuda", {.gpu = 0.95});
}

void add_streams_and_stencils(Suite& suite) {
  add(suite, "saxpy", kernels::saxpy, [] {
    const int n = sized(1 << 24, 1 << 26);
    return with_arguments({{n}}, 2.0f, random_floats(Shape{n}), random_floats(Shape{n}),
                          output<float>(Shape{n}));
  });
  add(suite, "stencil5", kernels::stencil5, [] {
    const int n = sized(4096, 8192);
    return with_arguments({{n, n}}, random_floats(Shape{n, n}), output<float>(Shape{n, n}));
  });
  add(suite, "stencil7", kernels::stencil7, [] {
    const int n = sized(256, 512);
    return with_arguments({{256, n, n}}, random_floats(Shape{256, n, n}), output<float>(Shape{256, n, n}));
  });
  add(suite, "blur", kernels::blur, [] {
    const int n = sized(1024, 4096);
    return with_arguments({.domain = {n, n}, .tolerance = {Unit::Bits8, 0}},
                          random_bytes<uchar4>(Shape{n, n}), output<uchar4>(Shape{n, n}));
  });
  add(suite, "grey", kernels::grey, [] {
    const int n = sized(4096, 8192);
    return with_arguments({.domain = {n, n}, .tolerance = {Unit::Bits8, 1}},
                          random_bytes<uchar3>(Shape{n, n}), output<std::uint8_t>(Shape{n, n}));
  });
  add(suite, "transpose", kernels::transpose, [] {
    const int n = sized(4096, 8192);
    return with_arguments({{n, n}}, random_floats(Shape{n, n}), output<float>(Shape{n, n}));
  });
  add(suite, "particles", kernels::step_particles, [] {
    const int n = sized(1 << 21, 1 << 24);
    const auto particle = [] {
      return kernels::Particle{{random_real(-1, 1), random_real(0, 1), random_real(-1, 1)},
                               {random_real(-5, 5), random_real(-5, 5), random_real(-5, 5)},
                               random_real(1, 2)};
    };
    return with_arguments({.domain = {n}, .tolerance = {.outliers = 1e-6}}, 0.01f, 0.1f,
                          updated(random_input<kernels::Particle>(Shape{n}, particle)));
  });
}

void add_arithmetic(Suite& suite) {
  add(suite, "black_scholes", kernels::black_scholes, [] {
    const int n = sized(1 << 21, 1 << 25);
    const Shape shape{n};
    return with_arguments({.domain = {n}, .tolerance = {.error = 5e-4}}, 0.02f, 0.3f,
                          random_floats(shape, 5, 30), random_floats(shape, 1, 100),
                          random_floats(shape, 0.25f, 10), output<float>(shape), output<float>(shape));
  });
  add(suite, "mandelbrot", kernels::mandelbrot, [] {
    const int n = sized(1024, 8192);
    // Near the set's edge, one rounding changes the count.
    return with_arguments({.domain = {n, n}, .tolerance = {Unit::Bits32, 0, 0.005}}, -2.0f, -1.5f,
                          3.0f / static_cast<float>(n), 256, output<int>(Shape{n, n}));
  });
  add(suite, "nbody", kernels::nbody, [] {
    const int n = sized(4096, 1 << 17);
    const auto body = [n] {
      return float4{random_real(0, 1), random_real(0, 1), random_real(0, 1),
                    random_real(1, 2) / static_cast<float>(n)};
    };
    return with_arguments({.domain = {n}, .tolerance = {.error = 1e-4}}, 0.01f, input(Shape{n}, body),
                          output<float3>(Shape{n}));
  });
  add(suite, "ray_tracer", kernels::ray_tracer, [] {
    const int n = sized(1024, 4096);
    const int count = 32;
    const auto sphere = [] {
      return kernels::Sphere{{random_real(-4, 4), random_real(-4, 4), random_real(7, 12)},
                             random_real(0.4f, 1),
                             {random_real(0, 1), random_real(0, 1), random_real(0, 1)}};
    };
    // So does one rounding change the colour on an outline.
    return with_arguments({.domain = {n, n}, .sizes = {count}, .tolerance = {Unit::Bits8, 1, 1e-3}},
                          input(Shape{count}, sphere), output<uchar4>(Shape{n, n}));
  });
}

/// Rows of 4 to 28 entries, each within 2,048 columns of the diagonal.
auto sparse_problem() {
  const int n = sized(1 << 19, 1 << 22);
  std::vector<int> starts{0};
  std::vector<int> columns;
  columns.reserve(static_cast<std::size_t>(n) * 17);
  for (int row = 0; row < n; ++row) {
    const int entries = 4 + random_below(25);
    const int gap = 4096 / entries;
    for (int k = 0; k < entries; ++k)
      columns.push_back(std::clamp(row - 2048 + k * gap + random_below(gap), 0, n - 1));
    starts.push_back(static_cast<int>(columns.size()));
  }
  return with_arguments({{n}}, input(starts), input(columns), random_floats(Shape{columns.size()}),
                        random_floats(Shape{n}), output<float>(Shape{n}));
}

void add_gathers(Suite& suite) {
  add(suite, "matrix_product", kernels::matrix_product, [] {
    const int n = sized(512, 4096);
    const Shape shape{n, n};
    return with_arguments({{n, n}, {n}}, random_floats(shape), random_floats(shape), output<float>(shape));
  });
  add(suite, "sgemv", kernels::sgemv, [] {
    const int rows = sized(4096, 16384);
    const int cols = 4096;
    return with_arguments({{rows}, {cols}}, 2.0f, random_floats(Shape{rows, cols}),
                          random_floats(Shape{cols}), 0.5f, updated(random_floats(Shape{rows})));
  });
  add(suite, "sparse_product", kernels::sparse_product, sparse_problem);
  add(suite, "binary_search", kernels::binary_search, [] {
    const int keys = sized(1 << 19, 1 << 24);
    const int count = sized(1'000'000, 4'000'000);
    return with_arguments({{keys}, {count}, {Unit::Bits32, 0}},
                          input(Shape{count}, [last = 0]() mutable { return last += random_below(9); }),
                          input(Shape{keys}, [count] { return random_below(4 * count); }),
                          output<int>(Shape{keys}));
  });
}

} // namespace

void describe(Suite& suite) {
  add_streams_and_stencils(suite);
  add_arithmetic(suite);
  add_gathers(suite);
  suite.mean_goals = {
      {"opencl", {.cpu = 4}}, {"openmp", {.cpu = 2}}, {"ispc", {.cpu = 1}}, {"cuda", {.gpu = 1.5}}};
}

} // namespace bench
