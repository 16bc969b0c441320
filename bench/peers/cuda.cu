#include "peers/cuda.hpp"

#include "kernel_names.inc"
#include "peers/dialects/cuda.cuh"
#include "peers/groups.hpp"

#include <map>
#include <stdexcept>
#include <utility>

namespace bench {
namespace dialect {
#include "portable_kernels.inc"
} // namespace dialect

namespace {

using Enqueue = std::function<void(const std::vector<void*>&)>;

#define RILL_BENCH_CUDA_KERNEL(name) {#name, reinterpret_cast<const void*>(dialect::name)},
const std::map<std::string, const void*> kernels{RILL_BENCH_PORTABLE_KERNELS(RILL_BENCH_CUDA_KERNEL)};

void require(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

class CudaTrial : public ProblemTrial {
public:
  CudaTrial(const Problem& problem, Enqueue enqueue) : ProblemTrial(problem), enqueue_(std::move(enqueue)) {
    for (const Argument& argument : problem.arguments) {
      void* address = nullptr;
      if (argument.is_array()) require(cudaMalloc(&address, argument.bytes.size()));
      owners_.emplace_back(address, cudaFree);
      addresses_.push_back(address);
    }
    ProblemTrial::reset();
  }

  void run() override { enqueue_(addresses_); }
  void finish() override { require(cudaDeviceSynchronize()); }

protected:
  [[nodiscard]] const std::vector<void*>& addresses() const { return addresses_; }

private:
  void upload(std::size_t argument, std::span<const std::byte> bytes) override {
    require(cudaMemcpy(addresses_[argument], bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  }
  void download(std::size_t argument, std::span<std::byte> bytes) override {
    require(cudaMemcpy(bytes.data(), addresses_[argument], bytes.size(), cudaMemcpyDeviceToHost));
  }

  Enqueue enqueue_;
  std::vector<std::shared_ptr<void>> owners_;
  std::vector<void*> addresses_;
};

class KernelTrial : public CudaTrial {
public:
  explicit KernelTrial(const Problem& problem)
      : CudaTrial(problem, {}), kernel_(kernels.at(problem.kernel)), parameters_(problem, addresses()),
        groups_(group_shapes(problem, false)), group_(groups_.front()) {}

  void run() override {
    const dim3 grid(groups_over(parameters_.cols(), group_[0]), groups_over(parameters_.rows(), group_[1]),
                    parameters_.planes());
    require(
        cudaLaunchKernel(kernel_, grid, dim3(group_[0], group_[1]), parameters_.values().data(), 0, nullptr));
  }

private:
  [[nodiscard]] int variants() const override { return static_cast<int>(groups_.size()); }
  void select(int variant) override { group_ = groups_.at(variant); }

  const void* kernel_;
  Parameters parameters_;
  std::vector<GroupShape> groups_;
  GroupShape group_;
};

} // namespace

bool select_cuda_device(const std::string& name) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return false;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    require(cudaGetDeviceProperties(&properties, device));
    if (name == properties.name) return cudaSetDevice(device) == cudaSuccess;
  }
  return false;
}

std::unique_ptr<Trial> cuda_trial(const Problem& problem) { return std::make_unique<KernelTrial>(problem); }

std::unique_ptr<Trial> cuda_trial(const Problem& problem, Enqueue enqueue) {
  return std::make_unique<CudaTrial>(problem, std::move(enqueue));
}

} // namespace bench
