#pragma once

// Khronos's C++ classes, for applications that share OpenCL objects with Rill. An application that wants
// other settings includes CL/opencl.hpp first, or defines them first. Rill uses the classes only as handles.
#if !defined(CL_HPP_TARGET_OPENCL_VERSION) && !defined(CL_HPP_)
#define CL_HPP_TARGET_OPENCL_VERSION 120
#ifndef CL_HPP_MINIMUM_OPENCL_VERSION
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#endif
#endif

#include <rill/runtime/opencl.hpp>

#include <CL/opencl.hpp>
