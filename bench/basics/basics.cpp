// Straight-line kernels, and the cost of a launch.

#include "libraries.hpp"

#include "harness/first_launch.hpp"
#include "harness/kernel_work.hpp"
#include "kernels/saxpy.hpp"
#include "peers/opencl.hpp"

namespace bench {
namespace {

using namespace rill;

/// Floats in each array.
int floats() { return sized(1 << 24, 1 << 27); }

template <class T>
auto saxpy_problem(int n) {
  return with_arguments({{n}}, 2.0f, random_floats<T>(Shape{n}), random_floats<T>(Shape{n}),
                        output<T>(Shape{n}));
}

template <class T>
void add_saxpy(Suite& suite, const std::string& name, const std::string& peer_kernel) {
  constexpr int width = sizeof(T) / sizeof(float);
  auto work = add_kernel(suite, name, peer_kernel, kernels::make_saxpy<T>(),
                         [] { return saxpy_problem<T>((floats() / width - 1) | 1); });
  work.against("opencl", {.cpu = 1});
  work.against("boost_compute", [](const Problem& problem) { return boost_saxpy(problem, width); },
               {.cpu = 1.8});
#ifdef RILL_BENCH_CUDA
  if (has_cuda())
    work.against("thrust", [](const Problem& problem) { return thrust_saxpy(problem, width); },
                 {.gpu = 0.97});
#endif
}

void add_math_chain(Suite& suite) {
  const auto chain = kernel([](Stream<float, 1> x, Out<float, 1> y) { y = sin(sqrt(log(exp(x) + 1.0f))); });
  auto work = add_kernel(suite, "math_chain", "math_chain", chain, [] {
    const int n = sized(1 << 22, 1 << 27);
    return with_arguments({{n}}, random_floats(Shape{n}, 0, 8), output<float>(Shape{n}));
  });
  work.against("opencl", {.cpu = 10}).against("openmp").against("ispc");
#ifdef RILL_BENCH_CUDA
  if (has_cuda()) work.against("thrust", thrust_math_chain, {.gpu = 0.95});
#endif
}

void add_bytes(Suite& suite) {
  const auto brighten = kernel([](Stream<std::uint8_t, 1> source, Out<std::uint8_t, 1> result) {
    result = saturate<std::uint8_t>(source + 40);
  });
  const int n = floats() * 4;
  constexpr Tolerance exact{Tolerance::Unit::Bits8, 0};

  // The same bytes through a kernel that moves 16 at a time, which on a CPU uses all cores.
  const auto copy_problem = shared_data([=] {
    const Shape shape{n / 16};
    return with_arguments({.domain = {n / 16}, .tolerance = exact, .kernel = "copy16"},
                          random_bytes<float4>(shape), output<float4>(shape));
  });

  add_kernel(suite, "bytes", "brighten", brighten,
             [=] {
               return with_arguments({.domain = {n}, .tolerance = exact},
                                     random_bytes<std::uint8_t>(Shape{n}), output<std::uint8_t>(Shape{n}));
             })
      .against("opencl")
      .against("cuda", {.gpu = 3})
      .work()
      .add("copy", [=] { return opencl_trial(copy_problem().problem); }, {.cpu = 0.9});
}

void add_launches(Suite& suite) {
  add_kernel(suite, "launch", "saxpy", kernels::saxpy, [] { return saxpy_problem<float>(256); })
      .against("opencl", {1 / 1.5, 1 / 1.5})
      .against("boost_compute", [](const Problem& problem) { return boost_saxpy(problem, 1); })
      .work()
      .in_turns(15);

  // The peer builds from source, through the driver's own cache.
  suite.add("first_launch")
      .add("rill", first_launch("launch/rill", Caches::Warm))
      .add("opencl", first_launch("launch/opencl", Caches::Warm), {5, 1})
      .repetitions = 3;
}

} // namespace

void describe(Suite& suite) {
  add_saxpy<float>(suite, "saxpy_float", "saxpy");
  add_saxpy<float3>(suite, "saxpy_float3", "saxpy3");
  add_saxpy<float4>(suite, "saxpy_float4", "saxpy4");
  add_math_chain(suite);
  add_bytes(suite);
  add_launches(suite);
}

} // namespace bench
