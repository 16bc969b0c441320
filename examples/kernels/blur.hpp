#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// A box blur of 7 x 7 pixels.
inline const auto blur = kernel([](Gather<uchar4, 2, Clamp> image, Out<uchar4, 2> blurred) {
  auto [y, x] = indexof(blurred);
  Var<float4> total;
  for (auto dy : range(-3, 4))
    for (auto dx : range(-3, 4)) total += cast<float4>(image[y + dy][x + dx]);
  blurred = cast<uchar4>(total * (1.0f / 49) + 0.5f);
});

} // namespace kernels
