#pragma once

#include <rill/launch/buffer.hpp>
#include <rill/runtime/bindings.hpp>
#include <rill/runtime/foreign.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

// Sharing contexts, queues, buffers and events with an application's own OpenCL code.
namespace rill::opencl {

/// A device whose work goes to the application's in-order queue, in that queue's context.
inline Device adopt(const cl::CommandQueue& queue) { return Device(runtime::adopt_queue(queue())); }

inline cl::Device device(const Device& device) { return cl::Device(device.queue()->traits().id, true); }
inline cl::Context context(const Device& device) {
  const runtime::Queue::Lock opened = device.queue()->lock();
  return cl::Context(device.queue()->context_handle(), true);
}
inline cl::CommandQueue queue(const Device& device) {
  const runtime::Queue::Lock opened = device.queue()->lock();
  return cl::CommandQueue(device.queue()->handle(), true);
}

/// An event that completes when the work queued on the device so far has.
inline cl::Event mark(const Device& device) { return cl::Event(runtime::marker(queue(device)()).release()); }

/// Makes the device's later work wait for events of its context. The host does not wait.
inline void wait_for(const Device& device, const std::vector<cl::Event>& events) {
  std::vector<cl_event> handles;
  for (const cl::Event& event : events) handles.push_back(event());
  runtime::wait_on_device(*device.queue(), handles);
}

/// A view of the start of the application's buffer, for work that begins once `after` have completed.
template <class T, std::size_t N>
  requires element<std::remove_const_t<T>>
View<T, N> adopt(const cl::Buffer& buffer, const Shape<N>& shape,
                 const Device& device = runtime::current_device(), const std::vector<cl::Event>& after = {}) {
  const core::Extents extents = shape.extents();
  const runtime::AdoptedMemory memory = runtime::adopt_memory(device.queue(), buffer(), !std::is_const_v<T>);
  if (extents.count() > memory.range.size() / launch::element_type<T>.size)
    throw ShapeError("the buffer to adopt has " + std::to_string(memory.range.size()) +
                     " bytes, too few for the shape " + to_string(shape) + " with elements of " +
                     std::to_string(sizeof(T)) + " bytes");
  wait_for(device, after);
  return View<T, N>(launch::Elements(memory.storage,
                                     launch::contiguous_layout(extents, sizeof(T), memory.range.begin),
                                     launch::element_type<T>));
}

/// Where the elements of a buffer or view lie. The offset and strides count elements.
template <std::size_t N>
struct Exposed {
  cl::Buffer buffer;
  std::size_t offset = 0;
  std::array<std::size_t, N> strides{};
  /// Completes when Rill's work so far has. Commands on the device's own queue need not wait for it.
  cl::Event ready;
};

/// Hands the memory of a buffer or view to the application, with no copy. Both may go on using it.
template <launch::buffer_like B>
Exposed<B::rank> expose(const B& elements) {
  const core::Layout& layout = elements.elements().layout();
  const auto in_elements = [&](std::int64_t bytes) {
    if (bytes % elements.elements().type().size != 0)
      throw ShapeError(
          "the view's elements are not a whole number of elements apart; expose a clone() of it");
    return static_cast<std::size_t>(bytes / elements.elements().type().size);
  };
  Exposed<B::rank> exposed;
  if (elements.empty()) return exposed;
  exposed.offset = in_elements(layout.offset);
  for (std::size_t d = 0; d < B::rank; ++d) exposed.strides[d] = in_elements(layout.strides[d]);
  exposed.buffer = cl::Buffer(runtime::expose(elements.elements().storage()), true);
  exposed.ready = mark(elements.device());
  return exposed;
}

} // namespace rill::opencl
