#include "opencl_trial.hpp"

#include <clFFT.h>

#include <array>

namespace bench {
namespace {

class ClfftTrial : public OpenclFftTrial {
public:
  explicit ClfftTrial(const Job& job) : OpenclFftTrial(job) {
    clfftSetupData setup;
    require(clfftInitSetupData(&setup));
    require(clfftSetup(&setup));
    const std::array<std::size_t, 2> lengths{static_cast<std::size_t>(job.length),
                                             static_cast<std::size_t>(job.height)};
    require(clfftCreateDefaultPlan(&plan_, opencl_queue().get_context(),
                                   job.height == 1 ? CLFFT_1D : CLFFT_2D, lengths.data()));
    require(clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE));
    require(clfftSetPlanBatchSize(plan_, job.batch));
    require(clfftSetPlanDistance(plan_, lengths[0] * lengths[1], lengths[0] * lengths[1]));
    require(clfftBakePlan(plan_, 1, &queue_, nullptr, nullptr));
  }
  ~ClfftTrial() override {
    clfftDestroyPlan(&plan_);
    clfftTeardown();
  }

  void run() override {
    require(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &queue_, 0, nullptr, nullptr, &input.get(),
                                  &output.get(), nullptr));
  }

private:
  cl_command_queue queue_ = opencl_queue().get();
  clfftPlanHandle plan_ = 0;
};

} // namespace

std::unique_ptr<Trial> clfft_trial(const Job& job) { return std::make_unique<ClfftTrial>(job); }

} // namespace bench
