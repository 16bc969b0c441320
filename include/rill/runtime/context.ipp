#pragma once

#include <rill/runtime/context.hpp>
#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/pinning.hpp>
#include <rill/runtime/stats.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace rill::runtime {

namespace detail {
inline DiskCache& disk_cache() {
  static DiskCache& cache = *new DiskCache(DiskCache::default_root());
  return cache;
}
} // namespace detail

RILL_DECL Context::Context(cl_device_id device, Handle<cl_context> adopted, std::size_t max_programs)
    : traits_(device), handle_(std::move(adopted)), max_programs_(max_programs) {}

RILL_DECL Context::~Context() { save_programs(); }

RILL_DECL std::unique_lock<std::mutex> Context::lock_compiler() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

RILL_DECL cl_context Context::handle() {
  const std::lock_guard lock(opening_);
  if (!handle_) {
    const SignalGuard guard;
    handle_ = create("open the device", clCreateContext, nullptr, 1U, &traits_.id, nullptr, nullptr);
    pin_driver_threads(handle_.get(), traits_);
  }
  return handle_.get();
}

RILL_DECL bool Context::has_handle(cl_context context) {
  const std::lock_guard lock(opening_);
  return handle_.get() == context;
}

RILL_DECL Handle<cl_kernel> Context::kernel(const std::string& source, bool fast_math,
                                            const char* entry_point, Activity activity) {
  std::string options = "-cl-std=CL1.2 -w";
  if (fast_math)
    options += " -cl-fast-relaxed-math";
  else if (traits_.rounds_division)
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  if (traits_.breaks_optimised_code) options += " -cl-opt-disable";
  const std::string key = traits_.identity + "\n" + options + "\n" + source;

  const std::unique_lock<std::mutex> lock = lock_compiler();
  if (!programs_.contains(key)) {
    if (is_exiting && traits_.is_cpu)
      throw DeviceError("a kernel cannot be built while the process exits, since the driver's compiler is "
                        "gone; launch it once before main returns");
    const std::int64_t start = Timeline::now();
    const SignalGuard guard;
    Entry entry{.program = load(key, options)};
    entry.is_saved = entry.program != nullptr;
    activity.name = entry.is_saved ? "load" : "build";
    if (!entry.is_saved) entry.program = compile(source, options, activity);
    // A driver that compiles at launch has the tuned code only after one, and takes about as long again to
    // give a binary. Its programs are saved when they leave memory, so that no launch waits for that.
    if (!traits_.compiles_at_launch) save(key, entry);
    make_room(key.size());
    programs_.emplace(key, std::move(entry));
    source_bytes_ += key.size();
    if (Timeline* const timeline = Timeline::active()) timeline->add_host(activity, start);
  }
  Entry& entry = programs_.at(key);
  entry.last_use = ++uses_;
  return create("make a kernel", clCreateKernel, entry.program.get(), entry_point);
}

RILL_DECL Handle<cl_program> Context::load(const std::string& key, const std::string& options) {
  const std::optional<std::string> binary = detail::disk_cache().load(key);
  if (!binary) return nullptr;
  const std::size_t size = binary->size();
  const unsigned char* bytes = reinterpret_cast<const unsigned char*>(binary->data());
  Handle<cl_program> program(
      clCreateProgramWithBinary(handle(), 1, &traits_.id, &size, &bytes, nullptr, nullptr));
  if (!program ||
      clBuildProgram(program.get(), 1, &traits_.id, options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    return nullptr;
  count(&Stats::cache_loads);
  return program;
}

RILL_DECL Handle<cl_program> Context::compile(const std::string& source, const std::string& options,
                                              const Activity& activity) {
  const char* text = source.c_str();
  Handle<cl_program> program =
      create("take a program", clCreateProgramWithSource, handle(), 1U, &text, nullptr);
  const cl_int status = clBuildProgram(program.get(), 1, &traits_.id, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS)
    throw DeviceError(
        traits_.name + " could not build the kernel" +
        (activity.file == nullptr ? "" : " at " + (activity.file + (":" + std::to_string(activity.line)))) +
        " (OpenCL error " + std::to_string(status) + "). Its log:\n" +
        query<std::string>(clGetProgramBuildInfo, program.get(), traits_.id,
                           cl_program_build_info{CL_PROGRAM_BUILD_LOG}));
  count(&Stats::compiles);
  return program;
}

RILL_DECL void Context::save(const std::string& key, Entry& entry) {
  if (std::exchange(entry.is_saved, true) || !detail::disk_cache().is_usable()) return;
  // An application's context may hold other devices, for which nothing was built.
  cl_program program = entry.program.get();
  const std::size_t devices =
      query<cl_uint>(clGetProgramInfo, program, cl_program_info{CL_PROGRAM_NUM_DEVICES});
  std::vector<std::size_t> sizes(devices);
  if (devices == 0 || clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, devices * sizeof(std::size_t),
                                       sizes.data(), nullptr) != CL_SUCCESS)
    return;
  const std::size_t built = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  std::string binary(sizes[built], '\0');
  if (binary.empty() || std::ranges::count(sizes, 0U) + 1 != std::ssize(sizes)) return;
  std::vector<char*> places(devices);
  places[built] = binary.data();
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, devices * sizeof(char*), places.data(), nullptr) ==
      CL_SUCCESS)
    detail::disk_cache().store(key, binary);
}

RILL_DECL void Context::make_room(std::size_t bytes) {
  while (!programs_.empty() &&
         (programs_.size() >= max_programs_ || source_bytes_ + bytes > max_source_bytes)) {
    const auto oldest =
        std::ranges::min_element(programs_, {}, [](const auto& item) { return item.second.last_use; });
    save(oldest->first, oldest->second);
    source_bytes_ -= oldest->first.size();
    programs_.erase(oldest);
  }
}

RILL_DECL void Context::save_programs() noexcept {
  if (is_forked || is_exiting) return;
  try {
    const std::unique_lock<std::mutex> lock = lock_compiler();
    for (auto& [key, entry] : programs_) save(key, entry);
  } catch (const std::exception&) {
  }
}

} // namespace rill::runtime
