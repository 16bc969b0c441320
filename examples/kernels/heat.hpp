#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// One explicit step of the heat equation on a plate whose edges are insulated.
inline const auto diffuse = kernel([](Uniform<float> rate, Gather<float, 2, Clamp> now, Out<float, 2> next) {
  auto [y, x] = indexof(next);
  next = now[y][x] + rate * (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1] - 4 * now[y][x]);
});

/// A cold plate with a hot disc.
inline const auto heat_disc = kernel([](Out<float, 2> plate) {
  auto [y, x] = indexof(plate);
  auto from_centre = make<float2>(y - plate.extent(0) / 2, x - plate.extent(1) / 3);
  plate = select(length(from_centre) < plate.extent(0) / 8.0f, 100.0f, 0.0f);
});

} // namespace kernels
