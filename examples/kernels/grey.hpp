#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// The luma of RGB pixels, with the weights of BT.601.
inline const auto grey = kernel([](Stream<uchar3, 2> colour, Out<std::uint8_t, 2> luma) {
  luma = cast<std::uint8_t>(0.299f * colour.x() + 0.587f * colour.y() + 0.114f * colour.z() + 0.5f);
});

} // namespace kernels
