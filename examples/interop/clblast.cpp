// A dense layer on the application's own queue: Rill fills the matrices, CLBlast multiplies them, and Rill
// applies the activation. No data is copied between the two.

#include <rill/interop.hpp>
#include <rill/rill.hpp>

#include <clblast.h>

#include <algorithm>
#include <cstdio>
#include <vector>

using namespace rill;

int main() {
  constexpr int m = 48;
  constexpr int n = 32;
  constexpr int k = 40;

  const cl::Device hardware = opencl::device(default_device());
  const cl::Context context(hardware);
  cl::CommandQueue queue(context, hardware);
  const DeviceScope on_own_queue(opencl::adopt(queue));

  const auto pattern = kernel([](Out<float, 2> out) {
    auto [row, col] = indexof(out);
    out = cast<float>((row + 2 * col) % 7 - 3);
  });
  const auto rectify = kernel([](InOut<float, 2> x) { x = max(x, 0.0f); });

  Buffer<float, 2> a(Shape{m, k});
  Buffer<float, 2> b(Shape{k, n});
  pattern(a);
  pattern(b);

  const opencl::Exposed<2> left = opencl::expose(a);
  const opencl::Exposed<2> right = opencl::expose(b);
  const cl::Buffer product(context, CL_MEM_READ_WRITE, sizeof(float) * m * n);
  const View<float, 2> c = opencl::adopt<float>(product, Shape{m, n});
  c.fill(0);
  const clblast::StatusCode status =
      clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo, m, n, k,
                    1.0f, left.buffer(), left.offset, left.strides[0], right.buffer(), right.offset,
                    right.strides[0], 0.0f, product(), 0, n, &queue());
  rectify(c);

  std::vector<float> expected;
  for (int row = 0; row < m; ++row) {
    for (int col = 0; col < n; ++col) {
      int sum = 0;
      for (int i = 0; i < k; ++i) sum += ((row + 2 * i) % 7 - 3) * ((i + 2 * col) % 7 - 3);
      expected.push_back(static_cast<float>(std::max(sum, 0)));
    }
  }
  const bool is_right = status == clblast::StatusCode::kSuccess && c.to_vector() == expected;
  std::printf("%s, with %lld copies\n", is_right ? "right" : "wrong", static_cast<long long>(stats().copies));
  return is_right && stats().copies == 0 ? 0 : 1;
}
