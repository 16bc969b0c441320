#include "job.hpp"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <stdexcept>

namespace bench {
namespace {

void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

using DeviceWords = std::unique_ptr<std::uint32_t, cudaError_t (*)(void*)>;

DeviceWords allocate(std::size_t count) {
  std::uint32_t* words = nullptr;
  require(cudaMalloc(&words, count * sizeof *words));
  return {words, cudaFree};
}

struct IsBelow {
  __device__ bool operator()(float x) const { return x < threshold; }
};

/// Its scratch space and results are allocated beforehand, and the length of a filter's stays on the device.
class CubRunner : public Runner {
public:
  explicit CubRunner(const Job& job)
      : algorithm_(job.algorithm), n_(job.input.size()),
        values_count_(algorithm_ == Algorithm::SortByKey ? n_ : 1) {
    write(input_, job.input);
    write(values_, positions(values_count_));
    require(call(nullptr));
    scratch_ = allocate(scratch_bytes_ / 4 + 1);
  }

  void run() override { require(call(scratch_.get())); }
  void finish() override { require(cudaDeviceSynchronize()); }
  Result result() override {
    const Words values = read(moved_values_, values_count_);
    return {read(output_, algorithm_ == Algorithm::Filter      ? values[0]
                          : algorithm_ == Algorithm::Histogram ? bins
                                                               : n_),
            values};
  }

private:
  cudaError_t call(void* scratch) {
    const float* const floats = reinterpret_cast<const float*>(input_.get());
    float* const kept = reinterpret_cast<float*>(output_.get());
    const int n = static_cast<int>(n_);
    switch (algorithm_) {
    case Algorithm::Scan: return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes_, floats, kept, n);
    case Algorithm::Filter:
      return cub::DeviceSelect::If(scratch, scratch_bytes_, floats, kept, moved_values_.get(), n, IsBelow{});
    case Algorithm::Histogram:
      return cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes_, floats, output_.get(), bins + 1,
                                                 0.0F, 1.0F, n);
    case Algorithm::Sort:
      return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes_, input_.get(), output_.get(), n);
    default:
      return cub::DeviceRadixSort::SortPairs(scratch, scratch_bytes_, input_.get(), output_.get(),
                                             values_.get(), moved_values_.get(), n);
    }
  }

  static void write(const DeviceWords& target, const Words& words) {
    require(cudaMemcpy(target.get(), words.data(), words.size() * sizeof words[0], cudaMemcpyHostToDevice));
  }
  static Words read(const DeviceWords& source, std::size_t count) {
    Words words(count);
    require(cudaMemcpy(words.data(), source.get(), count * sizeof words[0], cudaMemcpyDeviceToHost));
    return words;
  }

  Algorithm algorithm_;
  std::size_t n_;
  std::size_t values_count_;
  DeviceWords input_ = allocate(n_);
  DeviceWords output_ = allocate(n_);
  DeviceWords values_ = allocate(values_count_);
  DeviceWords moved_values_ = allocate(values_count_);
  DeviceWords scratch_{nullptr, cudaFree};
  std::size_t scratch_bytes_ = 0;
};

} // namespace

std::unique_ptr<Runner> cub_runner(const Job& job) { return std::make_unique<CubRunner>(job); }

} // namespace bench
