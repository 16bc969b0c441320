#pragma once

#include <cstdint>

// The words of peers/kernels/ in CUDA.

#define KERNEL __global__ void
#define HELPER __device__ inline
#define UNIFORM
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__
#define EXTENTS int planes, int rows, int cols, int begin, int end

#define POSITION(axis) static_cast<int>(blockIdx.axis * blockDim.axis + threadIdx.axis)
#define EACH(i) if (const int i = POSITION(x); i < cols)
#define EACH_2D(row, col) if (const int row = POSITION(y), col = POSITION(x); row < rows && col < cols)
#define EACH_3D(plane, row, col)                                                                             \
  const int plane = POSITION(z);                                                                             \
  EACH_2D(row, col)

namespace bench::dialect {

using uchar = std::uint8_t;
using uint = std::uint32_t;

HELPER int clamp(int value, int low, int high) { return min(max(value, low), high); }

} // namespace bench::dialect
