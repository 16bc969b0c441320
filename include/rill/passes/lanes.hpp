#pragma once

#include <rill/passes/fold.hpp>
#include <rill/passes/steps.hpp>

#include <cstdint>
#include <vector>

namespace rill::passes {

/// What each node becomes while a kernel is widened: a scalar that all lanes share, a scalar for the first
/// lane and a step from lane to lane, or a vector.
class Lanes : public Rewriter {
public:
  Lanes(const Kernel& kernel, std::size_t dimension, int lanes)
      : Rewriter(kernel, fold), width(static_cast<std::uint8_t>(lanes)),
        steps(steps_along(kernel, dimension)), strides(kernel.size()) {}

  [[nodiscard]] bool is_uniform(Id id) const { return steps[id] == 0; }
  [[nodiscard]] bool is_linear(Id id) const { return steps[id].has_value() || strides[id] != none; }
  /// The step of a linear node, as a node.
  Id stride(Id id) { return steps[id] ? constant(source[id].type, *steps[id]) : strides[id]; }

  Id splat(Id scalar) { return add({.op = Op::Splat, .type = type(scalar), .lanes = width, .in = {scalar}}); }
  Id ramp(Type of) { return add({.op = Op::Ramp, .type = of, .lanes = width}); }

  Id vector(Id id) {
    if (id == none || !is_linear(id)) return map[id];
    if (is_uniform(id)) return splat(map[id]);
    return apply(Op::Add, splat(map[id]), apply(Op::Mul, ramp(source[id].type), splat(stride(id))));
  }
  /// A guard stays scalar if it can.
  Id guard(Id id) { return is_uniform(id) ? map[id] : vector(id); }

  Id lane(Id id, int number) {
    if (!is_linear(id)) return shuffle(map[id], none, {number});
    return exact(Op::Add, map[id], times(stride(id), number));
  }

  std::uint8_t width;
  std::vector<Step> steps;
  /// For a node whose step is the same in all lanes but not a constant, that step.
  std::vector<Id> strides;
};

} // namespace rill::passes
