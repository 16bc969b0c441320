// Two scatters in one kernel, of rank 2 and of double.

#include <rill/rill.hpp>

#include <cstdio>
#include <vector>

using namespace rill;

int main() {
  auto turn = kernel([](Stream<double, 2> in, Scatter<double, 2> transposed, Scatter<double, 2> mirrored) {
    auto [row, col] = indexof(in);
    transposed[col][row] = in;
    mirrored[row][in.extent(1) - 1 - col] = in;
  });

  Buffer<double, 2> matrix(Shape{2, 3}, std::vector<double>{0.1, 0.2, 0.3, 0.4, 0.5, 0.6});
  Buffer<double, 2> transposed(Shape{3, 2});
  Buffer<double, 2> mirrored(Shape{2, 3});
  turn(matrix, transposed, mirrored);

  const bool is_right = transposed.to_vector() == std::vector<double>{0.1, 0.4, 0.2, 0.5, 0.3, 0.6} &&
                        mirrored.to_vector() == std::vector<double>{0.3, 0.2, 0.1, 0.6, 0.5, 0.4};
  std::puts(is_right ? "One launch transposed and mirrored the matrix." : "Wrong result.");
  return is_right ? 0 : 1;
}
