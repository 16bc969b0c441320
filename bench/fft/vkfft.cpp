#include "opencl_trial.hpp"

#include <boost/compute/platform.hpp>

// Its OpenCL back end.
#define VKFFT_BACKEND 3
#include <vkFFT.h>

namespace bench {
namespace {

class VkfftTrial : public OpenclFftTrial {
public:
  explicit VkfftTrial(const Job& job) : OpenclFftTrial(job) {
    VkFFTConfiguration configuration{};
    configuration.FFTdim = job.extents().size();
    configuration.size[0] = job.length;
    configuration.size[1] = job.height;
    configuration.numberBatches = job.batch;
    configuration.platform = &platform_;
    configuration.device = &device_;
    configuration.context = &context_;
    // Tables are faster than sines on a CPU, and more exact.
    configuration.useLUT = 1;
    configuration.isInputFormatted = 1;
    configuration.inputBuffer = &input.get();
    configuration.inputBufferSize = &bytes_;
    configuration.buffer = &output.get();
    configuration.bufferSize = &bytes_;
    configuration.makeForwardPlanOnly = 1;
    require(initializeVkFFT(&application_, configuration));
  }
  ~VkfftTrial() override { deleteVkFFT(&application_); }

  void run() override {
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue_;
    require(VkFFTAppend(&application_, -1, &launch));
  }

private:
  cl_command_queue queue_ = opencl_queue().get();
  cl_context context_ = opencl_queue().get_context().get();
  cl_device_id device_ = opencl_queue().get_device().id();
  cl_platform_id platform_ = opencl_queue().get_device().platform().id();
  std::uint64_t bytes_ = input.size();
  VkFFTApplication application_{};
};

} // namespace

std::unique_ptr<Trial> vkfft_trial(const Job& job) { return std::make_unique<VkfftTrial>(job); }

} // namespace bench
