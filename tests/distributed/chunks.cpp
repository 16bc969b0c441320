#include "support/catch.hpp"

#include <rill/distributed/distributed.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

using namespace rill;

namespace {

/// On a CPU, one plan works in place and the other copies as a GPU does.
std::vector<Plan> plans() {
  return default_device().is_cpu() ? std::vector{Plan::Cpu, Plan::Gpu} : std::vector{Plan::Gpu};
}

std::vector<int> counting(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// As a row of one of Eigen's matrices describes itself.
struct EveryOther : std::span<const int> {
  // NOLINTBEGIN(readability-identifier-naming)
  static int innerStride() { return 2; }
  static int outerStride() { return 0; }
  static int innerSize() { return 2; }
  static int outerSize() { return 1; }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

TEST_CASE("chunks refuse a host range with gaps") {
  const std::vector<int> values = counting(4);
  CHECK_THROWS_WITH(sum_in_chunks({}, EveryOther{{values.data(), 2}}),
                    Catch::Matchers::ContainsSubstring("has gaps"));
}

TEST_CASE("a kernel in chunks gives the result of one launch, within its budget", "[sanitize]") {
  const PlanScope plan(GENERATE(from_range(plans())));
  const auto k = kernel(
      [](Uniform<int> a, Stream<int, 2> x, Gather<int, 1, Wrap> table, Out<int, 2> all, Out<int, 2> some) {
        auto [row, col] = indexof(x);
        all = a * x + table[row] + x.extent(0) * col;
        if_(x % 3 == 0, [&] { some = row; });
      });
  const Shape shape{10'007, 30};
  const std::vector<int> x = counting(static_cast<std::size_t>(shape.count()));
  const Buffer<int, 1> table{5, 6, 7};
  Buffer<int, 2> expected_all(shape);
  Buffer<int, 2> expected_some(shape, x);
  k(2, Buffer<int, 2>(shape, x), table, expected_all, expected_some);

  std::vector<int> all(x.size());
  std::vector<int> some = x;
  std::vector<std::int64_t> reports{0};
  const std::int64_t budget = 3 * shape.count() * 4 / 10;
  const auto note = [&](std::int64_t done, std::int64_t total) {
    CHECK((done > reports.back() && (done - reports.back()) * 3 * 30 * 4 <= budget && total == shape[0]));
    reports.push_back(done);
  };
  run_in_chunks({budget, note}, k, 2, shaped(shape, x), table, shaped(shape, all), shaped(shape, some));
  CHECK(reports.back() == shape[0]);
  CHECK(all == expected_all.to_vector());
  CHECK(some == expected_some.to_vector());

  all = x;
  run_in_chunks({budget}, k, 2, shaped(shape, all), table, shaped(shape, all), shaped(shape, some));
  CHECK(all == expected_all.to_vector());
}

TEST_CASE("a call in chunks stops cleanly at a fault or an error") {
  const PlanScope plan(GENERATE(from_range(plans())));
  const auto k = kernel([](Stream<int, 1> x, Out<int, 1> y) { y = 5000 / x; });
  std::vector<int> x(1000, 1);
  std::vector<int> y(1000);
  const Chunking small{.budget = 2400};
  x[777] = x[888] = 0;
  CHECK_THROWS_WITH(run_in_chunks(small, k, x, y),
                    ContainsSubstring("instance 777 of {1000}: integer division by zero"));
  x[777] = x[888] = 2;
  const auto cancel = [](std::int64_t /*done*/, std::int64_t /*total*/) {
    throw std::runtime_error("cancelled");
  };
  CHECK_THROWS_WITH(run_in_chunks({2400, cancel}, k, x, y), "cancelled");
  run_in_chunks(small, k, x, y);
  CHECK(std::accumulate(y.begin(), y.end(), 0) == 999 * 5000);

  CHECK_THROWS_WITH(run_in_chunks({.budget = 7}, k, x, y), ContainsSubstring("too small for rows of 8"));
  CHECK_THROWS_WITH(run_in_chunks(small, k, x, std::span(y).first(9)),
                    ContainsSubstring("parameter 2 has the shape {9}"));
  CHECK_THROWS_WITH(run_in_chunks(small, k, std::span(x).first(999), std::span(x).last(999)),
                    ContainsSubstring("overlap"));
  CHECK_NOTHROW(run_in_chunks(small, k, std::vector<int>(), std::span<int>()));
}

TEST_CASE("files go through kernels and reductions") {
  const PlanScope plan(GENERATE(from_range(plans())));
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("rill-chunks-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  const std::string input = folder / "input";
  const std::string output = folder / "output";
  constexpr std::int64_t count = 100'003;
  std::ranges::copy(counting(count), MappedFile<int>::create(input, count).begin());
  const auto twice = kernel([](Stream<int, 1> x, Out<int, 1> y) { y = 2 * x; });

  const MappedFile<const int> samples(input);
  MappedFile<int> doubled = MappedFile<int>::create(output, samples.size());
  const Chunking chunking{.budget = 80'000};
  run_in_chunks(chunking, twice, samples, doubled);
  const std::int64_t total = sum_in_chunks(chunking, doubled);

  CHECK(total == count * (count - 1));
  doubled.flush();
  CHECK(MappedFile<const int>(output)[count - 1] == 2 * (count - 1));
  CHECK(sum_in_chunks(chunking, samples, [](auto x) { return x % 2; }) == count / 2);
  Scalar<std::int64_t> weighted;
  const auto weigh =
      kernel([](Stream<int, 1> x, Reduce<std::int64_t> all) { all.combine(x * (indexof(x) % 2)); });
  run_in_chunks(chunking, weigh, samples, weighted);
  CHECK(weighted.get() == (count / 2) * (count / 2));
  const auto later = [](auto /*a*/, auto b) { return b; };
  CHECK(reduce_in_chunks(chunking, samples, -1, later) == count - 1);
  CHECK(reduce_in_chunks(chunking, std::vector<int>(), -1, later) == -1);

  CHECK_THROWS_WITH(MappedFile<int>::create(input, 1), ContainsSubstring("cannot create the file"));
  CHECK(MappedFile<const int>(input).size() == count);
  CHECK_THROWS_WITH(MappedFile<const double>(input), ContainsSubstring("not a multiple of an element's 8"));
  CHECK_THROWS_WITH(MappedFile<const int>(folder / "absent"), ContainsSubstring("cannot open the file"));
  CHECK_THROWS_WITH(MappedFile<const int>(folder), ContainsSubstring("not a regular file"));
  CHECK_THROWS_WITH(MappedFile<int>::create(folder / "huge", ~std::size_t{0}),
                    ContainsSubstring("cannot make room"));
  CHECK(std::filesystem::remove_all(folder) == 3);
}
