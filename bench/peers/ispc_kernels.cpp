#include "peers/host_kernels.hpp"

#include "ispc_kernels.h"
#include "kernel_names.inc"

const bench::HostKernels& bench::ispc_kernels() {
  using namespace ispc;
  static const HostKernels kernels{RILL_BENCH_PORTABLE_KERNELS(RILL_BENCH_HOST_KERNEL)};
  return kernels;
}
