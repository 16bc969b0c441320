#pragma once

#include <cstring>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

// The kernels of peers/kernels/ as compiled for the host, each behind one signature.

namespace bench {

using HostKernel = void (*)(std::span<void*> parameters);
using HostKernels = std::map<std::string, HostKernel>;

/// Strict IEEE arithmetic.
const HostKernels& reference_kernels();
/// Fast math for this processor, with and without `omp simd` on the loop over instances.
const HostKernels& simd_kernels();
const HostKernels& loop_kernels();
const HostKernels& ispc_kernels();

template <class T>
T read_parameter(const void* value) {
  T result;
  std::memcpy(&result, value, sizeof(T));
  return result;
}

template <class... Parameters>
void call_with(void (*function)(Parameters...), std::span<void*> values) {
  if (values.size() != sizeof...(Parameters))
    throw std::logic_error("the problem's arguments do not fit its kernel");
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    function(read_parameter<Parameters>(values[Index])...);
  }(std::index_sequence_for<Parameters...>{});
}

} // namespace bench

#define RILL_BENCH_HOST_KERNEL(name) {#name, [](std::span<void*> values) { call_with(name, values); }},
