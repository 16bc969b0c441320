#pragma once

#include <rill/types/half.hpp>

#include <cmath>
#include <cstdint>

// The words of peers/kernels/ in C++. A call runs the slice [begin, end) of the outermost dimension.

#define KERNEL void
#define HELPER inline
#define UNIFORM
#define IN(type) const type* __restrict
#define OUT(type) type* __restrict
#define EXTENTS                                                                                              \
  [[maybe_unused]] int planes, [[maybe_unused]] int rows, [[maybe_unused]] int cols, int begin, int end

#ifdef RILL_BENCH_SIMD
#define INSTANCES _Pragma("omp simd")
#else
#define INSTANCES
#endif

#define EACH(i) INSTANCES for (int i = begin; i < end; ++i)
#define EACH_2D(y, x)                                                                                        \
  for (int y = begin; y < end; ++y) INSTANCES for (int x = 0; x < cols; ++x)
#define EACH_3D(z, y, x)                                                                                     \
  for (int z = begin; z < end; ++z)                                                                          \
    for (int y = 0; y < rows; ++y) INSTANCES for (int x = 0; x < cols; ++x)

namespace bench::dialect {

using uchar = std::uint8_t;
using uint = std::uint32_t;
using rill::half;
struct float2 {
  float x, y;
};
struct float4 {
  float x, y, z, w;
};

using std::exp, std::fabs, std::log, std::sin, std::sqrt;

// By value, because references keep the compiler from vectorising.
template <class T>
T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
T max(T a, T b) {
  return a < b ? b : a;
}
inline int clamp(int value, int low, int high) { return min(max(value, low), high); }
inline float rsqrt(float value) { return 1 / sqrt(value); }

} // namespace bench::dialect
