// Heat spreads over a plate, on one device and then over all ranks: mpirun -n 2 example_heat

#include "kernels/heat.hpp"

#include <rill/distributed/mpi.hpp>

#include <cstdio>

using namespace rill;

namespace {

/// A Plate is a Buffer or a Partitioned.
template <class Plate>
Plate simulate(Plate now, Plate next) {
  kernels::heat_disc(now);
  for (int step = 0; step < 200; ++step) {
    kernels::diffuse(0.2f, now, next);
    swap(now, next);
  }
  return now;
}

bool compare_runs() {
  const Shape shape{301, 400};
  const Buffer<float, 2> alone = simulate(Buffer<float, 2>(shape), Buffer<float, 2>(shape));

  const Cluster cluster = mpi_cluster(MPI_COMM_WORLD);
  const Partitioned<float, 2> shared = simulate(Partitioned<float, 2>(cluster, shape, Halo{1}),
                                                Partitioned<float, 2>(cluster, shape, Halo{1}));
  const float heat = sum(shared);

  const bool is_same = shared.to_vector() == alone.to_vector();
  if (cluster.first_part() == 0)
    std::printf("%zu part(s): total heat %.0f, %s on one device\n", cluster.size(), heat,
                is_same ? "every cell as" : "NOT as");
  return is_same;
}

} // namespace

int main(int argc, char** argv) {
  // OpenCL drivers start threads of their own, which make no MPI calls.
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const bool is_same = compare_runs();
  MPI_Finalize();
  return is_same ? 0 : 1;
}
