#include "job.hpp"

#include <cufft.h>

#include <stdexcept>
#include <string>

namespace bench {
namespace {

void require(int status) {
  if (status != 0) throw std::runtime_error("CUDA or cuFFT gave the error " + std::to_string(status));
}

std::shared_ptr<float> allocate(std::size_t count, const float* contents = nullptr) {
  float* floats = nullptr;
  require(cudaMalloc(&floats, count * sizeof(float)));
  if (contents != nullptr)
    require(cudaMemcpy(floats, contents, count * sizeof(float), cudaMemcpyHostToDevice));
  return {floats, cudaFree};
}

float2* pairs(const std::shared_ptr<float>& floats) { return reinterpret_cast<float2*>(floats.get()); }

__device__ float2 product(float2 a, float2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

/// Two elements for each thread, since one would not reach the memory's bandwidth.
__global__ void multiply(float4* spectrum, const float2* gains, unsigned bins, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float4 x = spectrum[i];
  const float2 a = product({x.x, x.y}, gains[2 * i % bins]);
  const float2 b = product({x.z, x.w}, gains[(2 * i + 1) % bins]);
  spectrum[i] = {a.x, a.y, b.x, b.y};
}

class CufftTrial : public QueuedTrial {
public:
  explicit CufftTrial(const Job& job)
      : job_(job), input_(allocate(job.floats(), input_of(job).data())), output_(allocate(job.floats())),
        forward_(plan(job.is_real ? CUFFT_R2C : CUFFT_C2C)),
        backward_(plan(job.is_real ? CUFFT_C2R : CUFFT_C2C)) {
    if (job.taps == 0) return;
    spectrum_ = allocate(std::size_t{2} * job.bins() * job.batch);
    gains_ = allocate(std::size_t{2} * job.bins(), gains_of(job).data());
  }
  ~CufftTrial() override {
    cufftDestroy(forward_);
    cufftDestroy(backward_);
  }

  void run() override {
    float2* const spectrum = pairs(job_.taps == 0 ? output_ : spectrum_);
    require(job_.is_real ? cufftExecR2C(forward_, input_.get(), spectrum)
                         : cufftExecC2C(forward_, pairs(input_), spectrum, CUFFT_FORWARD));
    if (job_.taps == 0) return;
    const unsigned count = job_.batch / 2 * job_.bins();
    multiply<<<(count + 255) / 256, 256>>>(reinterpret_cast<float4*>(spectrum), pairs(gains_), job_.bins(),
                                           count);
    require(job_.is_real ? cufftExecC2R(backward_, spectrum, output_.get())
                         : cufftExecC2C(backward_, spectrum, pairs(output_), CUFFT_INVERSE));
  }
  void finish() override { require(cudaDeviceSynchronize()); }
  void check() override {
    check_output(job_, [&](std::size_t first, std::span<float> floats) {
      require(cudaMemcpy(floats.data(), output_.get() + first, floats.size_bytes(), cudaMemcpyDeviceToHost));
    });
  }

private:
  cufftHandle plan(cufftType type) const {
    std::vector<int> extents = job_.extents();
    cufftHandle handle = 0;
    require(cufftPlanMany(&handle, static_cast<int>(extents.size()), extents.data(), nullptr, 1, 0, nullptr,
                          1, 0, type, job_.batch));
    return handle;
  }

  Job job_;
  std::shared_ptr<float> input_;
  std::shared_ptr<float> output_;
  std::shared_ptr<float> spectrum_;
  std::shared_ptr<float> gains_;
  cufftHandle forward_;
  cufftHandle backward_;
};

} // namespace

std::unique_ptr<Trial> cufft_trial(const Job& job) { return std::make_unique<CufftTrial>(job); }

} // namespace bench
