#pragma once

#include <cstdint>
#include <functional>
#include <vector>

// What the contenders share. Each makes its own data from `sample`, and each run ends with its results on the
// host.

#ifdef __CUDACC__
#define BENCH_ANYWHERE __host__ __device__
#else
#define BENCH_ANYWHERE
#endif

namespace bench {

using Results = std::vector<double>;
using Run = std::function<Results()>;

/// A number in [0, 1), as code that C++, CUDA, OpenCL and Rill can all compile.
#define BENCH_SCRAMBLED(i) ((((i) + 1U) * 2654435761U ^ ((i)*2246822519U >> 15U)) * 3266489917U >> 8U)
BENCH_ANYWHERE inline float sample(std::uint32_t i) {
  return static_cast<float>(BENCH_SCRAMBLED(i)) * 0x1p-24F;
}

/// Monte Carlo: the mean of max(exp(drift + volatility * z) - strike, 0) over normal z.
inline constexpr float drift = 0.03F;
inline constexpr float volatility = 0.2F;
inline constexpr float strike = 1.05F;

/// Conjugate gradients: the five-point operator on a square that wraps around, and a right side with this
/// period. The result is the mean square of the last residual.
inline constexpr float diagonal = 4.25F;
inline constexpr int period = 64;
inline constexpr int iterations = 6;
BENCH_ANYWHERE inline float right_side(int row, int col) {
  return sample(static_cast<std::uint32_t>(row % period * period + col % period));
}

/// The contenders of one library. `distances` gives the sum, the sum of squares and the greatest of the
/// lengths of n points, whose coordinates are three runs of n samples. The programs make one call for each
/// step.
struct Library {
  Run (*sum)(int n) = nullptr;
  /// Gives the position.
  Run (*argmin)(int n) = nullptr;
  Run (*distances)(int n) = nullptr;
  Run (*monte_carlo)(int n) = nullptr;
  Run (*conjugate_gradients)(int side) = nullptr;
};

Library with_rill();
Library with_openmp();
Library with_boost_compute();
Library with_thrust();
/// CUB's reductions, and the programs fused by hand.
Library with_cuda();

} // namespace bench
