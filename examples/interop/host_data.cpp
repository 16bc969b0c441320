// The host's own containers going in and out: std::vector, std::span, Eigen and GLM.

#include <rill/interop.hpp>
#include <rill/rill.hpp>

#include <Eigen/Core>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cstdio>
#include <span>
#include <vector>

namespace glm {
RILL_STRUCT(vec3, x, y, z);
} // namespace glm

using namespace rill;

namespace {

const auto twice = kernel([](InOut<float, 1> x) { x *= 2.0f; });

bool wrap_and_map() {
  std::vector<float> samples(1000, 1.0f);
  twice(wrap(samples)); // samples holds the result after this line
  twice(wrap(std::span(samples).first(10)));

  Buffer<float> buffer(1000);
  {
    const Mapped mapped(buffer);
    std::ranges::copy(samples, mapped.span().begin());
  }
  return buffer.at(9) == 4 && buffer.at(10) == 2;
}

bool overlap_two_queues() {
  std::vector<float> first(1000, 1.0f);
  std::vector<float> second(1000, 3.0f);

  Buffer<float> a(1000);
  Buffer<float> b(1000, default_device().new_queue());
  const Pending a_sent = upload_async(a, first);
  const Pending b_sent = upload_async(b, second);
  twice(a);
  twice(b);
  const Pending a_back = download_async(a, first);
  const Pending b_back = download_async(b, second);
  a_back.wait();
  b_back.wait();

  return first.back() == 2 && second.back() == 6;
}

bool use_eigen() {
  const auto number = kernel([](Out<float, 2> out) {
    auto [row, col] = indexof(out);
    out = cast<float>(10 * row + col);
  });

  // Eigen stores columns one after another, so its matrix is the transpose of a row-major one.
  Eigen::MatrixXf matrix(3, 4);
  number(wrap(Shape{matrix.cols(), matrix.rows()}, matrix).transposed());

  const Eigen::VectorXf column = matrix.col(1);
  Buffer vector(column);
  twice(vector);
  Eigen::VectorXf result(3);
  vector.download(result);

  try {
    const Buffer row(matrix.row(1));
    return false;
  } catch (const ShapeError& error) {
    std::puts(error.what()); // a row has gaps
  }
  return matrix(2, 3) == 23 && result == 2 * column;
}

bool use_glm() {
  const auto lift = kernel([](Uniform<float> height, InOut<glm::vec3, 1> point) { point.y() += height; });
  Buffer points(std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}});
  lift(10.0f, points);
  return points.at(1) == glm::vec3(4, 15, 6);
}

} // namespace

int main() {
  const bool is_right = wrap_and_map() && overlap_two_queues() && use_eigen() && use_glm();
  std::puts(is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
}
