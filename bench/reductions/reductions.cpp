// Reductions and whole programs against other libraries, and other inputs against a plain sum of as many
// bytes.

#include "reference.hpp"
#include "samples.hpp"

#include "peers/peers.hpp"

namespace bench {
namespace {

using namespace rill;

struct Goals {
  Goal openmp = {};
  Goal boost_compute = {};
  Goal thrust = {};
  Goal cuda = {};
};

void add_row(Suite& suite, const std::string& name, Run (*Library::*which)(int), Results (*reference)(int),
             int size, double tolerance, const Goals& goals) {
  Work& work = suite.add(name);
  const std::function<Results&()> expected = shared_data([=] { return reference(size); });
  const auto add = [&](const std::string& contender, const Library& library, Goal goal) {
    if (library.*which == nullptr) return;
    // On a CPU, Boost.Compute adds half of an array in one float.
    const double error = contender == "boost_compute" && tolerance != 0 ? 0.25 : tolerance;
    const auto make = [=] {
      const std::shared_ptr<Results> results = std::make_shared<Results>();
      return make_trial([results, run = (library.*which)(size)] { *results = run(); }, [] {},
                        [=] { reference::require_near(*results, expected(), error); });
    };
    work.add(contender, make, goal);
  };
  add("rill", with_rill(), {});
#ifdef RILL_BENCH_OPENMP
  if (on_cpu()) add("openmp", with_openmp(), goals.openmp);
#endif
  add("boost_compute", with_boost_compute(), goals.boost_compute);
#ifdef RILL_BENCH_CUDA
  if (has_cuda()) add("thrust", with_thrust(), goals.thrust);
  if (has_cuda()) add("cuda", with_cuda(), goals.cuda);
#endif
}

int large() { return sized(1 << 24, 1 << 28); }
int side() { return sized(1 << 12, 1 << 14); }

/// `reduction` takes the samples, and its results add up to the sum of `term(i, sample(i))`.
template <class Reduction, class Term>
void add_input(Suite& suite, const std::string& name, Reduction reduction, Term term) {
  const auto trial = [](auto work, auto weigh) {
    return [=] {
      const View<const float> x = samples(large()).view();
      const auto check = [=] {
        double found = 0;
        if constexpr (any_stream<decltype(work(x))>)
          found = sum<double>(work(x)).get();
        else
          found = static_cast<double>(work(x).get());
        reference::require_near(
            {found},
            {reference::total(large(), [&](std::uint32_t i) { return weigh(i, double{sample(i)}); })}, 1e-5);
      };
      return make_trial([=] { static_cast<void>(work(x)); }, [] { default_device().finish(); }, check);
    };
  };
  suite.add(name)
      .add("rill", trial(reduction, term))
      .add("plain_sum", trial([](View<const float> x) { return sum(x); },
                              [](std::uint32_t /*i*/, double x) { return x; }));
}

template <class Reduction>
void add_input(Suite& suite, const std::string& name, Reduction reduction) {
  add_input(suite, name, reduction, [](std::uint32_t /*i*/, double x) { return x; });
}

/// The bytes of the samples as other elements.
template <class T>
View<const T> seen_as(const View<const float>& x) {
  const std::int64_t size = sizeof(T);
  return View<const T>(launch::Elements(x.elements().storage(),
                                        launch::contiguous_layout({1, {x.size() * 4 / size}}, size),
                                        launch::element_type<T>));
}

template <std::size_t Axis>
void add_axis(Suite& suite, int cols) {
  const int rows = large() / cols;
  add_input(suite, "axis" + std::to_string(Axis) + "_" + std::to_string(rows) + "x" + std::to_string(cols),
            [=](View<const float> x) {
              return reduce_axis<Axis>(x.view({0, rows * cols}).reshaped(Shape{rows, cols}), Sum{});
            });
}

void add_inputs(Suite& suite) {
  using Samples = View<const float>;
  const Shape square{side(), side()};
  const std::uint32_t width = static_cast<std::uint32_t>(side());
  add_input(suite, "view_offset", [](Samples x) { return sum(x.view({1, x.size()})); });
  add_input(
      suite, "view_window",
      [=](Samples x) {
        return sum(x.reshaped(square).view({0, side()}, {1, side()}));
      },
      [=](std::uint32_t i, double x) { return i % width == 0 ? 0 : x; });
  add_input(suite, "view_transposed", [=](Samples x) { return sum(x.reshaped(square).transposed()); });
  add_input(
      suite, "view_field", [](Samples x) { return sum(seen_as<float4>(x).field(&float4::y)); },
      [](std::uint32_t i, double x) { return i % 4 == 1 ? x : 0; });
  add_input(
      suite, "lazy_squares", [](Samples x) { return sum(x * x); },
      [](std::uint32_t /*i*/, double x) { return x * x; });
  add_input(
      suite, "type_bytes", [](Samples x) { return sum(seen_as<std::uint8_t>(x)); },
      [](std::uint32_t /*i*/, double x) {
        const std::uint32_t bits = std::bit_cast<std::uint32_t>(static_cast<float>(x));
        return (bits & 255U) + (bits >> 8U & 255U) + (bits >> 16U & 255U) + (bits >> 24U);
      });
  add_input(suite, "type_float3", [](Samples x) {
    return map([](auto v) { return v.x() + v.y() + v.z(); }, sum(seen_as<float3>(x)));
  });
  add_input(suite, "type_in_order",
            [](Samples x) { return reduce(x, [](auto a, auto b) { return select(b < 0, a, a + b); }); });
  add_input(suite, "parameter", [](Samples x) {
    Scalar<float> total;
    kernel([](Stream<float> term, Reduce<float> all) { all.combine(term); })(x, total);
    return total;
  });
  add_input(suite, "blocks_2x2", [=](Samples x) {
    return reduce_to(x.reshaped(square), Shape{side() / 2, side() / 2}, Sum{});
  });
  add_input(suite, "blocks_16x16", [=](Samples x) {
    return reduce_to(x.reshaped(square), Shape{side() / 16, side() / 16}, Sum{});
  });
  for (const int cols : {3, 64, 256, side(), large() / 4}) {
    add_axis<0>(suite, cols);
    add_axis<1>(suite, cols);
  }
}

} // namespace

void describe(Suite& suite) {
  for (const auto& [name, n] :
       {std::pair{"_1k", 1 << 10}, std::pair{"_1m", 1 << 20}, std::pair{"_large", large()}}) {
    const Goals goals =
        n == large() ? Goals{{.cpu = 0.9}, {.cpu = 8}, {}, {.gpu = 0.95}} : Goals{.boost_compute = {1, 1}};
    add_row(suite, std::string("sum") + name, &Library::sum, reference::sum, n, 1e-5, goals);
    add_row(suite, std::string("argmin") + name, &Library::argmin, reference::argmin, n, 0, goals);
  }
  const Goals goals{{}, {.cpu = 2}, {.gpu = 2}, {.gpu = 0.9}};
  add_row(suite, "program_distances", &Library::distances, reference::distances, large(), 1e-5, goals);
  add_row(suite, "program_monte_carlo", &Library::monte_carlo, reference::monte_carlo, large(), 2e-3, goals);
  add_row(suite, "program_conjugate_gradients", &Library::conjugate_gradients, reference::conjugate_gradients,
          side(), 1e-3, goals);
  add_inputs(suite);
}

} // namespace bench
