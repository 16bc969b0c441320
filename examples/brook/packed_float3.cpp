// Writing a vector by its components. A float3 takes 12 bytes on the device, as on the host.

#include <rill/rill.hpp>

#include <cstdio>
#include <vector>

using namespace rill;

int main() {
  auto widen = kernel([](Stream<float, 1> d, Out<float3, 1> out) {
    out.x() = d;
    out.yz() = 0;
  });

  Buffer<float, 1> floats(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
  Buffer<float3, 1> points(floats.shape());
  points.fill({-1, -1, -1});
  widen(floats, points); // widen(floats, floats) would not compile

  bool is_right = true;
  float d = 0;
  for (const float3 point : points.to_vector()) {
    std::printf("{%g, %g, %g}\n", point.x, point.y, point.z);
    is_right = is_right && point == float3{d++, 0, 0};
  }
  return is_right ? 0 : 1;
}
