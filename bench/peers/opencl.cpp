#include "peers/opencl.hpp"

#include "harness/suite.hpp"
#include "peers/groups.hpp"

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/kernel.hpp>
#include <boost/compute/program.hpp>
#include <boost/compute/system.hpp>

#include <map>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

namespace compute = boost::compute;

using Enqueue = std::function<void(const std::vector<compute::buffer>&)>;

const std::string& text_of(const std::string& name) {
  static const std::map<std::string, std::string> texts{
#include "opencl_texts.inc"
  };
  return texts.at(name);
}

compute::device find_device() {
  for (const compute::device& device : compute::system::devices())
    if (device.name().find(device_name()) != std::string::npos) return device;
  throw std::runtime_error("OpenCL lists no device " + device_name());
}

class OpenclTrial : public ProblemTrial {
public:
  OpenclTrial(const Problem& problem, Enqueue enqueue) : ProblemTrial(problem), enqueue_(std::move(enqueue)) {
    for (const Argument& argument : problem.arguments)
      buffers_.push_back(argument.is_array()
                             ? compute::buffer(opencl_queue().get_context(), argument.bytes.size())
                             : compute::buffer());
    ProblemTrial::reset();
  }

  void run() override { enqueue_(buffers_); }
  void finish() override { opencl_queue().finish(); }

protected:
  [[nodiscard]] const std::vector<compute::buffer>& buffers() const { return buffers_; }

private:
  void upload(std::size_t argument, std::span<const std::byte> bytes) override {
    opencl_queue().enqueue_write_buffer(buffers_[argument], 0, bytes.size(), bytes.data());
  }
  void download(std::size_t argument, std::span<std::byte> bytes) override {
    opencl_queue().enqueue_read_buffer(buffers_[argument], 0, bytes.size(), bytes.data());
  }

  Enqueue enqueue_;
  std::vector<compute::buffer> buffers_;
};

class KernelTrial : public OpenclTrial {
public:
  explicit KernelTrial(const Problem& problem)
      : OpenclTrial(problem, {}), groups_(group_shapes(problem, on_cpu())), queue_(opencl_queue().get()) {
    std::erase_if(groups_, [](GroupShape group) {
      return group[0] * group[1] > opencl_queue().get_device().max_work_group_size();
    });
  }

  void run() override {
    if (kernel_.get() == nullptr) select(0);
    const cl_int error =
        clEnqueueNDRangeKernel(queue_, kernel_.get(), static_cast<cl_uint>(problem().domain.size()), nullptr,
                               global_.data(), local_.data(), 0, nullptr, nullptr);
    if (error != CL_SUCCESS) throw compute::opencl_error(error);
  }

private:
  [[nodiscard]] int variants() const override { return static_cast<int>(groups_.size()); }

  void select(int variant) override {
    std::vector<void*> handles;
    for (const compute::buffer& buffer : buffers()) handles.push_back(buffer.get());
    Parameters parameters(problem(), handles);

    const GroupShape group = groups_.at(static_cast<std::size_t>(variant));
    local_ = {group[0], group[1], 1};
    global_ = {groups_over(parameters.cols(), group[0]) * group[0],
               groups_over(parameters.rows(), group[1]) * group[1],
               static_cast<std::size_t>(parameters.planes())};
    // The test for instances past the end is left out where the groups fit exactly.
    const bool fits =
        std::cmp_equal(global_[0], parameters.cols()) && std::cmp_equal(global_[1], parameters.rows());
    if (!programs_.contains(fits)) programs_[fits] = build(fits);

    kernel_ = programs_[fits].create_kernel(problem().kernel);
    for (std::size_t i = 0; i < parameters.values().size(); ++i)
      kernel_.set_arg(i, parameters.sizes()[i], parameters.values()[i]);
  }

  [[nodiscard]] compute::program build(bool fits) const {
    compute::program program = compute::program::create_with_source(
        text_of("opencl") + text_of(problem().kernel), opencl_queue().get_context());
    try {
      program.build(fits ? "-DFITS=1" : "-DFITS=0");
    } catch (const compute::opencl_error&) {
      throw std::runtime_error(program.build_log());
    }
    return program;
  }

  std::vector<GroupShape> groups_;
  cl_command_queue queue_;
  std::map<bool, compute::program> programs_;
  compute::kernel kernel_;
  std::array<std::size_t, 3> global_{};
  std::array<std::size_t, 3> local_{};
};

} // namespace

compute::command_queue& opencl_queue() {
  static const compute::device device = find_device();
  // Intel's runtime ends a context that only a queue refers to.
  static const compute::context context(device);
  static compute::command_queue queue(context, device);
  return queue;
}

std::unique_ptr<Trial> opencl_trial(const Problem& problem) { return std::make_unique<KernelTrial>(problem); }

std::unique_ptr<Trial> opencl_trial(const Problem& problem, Enqueue enqueue) {
  return std::make_unique<OpenclTrial>(problem, std::move(enqueue));
}

} // namespace bench
