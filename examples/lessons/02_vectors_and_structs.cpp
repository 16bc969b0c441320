// Lesson 2: vectors and structs, with the same layout on the device as on the host.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

struct Ball {
  float3 position;
  float3 velocity;
  int steps;
};
RILL_STRUCT(Ball, position, velocity, steps);

int main() {
  // In a kernel, components and fields are calls.
  auto widen = kernel([](Stream<float, 1> d, Out<float3, 1> out) {
    out.x() = d;
    out.yz() = 0;
  });
  Buffer<float3, 1> points(2);
  points.fill({-1, -1, -1});
  widen(Buffer{5.0f, 6.0f}, points); // a buffer of float in place of `points` would not compile
  expect("a float3 takes 12 bytes, so its neighbours are safe", points, {float3{5, 0, 0}, float3{6, 0, 0}});

  auto fly = kernel([](Uniform<float> dt, InOut<Ball, 1> ball) {
    ball.velocity() += dt * make<float3>(0, -10, 0);
    ball.position() += dt * ball.velocity();
    ball.steps() += 1;
  });
  Buffer<Ball, 1> balls{Ball{{0, 20, 0}, {4, 0, 0}, 0}};
  fly(0.5f, balls);
  expect("the ball falls", balls.at(0), Ball{{2, 17.5f, 0}, {4, -5, 0}, 1});
}
