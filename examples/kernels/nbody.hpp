#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

/// The pull of all bodies on each. A body is a position, with its mass in `w`.
inline const auto nbody =
    kernel([](Uniform<float> softening, Gather<float4, 1> bodies, Out<float3, 1> acceleration) {
      Value<float3> position = bodies[indexof(acceleration)].xyz();
      Var<float3> total;
      for (auto j : range(bodies.extent(0))) {
        Value<float4> other = bodies[j];
        Value<float3> offset = other.xyz() - position;
        Value<float> inverse = rsqrt(dot(offset, offset) + softening);
        total += offset * (other.w() * inverse * inverse * inverse);
      }
      acceleration = total;
    });

} // namespace kernels
