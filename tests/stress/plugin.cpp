#include "kernels.hpp"

/// Leaves launches pending on a static buffer.
extern "C" __attribute__((visibility("default"))) bool run_plugin() {
  static rill::Buffer<int> kept(1 << 20);
  const bool is_right = stress::adds_up();
  for (int i = 0; i < 10; ++i) stress::add(1, kept);
  return is_right;
}
