#pragma once

#include <rill/rill.hpp>

namespace kernels {
using namespace rill;

struct Particle {
  float3 position;
  float3 velocity;
  float mass;
};
RILL_STRUCT(Particle, position, velocity, mass);

/// One step under gravity and drag, with a bounce off the floor at y = 0.
inline const auto step_particles =
    kernel([](Uniform<float> dt, Uniform<float> drag, InOut<Particle, 1> particle) {
      Var<float3> velocity = particle.velocity() * (1.0f - drag * dt / particle.mass());
      velocity.y() -= 9.81f * dt;
      Var<float3> position = particle.position() + velocity * dt;
      if_(position.y() < 0.0f, [&] {
        position.y() = -position.y();
        velocity.y() = -velocity.y();
      });
      particle.position() = position;
      particle.velocity() = velocity;
    });

} // namespace kernels
