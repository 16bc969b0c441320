#include "libraries.hpp"

#include "peers/cuda.hpp"
#include "peers/host_kernels.hpp"

#include <thrust/execution_policy.h>
#include <thrust/transform.h>

namespace bench {
namespace {

struct Saxpy {
  float a;

  __device__ float operator()(float x, float y) const { return a * x + y; }
  __device__ float3 operator()(float3 x, float3 y) const {
    return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z};
  }
  __device__ float4 operator()(float4 x, float4 y) const {
    return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w};
  }
};

struct MathChain {
  __device__ float operator()(float x) const { return sinf(sqrtf(logf(expf(x) + 1.0f))); }
};

} // namespace
} // namespace bench

// With this promise Thrust takes its fastest path.
template <>
struct cuda::proclaims_copyable_arguments<bench::Saxpy> : cuda::std::true_type {};
template <>
struct cuda::proclaims_copyable_arguments<bench::MathChain> : cuda::std::true_type {};

namespace bench {
namespace {

template <class T>
std::unique_ptr<Trial> saxpy_of(const Problem& problem) {
  const Saxpy saxpy{read_parameter<float>(problem.arguments[0].bytes.data())};
  return cuda_trial(problem, [saxpy, n = problem.domain[0]](const std::vector<void*>& arrays) {
    const T* x = static_cast<const T*>(arrays[1]);
    thrust::transform(thrust::cuda::par_nosync, x, x + n, static_cast<const T*>(arrays[2]),
                      static_cast<T*>(arrays[3]), saxpy);
  });
}

} // namespace

std::unique_ptr<Trial> thrust_saxpy(const Problem& problem, int width) {
  if (width == 1) return saxpy_of<float>(problem);
  return width == 3 ? saxpy_of<float3>(problem) : saxpy_of<float4>(problem);
}

std::unique_ptr<Trial> thrust_math_chain(const Problem& problem) {
  return cuda_trial(problem, [n = problem.domain[0]](const std::vector<void*>& arrays) {
    const float* x = static_cast<const float*>(arrays[0]);
    thrust::transform(thrust::cuda::par_nosync, x, x + n, static_cast<float*>(arrays[1]), MathChain{});
  });
}

} // namespace bench
