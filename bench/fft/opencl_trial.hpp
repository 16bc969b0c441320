#pragma once

#include "job.hpp"

#include "peers/opencl.hpp"

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>

#include <stdexcept>
#include <string>

namespace bench {

/// The buffers of a library that transforms through OpenCL.
class OpenclFftTrial : public QueuedTrial {
public:
  explicit OpenclFftTrial(const Job& job)
      : input(opencl_queue().get_context(), job.floats() * sizeof(float)),
        output(opencl_queue().get_context(), input.size()), job_(job) {
    opencl_queue().enqueue_write_buffer(input, 0, input.size(), input_of(job).data());
  }

  void finish() override { opencl_queue().finish(); }
  void check() override {
    check_output(job_, [&](std::size_t first, std::span<float> floats) {
      opencl_queue().enqueue_read_buffer(output, first * sizeof(float), floats.size_bytes(), floats.data());
    });
  }

protected:
  static void require(int status) {
    if (status != 0) throw std::runtime_error("the library gave the error " + std::to_string(status));
  }

  boost::compute::buffer input;
  boost::compute::buffer output;

private:
  Job job_;
};

} // namespace bench
