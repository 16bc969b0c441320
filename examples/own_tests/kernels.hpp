#pragma once

#include <rill/rill.hpp>

namespace picture {

using namespace rill;

inline Value<float> brightness(const Value<float3>& colour) {
  return dot(colour, make<float3>(0.25f, 0.5f, 0.25f));
}

inline const auto expose = kernel([](Uniform<float> gain, Stream<float3, 2> colour, Out<float, 2> grey) {
  grey = gain * brightness(colour);
});

/// Moves each value to its place. The places must differ.
inline const auto permute = kernel(
    [](Stream<int, 1> place, Stream<float, 1> value, Scatter<float, 1> moved) { moved[place] = value; });

} // namespace picture
