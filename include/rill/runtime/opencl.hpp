#pragma once

// The runtime calls OpenCL's C interface. CL/opencl.hpp changes its inline functions with the macros of
// whoever includes it first, so using it here would tie Rill's error handling to the application's. The
// newest declarations are exposed, so that the application may still include it afterwards for any version.
#pragma push_macro("CL_TARGET_OPENCL_VERSION")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_1_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#pragma push_macro("CL_USE_DEPRECATED_OPENCL_2_2_APIS")
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#endif
#include <CL/cl.h>
#pragma pop_macro("CL_TARGET_OPENCL_VERSION")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_1_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_1_2_APIS")
#pragma pop_macro("CL_USE_DEPRECATED_OPENCL_2_2_APIS")

#include <rill/core/error.hpp>
#include <rill/runtime/process.hpp>

#include <memory>
#include <string>
#include <type_traits>

namespace rill::runtime {

struct Release {
  void operator()(cl_context context) const { call(clReleaseContext, context); }
  void operator()(cl_command_queue queue) const { call(clReleaseCommandQueue, queue); }
  void operator()(cl_mem memory) const { call(clReleaseMemObject, memory); }
  void operator()(cl_program program) const { call(clReleaseProgram, program); }
  void operator()(cl_kernel kernel) const { call(clReleaseKernel, kernel); }
  void operator()(cl_event event) const { call(clReleaseEvent, event); }

private:
  template <class Function, class Object>
  static void call(Function release, Object object) {
    if (!is_forked.load(std::memory_order_relaxed)) release(object);
  }
};

/// Owns one reference to an OpenCL object.
template <class Object>
using Handle = std::unique_ptr<std::remove_pointer_t<Object>, Release>;

constexpr bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
         status == CL_OUT_OF_HOST_MEMORY;
}

[[noreturn]] inline void fail(cl_int status, const char* action) {
  throw DeviceError(std::string("the driver could not ") + action + " (OpenCL error " +
                    std::to_string(status) +
                    (is_out_of_memory(status) ? ": out of memory or resources)" : ")"));
}

/// `action` completes "the driver could not".
inline void require(cl_int status, const char* action) {
  if (status != CL_SUCCESS) fail(status, action);
}

/// Calls a function that makes an object and reports through its last parameter.
template <class Function, class... Arguments>
auto create(const char* action, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Handle<decltype(function(arguments..., &status))> made(function(arguments..., &status));
  require(status, action);
  return made;
}

/// The answer of a clGet...Info function, or zero if the driver has none.
template <class T, class Function, class... Arguments>
T query(Function function, Arguments... arguments) {
  T answer{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    if (function(arguments..., 0, nullptr, &size) != CL_SUCCESS) return answer;
    answer.resize(size + 1);
    function(arguments..., size, answer.data(), nullptr);
    answer.resize(answer.find('\0'));
  } else {
    function(arguments..., sizeof(T), &answer, nullptr);
  }
  return answer;
}

/// An event that completes when all the commands so far have.
inline Handle<cl_event> marker(cl_command_queue queue) {
  cl_event event = nullptr;
  require(clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event), "queue a marker");
  clFlush(queue);
  return Handle<cl_event>(event);
}

inline void wait_for(cl_event event) { require(clWaitForEvents(1, &event), "finish the queued work"); }

inline bool is_complete(cl_event event) {
  return query<cl_int>(clGetEventInfo, event, cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}) <=
         CL_COMPLETE;
}

} // namespace rill::runtime
