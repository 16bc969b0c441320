#include "device_data.cuh"

#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <algorithm>

namespace bench {
namespace {

/// Spares each reduction a cudaMalloc.
struct Scratch {
  using value_type = char;
  DeviceArray<char> bytes{std::size_t{16} << 20U};
  char* allocate(std::ptrdiff_t /*count*/) const { return bytes; }
  void deallocate(char* /*block*/, std::size_t /*count*/) const {}
};

auto policy() {
  static Scratch& scratch = *new Scratch;
  return thrust::cuda::par_nosync(scratch);
}

struct Length {
  template <class Point>
  __device__ float operator()(const Point& point) const {
    const float x = thrust::get<0>(point), y = thrust::get<1>(point), z = thrust::get<2>(point);
    return sqrtf(x * x + y * y + z * z);
  }
};
struct Square {
  __device__ float operator()(float x) const { return x * x; }
};
struct Normals {
  __device__ float4 operator()(int i) const { return four_normals(static_cast<std::uint32_t>(i)); }
};
struct Price {
  __device__ float operator()(float z) const { return expf(drift + volatility * z); }
};
struct Payoff {
  __device__ float operator()(float price) const { return fmaxf(price - strike, 0); }
};
struct Axpy {
  float a;
  __device__ float operator()(float x, float y) const { return a * x + y; }
};
struct Apply {
  const float* p;
  int side;
  __device__ float operator()(int i) const {
    const int col = i % side, n = side * side;
    return diagonal * p[i] - p[i < side ? i + n - side : i - side] - p[i + side >= n ? col : i + side] -
           p[col == 0 ? i + side - 1 : i - 1] - p[col + 1 == side ? i - col : i + 1];
  }
};

Run distances(int n) {
  return [n, x = tabulated(n, Sample{0}), y = tabulated(n, Sample{n}), z = tabulated(n, Sample{2 * n}),
          lengths = DeviceArray<>(n), squares = DeviceArray<>(n)] {
    float* const d = lengths;
    float* const s = squares;
    const auto points = thrust::make_zip_iterator(x.data(), y.data(), z.data());
    thrust::transform(policy(), points, points + n, d, Length{});
    thrust::transform(policy(), d, d + n, s, Square{});
    return Results{thrust::reduce(policy(), d, d + n), thrust::reduce(policy(), s, s + n),
                   thrust::reduce(policy(), d, d + n, 0.0F, cuda::maximum<float>())};
  };
}

Run monte_carlo(int n) {
  return [n, values = DeviceArray<float4>(n / 4)] {
    float* const x = &values.data()->x;
    thrust::tabulate(policy(), values.data(), values.data() + n / 4, Normals{});
    thrust::transform(policy(), x, x + n, x, Price{});
    thrust::transform(policy(), x, x + n, x, Payoff{});
    return Results{thrust::reduce(policy(), x, x + n) / static_cast<double>(n)};
  };
}

Run conjugate_gradients(int side) {
  const int n = side * side;
  return [=, b = tabulated(n, RightSide{side}), work = DeviceArray<>(4 * static_cast<std::size_t>(n))] {
    float* const x = work;
    float* const r = x + n;
    float* const p = r + n;
    float* const q = p + n;
    thrust::fill(policy(), x, x + n, 0.0F);
    thrust::copy(policy(), b.data(), b.data() + n, r);
    thrust::copy(policy(), b.data(), b.data() + n, p);
    float rr = thrust::inner_product(policy(), r, r + n, r, 0.0F);
    for (int i = 0; i < iterations; ++i) {
      thrust::tabulate(policy(), q, q + n, Apply{p, side});
      const float alpha = rr / thrust::inner_product(policy(), p, p + n, q, 0.0F);
      thrust::transform(policy(), p, p + n, x, x, Axpy{alpha});
      thrust::transform(policy(), q, q + n, r, r, Axpy{-alpha});
      const float next = thrust::inner_product(policy(), r, r + n, r, 0.0F);
      thrust::transform(policy(), p, p + n, r, p, Axpy{next / rr});
      rr = next;
    }
    cudaDeviceSynchronize();
    return Results{rr / static_cast<double>(n)};
  };
}

} // namespace

Library with_thrust() { return {nullptr, nullptr, distances, monte_carlo, conjugate_gradients}; }

} // namespace bench
