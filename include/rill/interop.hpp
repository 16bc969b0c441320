#pragma once

// Opt-in: host memory without copies, asynchronous transfers, and the application's own OpenCL objects.
#include <rill/launch/mapped.hpp>
#include <rill/launch/opencl.hpp>
#include <rill/launch/pending.hpp>
#include <rill/launch/wrapped.hpp>
