#include "libraries.hpp"

#include "peers/host_kernels.hpp"
#include "peers/opencl.hpp"

#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>

namespace bench {
namespace {

namespace compute = boost::compute;

template <class T>
std::unique_ptr<Trial> saxpy_of(const Problem& problem) {
  const float a = read_parameter<float>(problem.arguments[0].bytes.data());
  return opencl_trial(problem, [a](const std::vector<compute::buffer>& buffers) {
    const auto at = [&](std::size_t argument, std::size_t index) {
      return compute::make_buffer_iterator<T>(buffers[argument], index);
    };
    compute::transform(at(1, 0), at(1, buffers[1].size() / sizeof(T)), at(2, 0), at(3, 0),
                       compute::_1 * a + compute::_2, opencl_queue());
  });
}

} // namespace

std::unique_ptr<Trial> boost_saxpy(const Problem& problem, int width) {
  // Boost.Compute has no float3, so its users see such an array as floats.
  return width == 4 ? saxpy_of<compute::float4_>(problem) : saxpy_of<float>(problem);
}

} // namespace bench
