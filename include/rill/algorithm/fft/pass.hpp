#pragma once

// One kernel of a task, with its table and its traces.

#include <rill/algorithm/fft/input.hpp>
#include <rill/algorithm/fft/layout.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::fourier {

inline launch::ElementType element_of(core::Type type, bool is_complex) {
  const std::int64_t scalar = core::size_of(type);
  return {is_complex ? 2 * scalar : scalar, scalar};
}

/// New elements that a kernel is about to write in full, so they need no zeros.
inline launch::Elements unwritten(const Device& device, const core::Extents& extents, core::Type type,
                                  bool is_complex) {
  launch::Elements elements(device, extents, element_of(type, is_complex));
  runtime::Storage& storage = *elements.storage();
  storage.written(storage.queue().lock(), storage.whole(), true, {});
  return elements;
}

/// A row of real or complex elements, rounded to `type`.
inline launch::Elements uploaded(const Device& device, const std::vector<double>& numbers, core::Type type,
                                 bool is_complex) {
  const std::size_t count = numbers.size() / (is_complex ? 2 : 1);
  launch::Elements elements(device, {1, {static_cast<std::int64_t>(count)}}, element_of(type, is_complex));
  if (type == core::Type::F64) {
    elements.upload(numbers.data(), count);
  } else {
    std::vector<float> rounded(numbers.size());
    for (std::size_t k = 0; k < numbers.size(); ++k) rounded[k] = static_cast<float>(numbers[k]);
    elements.upload(rounded.data(), count);
  }
  return elements;
}

class Pass {
public:
  /// What one launch works on.
  struct Operands {
    const Input& input;
    const launch::Placement& placement;
    const launch::Elements& output;
    const launch::Elements& weights;
    const launch::Elements& gains;
    const Numbers& numbers;
    std::int64_t rows;
  };

  Pass(const Task& task, std::int64_t size, const Stage& stage, const core::Target& target)
      : task_(task), size_(size), layout_(task, stage, target), table_(uses_lanes(target)),
        roots_(nullptr, {{1}}, {}) {}

  [[nodiscard]] std::int64_t most_rows() const { return most_points / layout_.lines(); }

  void launch(const Operands& operands) {
    const Input& input = operands.input;
    launch::Reader reader(input.source, false);
    // Tracing takes longer than a small transform, so only a lazy stream is traced each time.
    ir::Kernel& trace = traces_[input.is_buffer() ? 2 * input.extents.rank - (input.is_complex ? 0 : 1) : 0];
    if (!input.is_buffer() || trace.size() == 1) trace = traced(reader, operands);
    if (roots_.storage() == nullptr) {
      std::vector<double> numbers = table_.take();
      numbers.resize(std::max<std::size_t>(numbers.size(), 1));
      roots_ = uploaded(operands.output.device(), numbers, task_.type, false);
    }
    launch::Call call;
    reader.supply(call);
    supply(operands, call);

    // Never destroyed, so that the destructors of statics may transform.
    static launch::KernelState& state = *new launch::KernelState(__FILE__, __LINE__);
    state.execute({operands.placement, &trace, call.buffers, call.arguments, layout_.domain(operands.rows)});
  }

private:
  ir::Kernel traced(launch::Reader& reader, const Operands& operands) {
    ir::Builder builder(*operands.placement.target);
    builder.set_domain_rank(2);
    const bool gives_complex = operands.output.type().size > core::size_of(task_.type);
    layout_.trace(Parameters(task_, size_, operands.input, reader, gives_complex), table_);
    ir::Kernel trace = builder.finish();
    layout_.add_hints(trace, operands.input);
    return trace;
  }

  /// In the order of Parameters.
  void supply(const Operands& operands, launch::Call& call) const {
    const Numbers& numbers = operands.numbers;
    const core::Coordinates& extents = operands.input.extents.of;
    for (const launch::Elements* elements :
         {&operands.output, &operands.gains, &operands.weights, &operands.weights, &roots_, &roots_})
      call.buffers.push_back(elements->region());
    for (const std::int64_t value :
         {operands.rows, operands.gains.layout().extents.of[0] - 1, task_.length, numbers.input_length,
          numbers.output_length, numbers.blocks, numbers.step, numbers.lead, extents[1], extents[2],
          bits_of(task_.type, numbers.is_inverse ? -1 : 1), bits_of(task_.type, numbers.scale)})
      call.arguments.push_back(value);
  }

  Task task_;
  std::int64_t size_;
  Layout layout_;
  RootTable table_;
  launch::Elements roots_;
  /// The latest for a lazy stream, then one for each rank of real and of complex buffers.
  std::array<ir::Kernel, 2 * core::max_rank + 1> traces_;
};

} // namespace rill::fourier
