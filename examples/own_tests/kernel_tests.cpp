#include "kernels.hpp"

#include <rill/testing/catch2.hpp>

using namespace picture;
using namespace rill::testing;

TEST_CASE("white has full brightness") {
  const CpuScope on_the_cpu;
  CHECK(call_on_device(brightness, float3{1, 1, 1}) == 1);
}

TEST_CASE("expose follows its formula at any size") {
  const auto formula = [](float gain, float3 colour, float& grey) {
    grey = gain * (colour.x + 2 * colour.y + colour.z) / 4;
  };
  CHECK(agrees_with_host(expose, formula, {.tolerance = {.ulps = 4}, .low = 0, .high = 1}, 1.5f));
}

TEST_CASE("permute moves values on every device and plan") {
  const Configuration configuration = GENERATE(every_configuration());
  const ConfigurationScope scope(configuration);
  CAPTURE(configuration);

  Buffer<float, 1> moved(3);
  permute(Buffer{2, 0, 1}, Buffer{0.1f, 0.2f, 0.3f}, moved);
  CHECK_THAT(moved, equals({0.2f, 0.3f, 0.1f}));
}

TEST_CASE("a repeated place is a race") {
  const RaceCheckScope race_checks;
  Buffer<float, 1> moved(3);
  permute(Buffer{2, 0, 2}, Buffer{0.1f, 0.2f, 0.3f}, moved);
  CHECK_THROWS_AS(moved.to_vector(), KernelFault);
}

TEST_CASE("a kernel shows what it sees") {
  const PrintCapture capture;
  const auto show = kernel([](Stream<float2, 1> x) { print("i={} x={:.1f}", indexof(x), x); });
  show(Buffer{float2{1, 2}, float2{3, 4}});
  CHECK(capture.text() == "i=0 x={1.0, 2.0}\ni=1 x={3.0, 4.0}\n");
}
