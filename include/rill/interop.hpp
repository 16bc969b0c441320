#pragma once

// Opt-in: host memory without copies, asynchronous transfers, and the application's own OpenCL objects.
#include <rill/launch/host_memory.hpp>
#include <rill/launch/opencl.hpp>
