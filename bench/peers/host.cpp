#include "peers/host.hpp"

#include <omp.h>

#include <algorithm>
#include <array>

namespace bench {
namespace {

struct alignas(64) CacheLine {
  std::array<std::byte, 64> bytes;
};

class HostTrial : public ProblemTrial {
public:
  HostTrial(const Problem& problem, const std::vector<const HostKernels*>& forms) : ProblemTrial(problem) {
    for (const HostKernels* form : forms) forms_.push_back(form->at(problem.kernel));
    for (const Argument& argument : problem.arguments)
      addresses_.push_back(arrays_.emplace_back(argument.bytes.size() / sizeof(CacheLine) + 1).data());
    ProblemTrial::reset();
  }
  ~HostTrial() override { stop_openmp_threads(); }

  void run() override {
    const HostKernel kernel = forms_[variant_ / 2];
    const bool is_dynamic = variant_ % 2 == 1;
    const int outer = problem().domain.front();
    const int wanted = omp_get_max_threads() * (is_dynamic ? 16 : 1);
    // Slices of one dimension start on whole vectors.
    const int multiple = problem().domain.size() == 1 ? 64 : 1;
    const int step = ((outer + wanted - 1) / wanted + multiple - 1) / multiple * multiple;
    omp_set_schedule(is_dynamic ? omp_sched_dynamic : omp_sched_static, 1);
#pragma omp parallel
    {
      Parameters parameters(problem(), addresses_);
#pragma omp for schedule(runtime) nowait
      for (int begin = 0; begin < outer; begin += step) {
        parameters.set_slice(begin, std::min(begin + step, outer));
        kernel(parameters.values());
      }
    }
  }
  void finish() override {}

private:
  [[nodiscard]] int variants() const override { return static_cast<int>(forms_.size()) * 2; }
  void select(int variant) override { variant_ = static_cast<std::size_t>(variant); }

  void upload(std::size_t argument, std::span<const std::byte> bytes) override {
    std::memcpy(addresses_[argument], bytes.data(), bytes.size());
  }
  void download(std::size_t argument, std::span<std::byte> bytes) override {
    std::memcpy(bytes.data(), addresses_[argument], bytes.size());
  }

  std::vector<HostKernel> forms_;
  std::vector<std::vector<CacheLine>> arrays_;
  std::vector<void*> addresses_;
  std::size_t variant_ = 0;
};

} // namespace

std::unique_ptr<Trial> host_trial(const Problem& problem, const std::vector<const HostKernels*>& forms) {
  return std::make_unique<HostTrial>(problem, forms);
}

void stop_openmp_threads() { omp_pause_resource_all(omp_pause_soft); }

} // namespace bench
