// Scattering single floats into a larger buffer, scattering under a condition, and reading one component
// back.

#include <rill/rill.hpp>

#include <cstdio>
#include <vector>

using namespace rill;

int main() {
  auto place = kernel(
      [](Uniform<int> offset, Stream<float, 1> c, Scatter<float, 1> wide) { wide[indexof(c) + offset] = c; });
  auto place_positive =
      kernel([](Stream<float, 1> c, Scatter<float, 1> wide) { if_(c > 0, [&] { wide[indexof(c)] = c; }); });

  Buffer<float, 1> c(std::vector<float>{-1, 2});
  Buffer<float, 1> wide(8 * c.size());
  wide.fill(9);
  place(12, c, wide);
  place_positive(c, wide);
  bool is_right = wide.to_vector() == std::vector<float>{9, 2, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, -1, 2, 9, 9};

  Buffer<float4, 1> points(std::vector<float4>{{1, 2, 3, 4}, {5, 6, 7, 8}});
  const std::vector<float> xs = points.field(&float4::x).to_vector();
  is_right = is_right && xs == std::vector<float>{1, 5};

  std::puts(is_right ? "Three floats landed, and the other thirteen kept their values." : "Wrong result.");
  return is_right ? 0 : 1;
}
