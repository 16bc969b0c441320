#pragma once

#include <rill/core/config.hpp>
#include <rill/core/target.hpp>
#include <rill/runtime/stats.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace rill {

namespace runtime {
class Queue;
} // namespace runtime

/// A handle to one in-order queue on an OpenCL device. Copies refer to the same queue.
class Device {
public:
  explicit Device(std::shared_ptr<runtime::Queue> queue) : queue_(std::move(queue)) {}
  // A move copies, so that no handle is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;
  ~Device() = default;

  [[nodiscard]] RILL_DECL const std::string& name() const;
  /// The platform's name and the driver's version.
  [[nodiscard]] RILL_DECL const std::string& driver() const;
  [[nodiscard]] RILL_DECL bool is_cpu() const;
  [[nodiscard]] RILL_DECL bool is_gpu() const;
  [[nodiscard]] bool has_double() const { return target().has_double; }
  [[nodiscard]] RILL_DECL std::int64_t memory_bytes() const;
  [[nodiscard]] RILL_DECL std::int64_t max_buffer_bytes() const;
  /// The plan that this thread's launches on the device follow.
  [[nodiscard]] Plan plan() const { return target().plan; }
  [[nodiscard]] RILL_DECL const core::Target& target() const;

  /// Waits for all the work queued so far. Throws KernelFault if one of this thread's launches faulted.
  RILL_DECL void finish() const;
  /// Another queue on the same hardware, whose work runs independently and which has buffers of its own.
  [[nodiscard]] RILL_DECL Device new_queue() const;

  /// Memory in live buffers, and memory kept for later ones.
  [[nodiscard]] RILL_DECL std::int64_t used_bytes() const;
  [[nodiscard]] RILL_DECL std::int64_t pooled_bytes() const;
  /// Waits, and returns the kept memory to the driver.
  RILL_DECL void release_pool() const;

  [[nodiscard]] const std::shared_ptr<runtime::Queue>& queue() const { return queue_; }
  friend bool operator==(const Device&, const Device&) = default;

private:
  std::shared_ptr<runtime::Queue> queue_;
};

/// Every usable device, the likely fastest first. Throws DeviceError if there is none.
RILL_DECL const std::vector<Device>& devices();
/// The first of `devices()` that is a "cpu", a "gpu", or has the text in its name or driver, in any case.
RILL_DECL Device find_device(std::string_view wanted);
/// The device of this thread's innermost DeviceScope, else the one that RILL_DEVICE names, else the first.
RILL_DECL Device default_device();

/// Changes this thread's default device while it lives.
class DeviceScope {
public:
  RILL_DECL explicit DeviceScope(const Device& device);
  explicit DeviceScope(std::string_view wanted) : DeviceScope(find_device(wanted)) {}
  RILL_DECL ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  DeviceScope(DeviceScope&&) = delete;
  DeviceScope& operator=(DeviceScope&&) = delete;

private:
  Device device_;
  const Device* outer_;
};

/// Makes this thread's launches follow a plan while it lives, on any device and whatever RILL_PLAN says.
class PlanScope {
public:
  RILL_DECL explicit PlanScope(Plan plan);
  RILL_DECL ~PlanScope();
  PlanScope(const PlanScope&) = delete;
  PlanScope& operator=(const PlanScope&) = delete;
  PlanScope(PlanScope&&) = delete;
  PlanScope& operator=(PlanScope&&) = delete;

private:
  std::optional<Plan> outer_;
};

namespace runtime {
/// `default_device()` without a copy. Valid until the innermost DeviceScope ends.
RILL_DECL const Device& current_device();
/// The queue's traits under this thread's plan.
RILL_DECL const core::Target& current_target(const Queue& queue);
} // namespace runtime

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/device.ipp>
#endif
