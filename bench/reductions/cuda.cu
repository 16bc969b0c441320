#include "device_data.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_reduce.cuh>

namespace bench {
namespace {

constexpr int threads = 256;
constexpr int blocks = 132 * 32;
constexpr std::size_t scratch_bytes = std::size_t{16} << 20U;

Run sum_of(int n) {
  return
      [n, x = tabulated(n, Sample{0}), total = DeviceArray<>(1), scratch = DeviceArray<char>(scratch_bytes)] {
        std::size_t bytes = scratch_bytes;
        cub::DeviceReduce::Sum(scratch.data(), bytes, x.data(), total.data(), n);
        return Results{total.at(0)};
      };
}

Run argmin_of(int n) {
  return [n, x = tabulated(n, Sample{0}), least = DeviceArray<>(1), index = DeviceArray<int>(1),
          scratch = DeviceArray<char>(scratch_bytes)] {
    std::size_t bytes = scratch_bytes;
    cub::DeviceReduce::ArgMin(scratch.data(), bytes, x.data(), least.data(), index.data(), n);
    return Results{static_cast<double>(index.at(0))};
  };
}

// The fused kernels take four floats at a time, in a loop over the grid.
#define FOR_EACH_QUAD(i, quads)                                                                              \
  for (int i = blockIdx.x * threads + threadIdx.x; i < (quads); i += blocks * threads)

__device__ float4 axpy(float a, float4 x, float4 y) {
  return {a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w};
}
__device__ float dot(float4 x, float4 y) { return x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w; }

__device__ void add_to(float* total, float own) {
  __shared__ cub::BlockReduce<float, threads>::TempStorage cells;
  const float all = cub::BlockReduce<float, threads>(cells).Sum(own);
  if (threadIdx.x == 0) atomicAdd(total, all);
  __syncthreads();
}

const float4* quads(const DeviceArray<>& x) { return reinterpret_cast<const float4*>(x.data()); }

__global__ void distance_moments(const float4* x, const float4* y, const float4* z, int count,
                                 float* results) {
  float total = 0, squares = 0, greatest = 0;
  const auto take = [&](float a, float b, float c) {
    const float distance = sqrtf(a * a + b * b + c * c);
    total += distance;
    squares += distance * distance;
    greatest = fmaxf(greatest, distance);
  };
  FOR_EACH_QUAD(i, count) {
    const float4 a = x[i], b = y[i], c = z[i];
    take(a.x, b.x, c.x), take(a.y, b.y, c.y), take(a.z, b.z, c.z), take(a.w, b.w, c.w);
  }
  add_to(results, total);
  add_to(results + 1, squares);
  const int bits = __reduce_max_sync(~0U, __float_as_int(greatest));
  if (threadIdx.x % 32 == 0) atomicMax(reinterpret_cast<int*>(results + 2), bits);
}

Run distances(int n) {
  return [n, x = tabulated(n, Sample{0}), y = tabulated(n, Sample{n}), z = tabulated(n, Sample{2 * n}),
          results = DeviceArray<float3>(1)] {
    cudaMemsetAsync(results.data(), 0, sizeof(float3));
    distance_moments<<<blocks, threads>>>(quads(x), quads(y), quads(z), n / 4, &results.data()->x);
    const float3 all = results.at(0);
    return Results{all.x, all.y, all.z};
  };
}

__global__ void payoffs(int count, float* result) {
  float total = 0;
  FOR_EACH_QUAD(i, count) {
    const float4 z = four_normals(static_cast<std::uint32_t>(i));
    for (const float each : {z.x, z.y, z.z, z.w}) total += fmaxf(expf(drift + volatility * each) - strike, 0);
  }
  add_to(result, total);
}

Run monte_carlo(int n) {
  return [n, total = DeviceArray<>(1)] {
    cudaMemsetAsync(total.data(), 0, sizeof(float));
    payoffs<<<blocks, threads>>>(n / 4, total);
    return Results{total.at(0) / static_cast<double>(n)};
  };
}

struct Vectors {
  float4 *x, *r, *p, *q;
  int count;
};

__global__ void start(Vectors v, const float4* b, float* rr) {
  float own = 0;
  FOR_EACH_QUAD(i, v.count) {
    const float4 value = b[i];
    v.x[i] = {};
    v.r[i] = v.p[i] = value;
    own += dot(value, value);
  }
  add_to(rr, own);
}

__global__ void apply(const float4* __restrict__ p, float4* __restrict__ q, int count, int width, float* pq) {
  float own = 0;
  FOR_EACH_QUAD(i, count) {
    const int col = i % width;
    const float4 c = p[i], up = p[i < width ? i + count - width : i - width],
                 down = p[i + width >= count ? col : i + width];
    const float left = p[col == 0 ? i + width - 1 : i - 1].w, right = p[col + 1 == width ? i - col : i + 1].x;
    const float4 product{
        diagonal * c.x - up.x - down.x - left - c.y, diagonal * c.y - up.y - down.y - c.x - c.z,
        diagonal * c.z - up.z - down.z - c.y - c.w, diagonal * c.w - up.w - down.w - c.z - right};
    q[i] = product;
    own += dot(c, product);
  }
  add_to(pq, own);
}

/// `dots` holds r.r, p.q and the next r.r.
__global__ void step(Vectors v, float* dots) {
  const float alpha = dots[0] / dots[1];
  float own = 0;
  FOR_EACH_QUAD(i, v.count) {
    const float4 x = axpy(alpha, v.p[i], v.x[i]), r = axpy(-alpha, v.q[i], v.r[i]);
    v.x[i] = x;
    v.r[i] = r;
    own += dot(r, r);
  }
  add_to(dots + 2, own);
}

__global__ void turn(Vectors v, const float* dots) {
  const int i = blockIdx.x * threads + threadIdx.x;
  if (i < v.count) v.p[i] = axpy(dots[2] / dots[0], v.p[i], v.r[i]);
}

Run conjugate_gradients(int side) {
  const int n = side * side;
  return [=, b = tabulated(n, RightSide{side}), work = DeviceArray<float4>(n),
          dots = DeviceArray<>(2 * iterations + 1)] {
    const int count = n / 4;
    const Vectors v{work.data(), work.data() + count, work.data() + 2 * count, work.data() + 3 * count,
                    count};
    cudaMemsetAsync(dots.data(), 0, (2 * iterations + 1) * sizeof(float));
    start<<<blocks, threads>>>(v, quads(b), dots);
    for (int i = 0; i < iterations; ++i) {
      apply<<<blocks, threads>>>(v.p, v.q, count, side / 4, dots.data() + 2 * i + 1);
      step<<<blocks, threads>>>(v, dots.data() + 2 * i);
      turn<<<(count + threads - 1) / threads, threads>>>(v, dots.data() + 2 * i);
    }
    return Results{dots.at(2 * iterations) / static_cast<double>(n)};
  };
}

} // namespace

Library with_cuda() { return {sum_of, argmin_of, distances, monte_carlo, conjugate_gradients}; }

} // namespace bench
