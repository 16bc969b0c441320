#include <rill/rill.hpp>
using namespace rill;

int main() {
  auto saxpy = kernel(
      [](Uniform<float> a, Stream<float4, 1> x, Stream<float4, 1> y, Out<float4, 1> z) { z = a * x + y; });

  std::vector<float4> host(1000, float4{1, 2, 3, 4});
  Buffer<float4, 1> x(host), y(host), z(x.shape());
  saxpy(2.0f, x, y, z);
  std::vector<float4> result = z.to_vector();
  return result.back().w == 12 ? 0 : 1;
}
