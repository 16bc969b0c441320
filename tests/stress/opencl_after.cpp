// An application that includes the bindings after Rill, for a newer OpenCL and with exceptions.

#include "kernels.hpp"

// In the header-only form, <rill/rill.hpp> brings this in.
#include <rill/runtime/opencl.hpp>

#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

bool sees_rill_errors();

int main() {
  try {
    cl::CommandQueue().finish();
    return 1;
  } catch (const cl::Error&) {
    return stress::adds_up() && sees_rill_errors() ? 0 : 1;
  }
}
