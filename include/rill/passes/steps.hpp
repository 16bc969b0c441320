#pragma once

// How much each integer grows when chosen nodes grow by one. That tells contiguous accesses from strided
// ones and from true gathers. Control flow is ignored, so the answer is exact only after `predicate`.

#include <rill/ir/evaluate.hpp>
#include <rill/passes/emitter.hpp>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace rill::passes {

/// Empty if the step is not a constant.
using Step = std::optional<std::int64_t>;

/// Whether a Convert keeps a step, modulo its own width. An exact one matters only for subscripts in range,
/// so it does unless the first of 16 lanes could be a wrap of the narrow type away from such a lane.
inline bool keeps_step(const Kernel& kernel, const Node& convert, std::int64_t step) {
  const Type from = kernel[convert.in[0]].type;
  if (!core::is_integer(from) || !core::is_integer(convert.type)) return false;
  return core::size_of(convert.type) <= core::size_of(from) ||
         (convert.has(flag::exact) && core::is_signed(from) && step > 0 &&
          step <= core::highest_of(from) / 16);
}

namespace detail {

inline Step step_of(const Kernel& kernel, const Node& node, const std::vector<Step>& steps) {
  bool is_still = true;
  for (const Id operand : node.in) is_still = is_still && steps[operand] == 0;
  if (node.op == Op::Atomic || ir::is_carried(node)) return std::nullopt;
  if (is_still || node.op == Op::Any) return 0;
  const Step a = steps[node.in[0]];
  const Step b = steps[node.in[1]];
  if (!a || !b || !core::is_integer(node.type)) return std::nullopt;
  const auto wrapped = [&](Op op, std::int64_t right) {
    return core::canonical(core::signed_type(node.type), *ir::evaluate(op, node.type, *a, right));
  };
  switch (node.op) {
  case Op::Add:
  case Op::Sub:
  case Op::Neg: return wrapped(node.op, *b);
  case Op::Mul:
    return kernel[node.in[1]].op == Op::Constant ? Step(wrapped(Op::Mul, kernel[node.in[1]].bits)) : Step();
  case Op::Convert: return keeps_step(kernel, node, *a) ? Step(wrapped(Op::Convert, 0)) : Step();
  case Op::Variable:
  case Op::Get:
  case Op::For: return a;
  default: return std::nullopt;
  }
}

} // namespace detail

inline std::vector<Step> find_steps(const Kernel& kernel, const std::vector<bool>& grows) {
  std::vector<Step> steps(kernel.size(), 0);
  // A variable keeps its first value's step until a Set disagrees, and an array keeps 0 until a Write does.
  std::vector<bool> is_irregular(kernel.size() + kernel.memories.size());
  for (bool changed = true; std::exchange(changed, false);) {
    const auto spoil = [&](std::size_t place) {
      changed = changed || !is_irregular[place];
      is_irregular[place] = true;
    };
    for (Id id = 1; id < kernel.size(); ++id) {
      const Node& node = kernel[id];
      const bool is_array = (ir::is_access(node.op) || node.op == Op::Declare) &&
                            kernel.memories[node.slot].access == ir::Access::Array;
      steps[id] = grows[id] ? 1 : detail::step_of(kernel, node, steps);
      if (node.op == Op::Set && steps[node.in[0]] != steps[node.in[1]]) spoil(node.in[0]);
      if (is_array && node.op == Op::Write && steps[id] != 0) spoil(kernel.size() + node.slot);
      if (is_irregular[id] || (is_array && is_irregular[kernel.size() + node.slot])) steps[id] = std::nullopt;
    }
  }
  return steps;
}

/// Steps from one instance to the next along a dimension.
inline std::vector<Step> steps_along(const Kernel& kernel, std::size_t dimension) {
  std::vector<bool> grows(kernel.size());
  for (Id id = 1; id < kernel.size(); ++id)
    grows[id] =
        (kernel[id].op == Op::Position || kernel[id].op == Op::LocalPosition) && kernel[id].slot == dimension;
  return find_steps(kernel, grows);
}

} // namespace rill::passes
