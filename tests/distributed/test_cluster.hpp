#pragma once

#include <rill/distributed/distributed.hpp>

#include <cstddef>
#include <functional>
#include <vector>

namespace test {

/// The devices of the default one's name, or all of them if one is a GPU. At least two queues.
inline rill::Cluster local_cluster(double (*weight)(std::size_t part)) {
  std::vector<rill::Device> chosen;
  for (const rill::Device& device : rill::devices())
    if (rill::default_device().is_gpu() || device.name() == rill::default_device().name())
      chosen.push_back(device);
  if (chosen.size() == 1) chosen.push_back(chosen[0].new_queue());
  std::vector<double> weights;
  for (std::size_t part = 0; part < chosen.size(); ++part) weights.push_back(weight(part));
  return rill::Cluster(chosen, weights);
}

/// The program for MPI replaces it.
inline rill::Cluster (*make_cluster)(double (*weight)(std::size_t part)) = local_cluster;

inline rill::Cluster even_cluster() {
  return make_cluster([](std::size_t /*part*/) { return 1.0; });
}
/// The third part has no rows.
inline rill::Cluster uneven_cluster() {
  return make_cluster([](std::size_t part) { return part == 0 ? 5.0 : part == 2 ? 0.0 : 1.0; });
}

} // namespace test
