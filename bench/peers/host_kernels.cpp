// Compiled once for each of reference_kernels, simd_kernels and loop_kernels, which RILL_BENCH_FORM names.

#include "peers/host_kernels.hpp"

#include "kernel_names.inc"
#include "peers/dialects/host.hpp"

namespace bench::dialect {
namespace {
#include "portable_kernels.inc"
#ifdef RILL_BENCH_REFERENCE
#include "opencl_only_kernels.inc"
#endif

const HostKernels kernels{RILL_BENCH_PORTABLE_KERNELS(RILL_BENCH_HOST_KERNEL)
#ifdef RILL_BENCH_REFERENCE
                              RILL_BENCH_OPENCL_ONLY_KERNELS(RILL_BENCH_HOST_KERNEL)
#endif
};
} // namespace
} // namespace bench::dialect

const bench::HostKernels& bench::RILL_BENCH_FORM() { return dialect::kernels; }
