// A part of that application that includes the bindings before Rill, without exceptions.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <rill/interop.hpp>

bool sees_rill_errors() {
  const rill::Device device = rill::opencl::adopt(rill::opencl::queue(rill::default_device()));
  try {
    rill::opencl::wait_for(device, {cl::Event()});
    return false;
  } catch (const rill::DeviceError&) {
    return true;
  }
}
