// Only the headers that it needs, which is the quickest way to compile it.
#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/lambda.hpp>

#include <vector>

namespace compute = boost::compute;
using compute::float4_;

int main() {
  std::vector<float4_> host(1000, float4_(1, 2, 3, 4));
  compute::vector<float4_> x(host), y(host), z(host.size());
  compute::transform(x.begin(), x.end(), y.begin(), z.begin(), compute::_1 * 2.0f + compute::_2);
  std::vector<float4_> result(host.size());
  compute::copy(z.begin(), z.end(), result.begin());
  return result.back()[3] == 12 ? 0 : 1;
}
