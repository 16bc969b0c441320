// bench_heat_ranks rill|one_device|by_hand SIDE prints the seconds for one step of heat diffusion on a
// square.

#include "kernels/heat.hpp"

#include <rill/distributed/mpi.hpp>
#include <rill/runtime/queue.hpp>

#include <boost/compute/core.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <vector>

namespace {

using namespace rill;
namespace compute = boost::compute;

constexpr float rate = 0.2f;
constexpr int batches = 8;
constexpr int batch_steps = 10;

/// A standing wave, which only fades, so that the right result is known after any number of steps.
std::vector<float> wave(int side, Interval rows, int steps) {
  const int waves = side / 16 + 1;
  const double angle = std::numbers::pi * waves / side;
  const double height = std::pow(1 - 8 * rate * std::pow(std::sin(angle / 2), 2), steps);
  std::vector<double> profile;
  for (int i = 0; i < side; ++i) profile.push_back(std::cos(angle * (i + 0.5)));
  std::vector<float> cells;
  for (const double across : std::span(profile).subspan(rows.begin, rows.size()))
    for (const double along : profile) cells.push_back(static_cast<float>(height * across * along));
  return cells;
}

/// Prints the median of the batches, and tells whether this rank's rows are right.
template <class Step, class Finish, class Result>
bool measure(int side, Interval rows, const Step& step, const Finish& finish, const Result& result) {
  std::array<double, batches> times{};
  for (double& time : times) {
    const double start = MPI_Wtime();
    for (int i = 0; i < batch_steps; ++i) step();
    finish();
    MPI_Barrier(MPI_COMM_WORLD);
    time = (MPI_Wtime() - start) / batch_steps;
  }
  std::ranges::sort(times);
  if (rows.begin == 0) std::printf("%.9f\n", times[batches / 2]);
  return std::ranges::equal(result(), wave(side, rows, batches * batch_steps),
                            [](float a, float b) { return std::abs(a - b) < 1e-5f; });
}

bool on_one_device(int side) {
  Buffer<float, 2> now(Shape{side, side}, wave(side, {0, side}, 0));
  Buffer<float, 2> next(now.shape());
  const auto step = [&] {
    kernels::diffuse(rate, now, next);
    swap(now, next);
  };
  return measure(
      side, {0, side}, step, [&] { now.device().finish(); }, [&] { return now.to_vector(); });
}

bool on_ranks(int side) {
  const Cluster cluster = mpi_cluster();
  Partitioned<float, 2> now(cluster, Shape{side, side}, Halo{1});
  Partitioned<float, 2> next(cluster, now.shape(), Halo{1});
  now.local().upload(wave(side, now.rows(), 0));
  const auto step = [&] {
    kernels::diffuse(rate, now, next);
    swap(now, next);
  };
  return measure(
      side, now.rows(), step, [&] { cluster.finish(); }, [&] { return now.local().to_vector(); });
}

/// One work-item for each row, in vectors. `top` and `bottom` are the rows with no neighbour, if the rank has
/// them.
constexpr const char* source = R"(
kernel void diffuse(float rate, int cols, int top, int bottom, global const float* restrict now, global float* restrict next) {
  const int y = get_global_id(0);
  global const float* row = now + y * cols;
  global const float* up = y == top ? row : row - cols;
  global const float* down = y == bottom ? row : row + cols;
  for (int x = 0; x < cols; x += 16) {
    const float16 centre = *(global const float16*)(row + x);
    const float16 left = x > 0 ? vload16(0, row + x - 1) : centre.s00123456789abcde;
    const float16 right = x + 16 < cols ? vload16(0, row + x + 1) : centre.s123456789abcdeff;
    const float16 around = *(global const float16*)(up + x) + *(global const float16*)(down + x) + left + right;
    *(global float16*)(next + y * cols + x) = centre + rate * (around - 4 * centre);
  }
})";

/// The same scheme as Rill's: the interior runs while the edge rows travel.
bool by_hand(int side) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const Interval rows{side * rank / ranks, side * (rank + 1) / ranks};
  const int count = static_cast<int>(rows.size());
  const std::size_t row_bytes = side * sizeof(float);

  const compute::device device(default_device().queue()->traits().id);
  const compute::context context(device);
  compute::command_queue queue(context, device);
  compute::kernel kernel(compute::program::build_with_source(source, context), "diffuse");
  compute::buffer now(context, (count + 2) * row_bytes);
  compute::buffer next(context, now.size());
  queue.enqueue_write_buffer(now, row_bytes, count * row_bytes, wave(side, rows, 0).data());

  struct Edge {
    int peer;
    int own_row;
    int halo_row;
    std::vector<float> out;
    std::vector<float> in;
  };
  std::vector<Edge> edges;
  if (rank > 0) edges.push_back({rank - 1, 1, 0, std::vector<float>(side), std::vector<float>(side)});
  if (rank + 1 < ranks)
    edges.push_back({rank + 1, count, count + 1, std::vector<float>(side), std::vector<float>(side)});
  const int top = rank == 0 ? 1 : -1;
  const int bottom = rank + 1 == ranks ? count : -1;

  const auto step = [&] {
    kernel.set_args(rate, side, top, bottom, now, next);
    compute::wait_list reads;
    for (Edge& edge : edges)
      reads.insert(
          queue.enqueue_read_buffer_async(now, edge.own_row * row_bytes, row_bytes, edge.out.data()));
    queue.enqueue_1d_range_kernel(kernel, top == 1 ? 1 : 2, count - edges.size(), 1);
    queue.flush();
    reads.wait();
    for (Edge& edge : edges) {
      MPI_Sendrecv(edge.out.data(), side, MPI_FLOAT, edge.peer, 0, edge.in.data(), side, MPI_FLOAT, edge.peer,
                   0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      queue.enqueue_write_buffer_async(now, edge.halo_row * row_bytes, row_bytes, edge.in.data());
      queue.enqueue_1d_range_kernel(kernel, edge.own_row, 1, 1);
    }
    std::swap(now, next);
  };
  return measure(
      side, rows, step, [&] { queue.finish(); },
      [&] {
        std::vector<float> cells(count * side);
        queue.enqueue_read_buffer(now, row_bytes, count * row_bytes, cells.data());
        return cells;
      });
}

} // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const std::string version = argc == 3 ? argv[1] : "";
  const int side = argc == 3 ? std::atoi(argv[2]) : 0;
  const bool is_right = side > 0 && side % 16 == 0 &&
                        (version == "rill"      ? on_ranks(side)
                         : version == "by_hand" ? by_hand(side)
                                                : version == "one_device" && on_one_device(side));
  if (!is_right) std::fputs("wrong arguments, or a wrong result\n", stderr);
  MPI_Finalize();
  return is_right ? 0 : 1;
}
