#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

struct Sphere {
  float3 centre;
  float radius;
  float3 colour;
};
RILL_STRUCT(Sphere, centre, radius, colour);

/// The distance along a ray to a sphere; negative if the ray misses.
inline Value<float> distance_to(Value<Sphere> sphere, Value<float3> origin, Value<float3> direction) {
  Value<float3> offset = sphere.centre() - origin;
  Value<float> along = dot(offset, direction);
  Value<float> inside = sphere.radius() * sphere.radius() - dot(offset, offset) + along * along;
  return select(inside > 0.0f, along - sqrt(inside), -1.0f);
}

/// Matt spheres with shadows, seen from the origin along z, with y up.
inline const auto ray_tracer = kernel([](Gather<Sphere, 1> spheres, Out<uchar4, 2> pixel) {
  Value<float3> eye = make<float3>(0.0f, 0.0f, 0.0f);
  Value<float3> light = make<float3>(-0.48f, 0.64f, -0.6f);
  auto [y, x] = indexof(pixel);
  Value<float> rows = pixel.extent(0);
  Value<float3> ray =
      normalize(make<float3>((x - 0.5f * pixel.extent(1)) / rows, (0.5f * rows - y) / rows, 1.0f));

  Var nearest = 1e30f;
  Var hit = -1;
  for (auto k : range(spheres.extent(0))) {
    Value<float> t = distance_to(spheres[k], eye, ray);
    if_(t > 0.0f && t < nearest, [&] {
      nearest = t;
      hit = k;
    });
  }

  Var<float3> colour = make<float3>(0.6f, 0.8f, 1.0f);
  if_(hit >= 0, [&] {
    Value<Sphere> sphere = spheres[hit];
    Value<float3> point = ray * nearest;
    Var<float> lit = max(dot(point - sphere.centre(), light) / sphere.radius(), 0.0f);
    for (auto k : range(spheres.extent(0)))
      if_(k != hit && distance_to(spheres[k], point, light) > 0.0f, [&] { lit = 0.0f; });
    colour = sphere.colour() * (0.2f + 0.8f * lit);
  });
  pixel = cast<uchar4>(make<float4>(colour.x(), colour.y(), colour.z(), 1.0f) * 255.0f + 0.5f);
});

} // namespace kernels
