#include "job.hpp"

#include "peers/opencl.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/lambda.hpp>

namespace bench {
namespace {

namespace compute = boost::compute;

class BoostRunner : public Runner {
public:
  explicit BoostRunner(const Job& job)
      : job_(job), count_(job.input.size()), first_(allocate()), second_(allocate()) {
    write(first_, job.input);
  }

  void restore() override {
    write(first_, job_.input);
    if (job_.algorithm == Algorithm::SortByKey) write(second_, positions(count_));
  }
  void run() override {
    const auto floats = [](const compute::buffer& buffer, std::size_t index) {
      return compute::make_buffer_iterator<float>(buffer, index);
    };
    const auto words = [](const compute::buffer& buffer, std::size_t index) {
      return compute::make_buffer_iterator<compute::uint_>(buffer, index);
    };
    const std::size_t n = job_.input.size();
    if (job_.algorithm == Algorithm::Scan)
      compute::inclusive_scan(floats(first_, 0), floats(first_, n), floats(second_, 0), queue_);
    else if (job_.algorithm == Algorithm::Filter)
      count_ = compute::copy_if(floats(first_, 0), floats(first_, n), floats(second_, 0),
                                compute::_1 < threshold, queue_)
                   .get_index();
    else if (job_.algorithm == Algorithm::Sort)
      compute::sort(words(first_, 0), words(first_, n), queue_);
    else
      compute::sort_by_key(words(first_, 0), words(first_, n), words(second_, 0), queue_);
  }
  void finish() override { queue_.finish(); }
  Result result() override {
    if (job_.algorithm < Algorithm::Sort) return {read(second_)};
    return {read(first_), read(second_)};
  }

private:
  [[nodiscard]] compute::buffer allocate() const {
    return {queue_.get_context(), count_ * sizeof(std::uint32_t)};
  }
  void write(const compute::buffer& buffer, const Words& words) {
    queue_.enqueue_write_buffer(buffer, 0, buffer.size(), words.data());
  }
  Words read(const compute::buffer& buffer) {
    Words words(count_);
    queue_.enqueue_read_buffer(buffer, 0, count_ * sizeof(std::uint32_t), words.data());
    return words;
  }

  compute::command_queue& queue_ = opencl_queue();
  const Job& job_;
  /// Of the result.
  std::size_t count_;
  compute::buffer first_;
  compute::buffer second_;
};

} // namespace

std::unique_ptr<Runner> boost_runner(const Job& job) { return std::make_unique<BoostRunner>(job); }

} // namespace bench
