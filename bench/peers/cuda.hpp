#pragma once

#include "harness/problem.hpp"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bench {

/// Makes the CUDA device of this name the current one. False if there is none.
bool select_cuda_device(const std::string& name);

/// Runs the problem's kernel as CUDA, with the fastest of a few block shapes.
std::unique_ptr<Trial> cuda_trial(const Problem& problem);

/// Runs `enqueue`, which gets a device address for each of the problem's arguments that is an array.
std::unique_ptr<Trial> cuda_trial(const Problem& problem,
                                  std::function<void(const std::vector<void*>&)> enqueue);

} // namespace bench
