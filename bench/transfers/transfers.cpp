// Moving data to, from and within a device, against the driver's own calls and CUDA's.

#include "link.hpp"

#include "harness/suite.hpp"
#include "peers/cuda.hpp"
#include "peers/opencl.hpp"

#include <rill/launch/buffer.hpp>

#include <boost/compute/command_queue.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace bench {
namespace {

class RillLink : public Link {
public:
  explicit RillLink(std::size_t count) : array_(count), other_(count) {}

  void upload(std::span<const int> host) override {
    array_.upload(host);
    finish();
  }
  void download(std::span<int> host) override { array_.download(host); }
  void fill(int value) override { array_.fill(value); }
  void copy() override {
    rill::copy(array_, other_);
    array_.swap(other_);
  }
  void finish() override { device_.finish(); }

private:
  rill::Device device_ = rill::default_device();
  rill::Buffer<int> array_;
  rill::Buffer<int> other_;
};

class OpenclLink : public Link {
public:
  explicit OpenclLink(std::size_t count)
      : bytes_(count * sizeof(int)), array_(queue_.get_context(), bytes_),
        other_(queue_.get_context(), bytes_) {}

  void upload(std::span<const int> host) override {
    clEnqueueWriteBuffer(queue_, array_.get(), CL_TRUE, 0, bytes_, host.data(), 0, nullptr, nullptr);
    finish();
  }
  void download(std::span<int> host) override {
    clEnqueueReadBuffer(queue_, array_.get(), CL_TRUE, 0, bytes_, host.data(), 0, nullptr, nullptr);
  }
  void fill(int value) override {
    clEnqueueFillBuffer(queue_, array_.get(), &value, sizeof value, 0, bytes_, 0, nullptr, nullptr);
  }
  void copy() override {
    clEnqueueCopyBuffer(queue_, array_.get(), other_.get(), 0, 0, bytes_, 0, nullptr, nullptr);
    std::swap(array_, other_);
  }
  void finish() override { queue_.finish(); }

private:
  boost::compute::command_queue& queue_ = opencl_queue();
  std::size_t bytes_;
  boost::compute::buffer array_;
  boost::compute::buffer other_;
};

enum class Action : std::uint8_t { Upload, Download, Fill, Copy };

class LinkTrial : public QueuedTrial {
public:
  LinkTrial(std::unique_ptr<Link> link, Action action, std::size_t count)
      : link_(std::move(link)), action_(action), expected_(count, 7), received_(count) {
    if (action != Action::Fill) std::iota(expected_.begin(), expected_.end(), 1);
    link_->upload(action == Action::Upload || action == Action::Fill ? received_ : expected_);
  }

  void run() override {
    switch (action_) {
    case Action::Upload: return link_->upload(expected_);
    case Action::Download: return link_->download(received_);
    case Action::Fill: return link_->fill(expected_[0]);
    case Action::Copy: return link_->copy();
    }
  }
  void finish() override { link_->finish(); }
  void check() override {
    // An even number of copies that did nothing would end on the first array.
    for (int round = 0; round < (action_ == Action::Copy ? 2 : 1); ++round) {
      if (action_ == Action::Copy) link_->copy();
      if (action_ != Action::Download) link_->download(received_);
      if (received_ != expected_) throw std::runtime_error("the data did not arrive");
    }
  }

private:
  std::unique_ptr<Link> link_;
  Action action_;
  std::vector<int> expected_;
  std::vector<int> received_;
};

void add(Suite& suite, const std::string& name, Action action, std::size_t bytes, Goal opencl_goal,
         [[maybe_unused]] Goal cuda_goal = {}) {
  const auto trial = [=](std::unique_ptr<Link> (*make)(std::size_t)) {
    return
        [=] { return std::make_unique<LinkTrial>(make(bytes / sizeof(int)), action, bytes / sizeof(int)); };
  };
  Work& work = suite.add(
      name + "_" + (bytes >= 1 << 20 ? std::to_string(bytes >> 20) + "MiB" : std::to_string(bytes) + "B"));
  if (bytes <= 4 << 20) work.in_turns(11);
  work.add("rill", trial([](std::size_t count) -> std::unique_ptr<Link> {
             return std::make_unique<RillLink>(count);
           }));
  work.add("opencl", trial([](std::size_t count) -> std::unique_ptr<Link> {
             return std::make_unique<OpenclLink>(count);
           }),
           opencl_goal);
#ifdef RILL_BENCH_CUDA
  if (select_cuda_device(device_name())) work.add("cuda", trial(cuda_link), cuda_goal);
#endif
}

} // namespace

void describe(Suite& suite) {
  constexpr Goal near_raw{1 / 1.2, 1 / 1.2};
  for (const auto& [name, action] :
       {std::pair{"upload", Action::Upload}, std::pair{"download", Action::Download}}) {
    for (const std::size_t bytes : {4U, 64U << 10, 1U << 20, 4U << 20, 32U << 20})
      add(suite, name, action, bytes, near_raw);
    add(suite, name, action, static_cast<std::size_t>(sized(1 << 28, 1 << 30)), near_raw, {.gpu = 3});
  }
  for (const auto& [name, action] : {std::pair{"fill", Action::Fill}, std::pair{"copy", Action::Copy}})
    for (const int bytes : {4 << 10, 4 << 20, sized(64 << 20, 256 << 20)})
      add(suite, name, action, static_cast<std::size_t>(bytes), near_raw);
}

} // namespace bench
