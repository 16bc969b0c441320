#pragma once

#include "problems.hpp"

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include <memory>

namespace bench {

template <class T = float>
class DeviceArray {
public:
  explicit DeviceArray(std::size_t count) : values_(std::make_shared<thrust::device_vector<T>>(count)) {}
  operator T*() const { return data(); }
  T* data() const { return thrust::raw_pointer_cast(values_->data()); }
  /// Waits.
  T at(std::size_t index) const { return (*values_)[index]; }

private:
  std::shared_ptr<thrust::device_vector<T>> values_;
};

struct Sample {
  int first;
  __device__ float operator()(int i) const { return sample(static_cast<std::uint32_t>(first + i)); }
};
struct RightSide {
  int side;
  __device__ float operator()(int i) const { return right_side(i / side, i % side); }
};

template <class Make>
DeviceArray<> tabulated(int n, Make make) {
  const DeviceArray<> x(n);
  thrust::tabulate(thrust::device, x.data(), x.data() + n, make);
  return x;
}

/// Four normal values from Philox4x32-10 and Box and Muller's method, with CUDA's fast sine and cosine.
__device__ inline float4 four_normals(std::uint32_t counter) {
  uint4 s{counter, 0, 0, 0};
  for (std::uint32_t round = 0; round < 10; ++round)
    s = {__umulhi(s.z, 0xCD9E8D57U) ^ s.y ^ (1 + round * 0x9E3779B9U), s.z * 0xCD9E8D57U,
         __umulhi(s.x, 0xD2511F53U) ^ s.w ^ (round * 0xBB67AE85U), s.x * 0xD2511F53U};
  const auto pair = [](std::uint32_t a, std::uint32_t b) {
    const float radius = sqrtf(-2 * logf(static_cast<float>(a) * 0x1p-32F + 0x1p-33F));
    float2 side;
    __sincosf(static_cast<float>(b) * (6.2831853F * 0x1p-32F), &side.x, &side.y);
    return float2{radius * side.x, radius * side.y};
  };
  const float2 low = pair(s.x, s.y);
  const float2 high = pair(s.z, s.w);
  return {low.x, low.y, high.x, high.y};
}

} // namespace bench
