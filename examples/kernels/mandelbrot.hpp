#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// The steps that each point takes to escape, up to `limit`. Pixels are `pitch` apart.
inline const auto mandelbrot = kernel(
    [](Uniform<float> left, Uniform<float> top, Uniform<float> pitch, Uniform<int> limit, Out<int, 2> steps) {
      auto [y, x] = indexof(steps);
      Value<float> c_real = left + pitch * x;
      Value<float> c_imag = top + pitch * y;
      Var real = 0.0f;
      Var imag = 0.0f;
      Var step = 0;
      while_([&] { return step < limit && real * real + imag * imag <= 4.0f; },
             [&] {
               Value<float> next_real = real * real - imag * imag + c_real;
               imag = 2.0f * real * imag + c_imag;
               real = next_real;
               step += 1;
             });
      steps = step;
    });

} // namespace kernels
