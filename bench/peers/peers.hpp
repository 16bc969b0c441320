#pragma once

#include "harness/problem.hpp"
#include "harness/suite.hpp"

#include <functional>
#include <memory>
#include <string>

namespace bench {

using MakePeer = std::function<std::unique_ptr<Trial>(const Problem&)>;

/// Adds peers to a row of the table.
class PeerWork {
public:
  PeerWork(Work& work, std::function<const Problem&()> problem);

  /// Adds "opencl", "openmp", "ispc" or "cuda", running the problem's kernel of peers/kernels/, if that peer
  /// was built and runs on the device.
  PeerWork& against(const std::string& peer, Goal goal = {});
  /// Adds a peer with code of its own, unless `make` is empty.
  PeerWork& against(const std::string& peer, const MakePeer& make, Goal goal = {});

  [[nodiscard]] Work& work() const { return *work_; }

private:
  Work* work_;
  std::function<const Problem&()> problem_;
};

/// Whether the CUDA peers were built, and the device is a GPU that they can use.
bool has_cuda();

} // namespace bench
