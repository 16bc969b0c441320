#pragma once

#include "harness/problem.hpp"

#include <functional>
#include <memory>
#include <vector>

namespace boost::compute {
class buffer;
class command_queue;
} // namespace boost::compute

namespace bench {

/// A queue on the device that Rill uses, in a context that Rill does not.
boost::compute::command_queue& opencl_queue();

/// Runs the problem's kernel as OpenCL C, with the fastest of a few group shapes. A run is one raw enqueue.
std::unique_ptr<Trial> opencl_trial(const Problem& problem);

/// Runs `enqueue`, which gets a buffer for each of the problem's arguments that is an array.
std::unique_ptr<Trial> opencl_trial(const Problem& problem,
                                    std::function<void(const std::vector<boost::compute::buffer>&)> enqueue);

} // namespace bench
