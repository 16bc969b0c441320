#include "link.hpp"

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>

namespace bench {
namespace {

class CudaLink : public Link {
public:
  explicit CudaLink(std::size_t count) : array_(count), other_(count) {}

  void upload(std::span<const int> host) override {
    move(array_.data().get(), host.data(), cudaMemcpyHostToDevice);
    finish();
  }
  void download(std::span<int> host) override {
    move(host.data(), array_.data().get(), cudaMemcpyDeviceToHost);
  }
  void fill(int value) override {
    thrust::fill(thrust::cuda::par_nosync, array_.begin(), array_.end(), value);
  }
  void copy() override {
    move(other_.data().get(), array_.data().get(), cudaMemcpyDeviceToDevice);
    array_.swap(other_);
  }
  void finish() override { cudaDeviceSynchronize(); }

private:
  void move(int* to, const int* from, cudaMemcpyKind kind) {
    cudaMemcpy(to, from, array_.size() * sizeof(int), kind);
  }

  thrust::device_vector<int> array_;
  thrust::device_vector<int> other_;
};

} // namespace

std::unique_ptr<Link> cuda_link(std::size_t count) { return std::make_unique<CudaLink>(count); }

} // namespace bench
