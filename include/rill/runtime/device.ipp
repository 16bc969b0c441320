#pragma once

#include <rill/runtime/device.hpp>
#include <rill/runtime/queue.hpp>

#include <algorithm>

namespace rill {

namespace runtime::detail {

inline thread_local const Device* scoped_device = nullptr;
inline thread_local std::optional<Plan> scoped_plan;

/// ASCII only, whatever the locale.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  return lower;
}

template <class Id, class Function, class... Arguments>
std::vector<Id> list(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Id> ids(count);
  if (count != 0 && function(arguments..., count, ids.data(), nullptr) != CL_SUCCESS) return {};
  return ids;
}

inline std::vector<Device> discover() {
  const SignalGuard guard;
  // Khronos's loader may cut the first at a colon, which hides drivers from child processes. PoCL sets the
  // second.
  const VariableGuard drivers("OCL_ICD_FILENAMES");
  const VariableGuard plugins("HWLOC_PLUGINS_PATH");
  std::vector<Device> found;
  for (cl_platform_id platform : list<cl_platform_id>(clGetPlatformIDs)) {
    for (cl_device_id id : list<cl_device_id>(clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL})) {
      const auto holds = [&](cl_device_info what) {
        return query<cl_bool>(clGetDeviceInfo, id, what) != CL_FALSE;
      };
      // A driver that is registered twice lists its devices twice.
      const auto is_same = [&](const Device& device) { return device.queue()->traits().id == id; };
      if (!holds(CL_DEVICE_AVAILABLE) || !holds(CL_DEVICE_COMPILER_AVAILABLE) ||
          std::ranges::any_of(found, is_same))
        continue;
      const Device device(Queue::make(std::make_shared<Context>(id)));
      const auto is_slower = [&](const Device& other) {
        return other.queue()->traits().merit < device.queue()->traits().merit;
      };
      found.insert(std::ranges::find_if(found, is_slower), device);
    }
  }
  return found;
}

inline std::optional<Plan> plan_from_environment() {
  const std::string name = lower_case(environment("RILL_PLAN"));
  if (name.empty() || name == "tuned") return std::nullopt;
  if (name == "plain") return Plan::Plain;
  if (name == "cpu") return Plan::Cpu;
  if (name == "gpu") return Plan::Gpu;
  throw DeviceError("RILL_PLAN is \"" + name + "\"; set it to plain, cpu, gpu or tuned, or unset it");
}

} // namespace runtime::detail

RILL_DECL const std::vector<Device>& devices() {
  runtime::refuse_if_forked();
  // Never destroyed, so that static buffers and kernels may outlive everything else.
  static const std::vector<Device>& found = *new std::vector<Device>(runtime::detail::discover());
  if (found.empty())
    throw DeviceError("no OpenCL device was found. Install your GPU's OpenCL driver, or PoCL for the CPU (on "
                      "Debian and Ubuntu: apt install pocl-opencl-icd). If PoCL is installed, check that its "
                      "cache folder (POCL_CACHE_DIR, or else ~/.cache/pocl) can be written");
  return found;
}

RILL_DECL Device find_device(std::string_view wanted) {
  using runtime::detail::lower_case;
  const std::string text = lower_case(wanted);
  std::string names;
  for (const Device& device : devices()) {
    const std::string name = device.name() + " (" + device.driver() + ")";
    if (text == "cpu"   ? device.is_cpu()
        : text == "gpu" ? device.is_gpu()
                        : lower_case(name).find(text) != std::string::npos)
      return device;
    names += (names.empty() ? "" : ", ") + name;
  }
  throw DeviceError("no device matches \"" + std::string(wanted) +
                    "\"; give RILL_DEVICE or find_device cpu, gpu, or part of one of these names: " + names);
}

RILL_DECL const Device& runtime::current_device() {
  if (detail::scoped_device != nullptr) return *detail::scoped_device;
  static const Device& chosen = *new Device(find_device(environment("RILL_DEVICE")));
  return chosen;
}

RILL_DECL const core::Target& runtime::current_target(const Queue& queue) {
  static const std::optional<Plan> forced = detail::plan_from_environment();
  const std::optional<Plan> plan = detail::scoped_plan ? detail::scoped_plan : forced;
  return plan ? queue.traits().target(*plan) : queue.traits().usual_target;
}

RILL_DECL Device default_device() { return runtime::current_device(); }

RILL_DECL const std::string& Device::name() const { return queue_->traits().name; }
RILL_DECL const std::string& Device::driver() const { return queue_->traits().driver; }
RILL_DECL bool Device::is_cpu() const { return queue_->traits().is_cpu; }
RILL_DECL bool Device::is_gpu() const { return queue_->traits().is_gpu; }
RILL_DECL std::int64_t Device::memory_bytes() const { return queue_->traits().memory_bytes; }
RILL_DECL std::int64_t Device::max_buffer_bytes() const { return queue_->traits().max_buffer_bytes; }
RILL_DECL const core::Target& Device::target() const { return runtime::current_target(*queue_); }
RILL_DECL void Device::finish() const { queue_->finish(); }
RILL_DECL Device Device::new_queue() const { return Device(runtime::Queue::make(queue_->context())); }
RILL_DECL std::int64_t Device::used_bytes() const { return queue_->pool().usage().in_use; }
RILL_DECL std::int64_t Device::pooled_bytes() const { return queue_->pool().usage().idle; }
RILL_DECL void Device::release_pool() const { queue_->release_memory(); }

RILL_DECL DeviceScope::DeviceScope(const Device& device)
    : device_(device), outer_(std::exchange(runtime::detail::scoped_device, &device_)) {}
RILL_DECL DeviceScope::~DeviceScope() { runtime::detail::scoped_device = outer_; }

RILL_DECL PlanScope::PlanScope(Plan plan) : outer_(std::exchange(runtime::detail::scoped_plan, plan)) {}
RILL_DECL PlanScope::~PlanScope() { runtime::detail::scoped_plan = outer_; }

} // namespace rill
