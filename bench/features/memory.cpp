#include "features.hpp"

#include "kernels/stencil5.hpp"

#include <numeric>

namespace bench {
namespace {

using namespace rill;
using Image = Buffer<float, 2>;

const auto count_bins = kernel([](Stream<int, 1> bin, Atomic<int, 1> counts) { counts[bin] += 1; });

const auto look_up =
    kernel([](Gather<float, 1> table, Stream<int, 1> place, Out<float, 1> found) { found = table[place]; });

const auto put_back = kernel(
    [](Stream<float, 1> value, Stream<int, 1> place, Scatter<float, 1> table) { table[place] = value; });

const auto scale = kernel([](Stream<float, 2> image, Out<float, 2> scaled) { scaled = 2.0f * image; });

template <class Edge>
void add_edge(Suite& suite, const std::string& name) {
  const auto slope = kernel([](Gather<float, 2, Edge> image, Out<float, 2> out) {
    auto [y, x] = indexof(out);
    out = image[y + 1][x + 2] - image[y - 1][x - 2];
  });
  add_feature(suite, name, name, slope, image_problem);
}

auto counting_problem(int n, int bins) {
  return with_arguments({.domain = {n}, .tolerance = {Tolerance::Unit::Bits32, 0}, .scatters = true},
                        input(Shape{n}, [bins] { return random_below(bins); }),
                        updated(input(Shape{bins}, [] { return 0; })));
}

auto permutation_problem(int side) {
  const int n = side * side;
  std::vector<int> places(static_cast<std::size_t>(n));
  std::iota(places.begin(), places.end(), 0);
  for (int i = n - 1; i > 0; --i) std::iter_swap(places.begin() + i, places.begin() + random_below(i + 1));
  return with_arguments({.domain = {n}, .scatters = true}, random_floats(Shape{n}), input(places),
                        output<float>(Shape{n}));
}

void add_views(Suite& suite) {
  const auto window = [](Image& image, Image& scaled) {
    scale(image.view({3, 3 + scaled.shape()[0]}, {5, 5 + scaled.shape()[1]}), scaled);
  };
  add_feature(suite, "view_window", "scale_window", window, [](int side) {
    return with_arguments({{side, side}}, random_floats(Shape{side + 8, side + 8}),
                          output<float>(Shape{side, side}));
  });

  const auto transposed = [](Image& image, Image& scaled) { scale(image.transposed(), scaled); };
  add_feature(suite, "view_transposed", "scale_transposed", transposed, image_problem);

  const auto field = [](Buffer<float4, 2>& points, Image& scaled) {
    scale(points.field(&float4::y), scaled);
  };
  add_feature(suite, "view_field", "scale_field", field, [](int side) {
    const Shape shape{side, side};
    return with_arguments({{side, side}}, random_floats<float4>(shape), output<float>(shape));
  });
}

/// Both arrays start equal, so one step from the first to the second is one step of the second in place.
void add_in_place(Suite& suite) {
  const auto in_place = [](Image& /*grid*/, Image& next) { kernels::stencil5(next, next); };
  const auto make = [](int side) {
    const Data<float, 2> grid = random_floats(Shape{side, side});
    return with_arguments({{side, side}}, grid, updated(grid));
  };
  for (auto& work : add_feature(suite, "in_place", "stencil5", in_place, make))
    work.with_rill("two_buffers", kernels::stencil5, {1, 1});
}

} // namespace

void add_memory_features(Suite& suite) {
  add_feature(suite, "atomic_few", "count_bins", count_bins,
              [](int side) { return counting_problem(side * side / 4, 256); });
  add_feature(suite, "atomic_many", "count_bins", count_bins,
              [](int side) { return counting_problem(side * side / 4, side * side); });
  add_feature(suite, "gather", "look_up", look_up, permutation_problem);
  add_feature(suite, "scatter", "put_back", put_back, permutation_problem);
  add_edge<Clamp>(suite, "edge_clamp");
  add_edge<Wrap>(suite, "edge_wrap");
  add_edge<Mirror>(suite, "edge_mirror");
  add_edge<Zero>(suite, "edge_zero");
  add_views(suite);
  add_in_place(suite);
}

} // namespace bench
