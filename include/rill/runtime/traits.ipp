#pragma once

#include <rill/runtime/traits.hpp>

#include <algorithm>
#include <cstdlib>

namespace rill::runtime {

RILL_DECL Traits::Traits(cl_device_id device) : id(device) {
  const auto text = [&](cl_device_info what) { return query<std::string>(clGetDeviceInfo, id, what); };
  const auto word = [&](cl_device_info what) { return query<cl_uint>(clGetDeviceInfo, id, what); };
  const auto bits = [&](cl_device_info what) { return query<std::int64_t>(clGetDeviceInfo, id, what); };
  const auto size = [&](cl_device_info what) {
    return static_cast<std::int64_t>(query<std::size_t>(clGetDeviceInfo, id, what));
  };
  const auto platform_text = [&](cl_platform_info what) {
    return query<std::string>(clGetPlatformInfo,
                              query<cl_platform_id>(clGetDeviceInfo, id, cl_device_info{CL_DEVICE_PLATFORM}),
                              what);
  };
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  const auto has = [&](const char* extension) { return extensions.find(extension) != std::string::npos; };
  const std::string platform = platform_text(CL_PLATFORM_NAME);

  name = text(CL_DEVICE_NAME);
  driver = platform + " " + text(CL_DRIVER_VERSION);
  identity =
      name + "\n" + driver + "\n" + text(CL_DEVICE_VERSION) + "\n" + platform_text(CL_PLATFORM_VERSION);
  is_cpu = (bits(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  is_gpu = (bits(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  rounds_division = (bits(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  compiles_at_launch = platform == "Portable Computing Language";
  writes_host_memory = compiles_at_launch && is_cpu;
  has_loose_threads = compiles_at_launch && is_cpu;
  outlives_statics = compiles_at_launch;
  breaks_optimised_code = platform == "Oclgrind";
  memory_bytes = bits(CL_DEVICE_GLOBAL_MEM_SIZE);
  max_buffer_bytes = bits(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  base_alignment = std::max<std::int64_t>(128, word(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);

  // A GPU with memory of its own comes first, then any GPU, then the CPUs in the order listed.
  const bool is_discrete = word(CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_FALSE;
  if (is_gpu && !is_cpu)
    merit = (std::int64_t{is_discrete ? 2 : 1} << 40) +
            std::int64_t{word(CL_DEVICE_MAX_COMPUTE_UNITS)} * word(CL_DEVICE_MAX_CLOCK_FREQUENCY);
  else
    merit = is_cpu ? 1 : 0;

  // From cl_nv_device_attribute_query. The warp instructions that Rill prints need compute capability 7.
  constexpr cl_device_info compute_capability_major = 0x4000;
  constexpr cl_device_info warp_size = 0x4003;
  const bool is_intel_cpu = is_cpu && platform.starts_with("Intel");
  const bool is_nvidia = platform == "NVIDIA CUDA" && has("cl_nv_device_attribute_query");
  const int lanes = static_cast<int>(std::max(1U, word(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)));

  for (const Plan plan : {Plan::Plain, Plan::Cpu, Plan::Gpu})
    targets[static_cast<std::size_t>(plan)] = {
        .plan = plan,
        .is_cpu = is_cpu,
        .has_double = has("cl_khr_fp64"),
        .has_atomics64 = has("cl_khr_int64_base_atomics"),
        .has_ptx = is_nvidia && word(compute_capability_major) >= 7 && word(warp_size) == core::warp_size,
        .vectorises_itself = is_intel_cpu,
        .repeats_loads = compiles_at_launch && std::atoi(text(CL_DRIVER_VERSION).c_str()) >= 7,
        .runs_items_in_turn = compiles_at_launch && is_cpu,
        .packs_lanes = compiles_at_launch && is_cpu && lanes == 16,
        .lanes = lanes,
        .compute_units = static_cast<int>(std::max(1U, word(CL_DEVICE_MAX_COMPUTE_UNITS))),
        .max_group_size = size(CL_DEVICE_MAX_WORK_GROUP_SIZE),
        .shared_bytes = bits(CL_DEVICE_LOCAL_MEM_SIZE),
        .cache_bytes = bits(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
        .argument_bytes = size(CL_DEVICE_MAX_PARAMETER_SIZE),
    };
  usual_target = target(is_cpu ? Plan::Cpu : Plan::Gpu);
  usual_target.may_start_untiled = true;
}

} // namespace rill::runtime
