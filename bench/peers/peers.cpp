#include "peers/peers.hpp"

#include "peers/cuda.hpp"
#include "peers/host.hpp"
#include "peers/opencl.hpp"

#include <stdexcept>
#include <utility>

namespace bench {
namespace {

MakePeer find_peer(const std::string& name) {
  if (name == "opencl") return [](const Problem& problem) { return opencl_trial(problem); };
#ifdef RILL_BENCH_OPENMP
  if (name == "openmp" && on_cpu())
    return [](const Problem& problem) { return host_trial(problem, {&loop_kernels(), &simd_kernels()}); };
#endif
#ifdef RILL_BENCH_ISPC
  if (name == "ispc" && on_cpu())
    return [](const Problem& problem) { return host_trial(problem, {&ispc_kernels()}); };
#endif
#ifdef RILL_BENCH_CUDA
  if (name == "cuda" && has_cuda()) return [](const Problem& problem) { return cuda_trial(problem); };
#endif
  if (name != "openmp" && name != "ispc" && name != "cuda")
    throw std::invalid_argument("there is no peer " + name);
  return {};
}

} // namespace

bool has_cuda() {
#ifdef RILL_BENCH_CUDA
  return !on_cpu() && select_cuda_device(device_name());
#else
  return false;
#endif
}

PeerWork::PeerWork(Work& work, std::function<const Problem&()> problem)
    : work_(&work), problem_(std::move(problem)) {}

PeerWork& PeerWork::against(const std::string& peer, Goal goal) {
  return against(peer, find_peer(peer), goal);
}

PeerWork& PeerWork::against(const std::string& peer, const MakePeer& make, Goal goal) {
  if (make)
    work_->add(
        peer, [make, problem = problem_] { return make(problem()); }, goal);
  return *this;
}

} // namespace bench
