// Runs the cases of clusters.cpp over MPI, with some of its own. Only CHECK is used, so that a failure on one
// rank leaves no other waiting.

#include "support/catch.hpp"
#include "test_cluster.hpp"

#include <rill/distributed/mpi.hpp>

#include <cstddef>
#include <cstdlib>
#include <stdexcept>
#include <string>

using namespace rill;

namespace {

Cluster world(double (*weight)(std::size_t part)) {
  static const int rank = [] {
    CHECK_THROWS_WITH(mpi_cluster(), ContainsSubstring("MPI is not running"));
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    std::atexit([] { MPI_Finalize(); });
    int number = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &number);
    return number;
  }();
  return mpi_cluster(MPI_COMM_WORLD, std::nullopt, weight(static_cast<std::size_t>(rank)));
}

[[maybe_unused]] const bool uses_mpi = (test::make_cluster = world, true);

} // namespace

TEST_CASE("an error on one rank is thrown on all") {
  const Cluster cluster = test::even_cluster();
  const std::size_t last = cluster.size() - 1;
  const bool is_last = cluster.first_part() == last;
  const std::string origin = is_last ? "" : "on rank " + std::to_string(last) + ", ";
  Partitioned<int, 1> a(cluster, Shape{40}, Halo{1});
  Partitioned<int, 1> b(cluster, Shape{40});

  const auto breaks = kernel([&](Gather<int, 1, Clamp> in, Out<int, 1> out) {
    out = in[indexof(out) + 1];
    if (is_last) break_();
  });
  CHECK_THROWS_AS(breaks(a, b), TraceError);
  CHECK_THROWS_WITH(breaks(a, b), ContainsSubstring("rill: " + origin + "break_() is outside a loop"));
  const auto read_input = [&] {
    if (is_last) throw std::runtime_error("no input");
  };
  CHECK_THROWS_WITH(cluster.together(read_input), ContainsSubstring(origin + "no input"));
  CHECK_THROWS_AS(a.upload(std::vector<int>(is_last ? 39 : 40, 7)), ShapeError);
  CHECK(a.to_vector() == std::vector<int>(40));

  const Cluster lopsided = mpi_cluster(MPI_COMM_WORLD, default_device(), is_last ? 1 : 0);
  CHECK_THROWS_AS(Partitioned<float>(lopsided, Shape{std::int64_t{1} << 50}), DeviceError);
  if (last > 0)
    CHECK_THROWS_WITH(Partitioned<int>(cluster, Shape{is_last ? -1 : 2}),
                      ContainsSubstring("give every rank the whole shape"));
  CHECK_THROWS_WITH(mpi_cluster(MPI_COMM_NULL), ContainsSubstring("intracommunicator"));
}
