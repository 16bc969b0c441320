#pragma once

// What stays the same from one trace of a kernel to the next, and which of its literals do not.

#include <rill/ir/parameter.hpp>
#include <rill/passes/prune.hpp>
#include <rill/passes/usage.hpp>

#include <cstddef>
#include <cstring>
#include <vector>

namespace rill::launch {

class Structure {
public:
  explicit Structure(const ir::Kernel& trace) : trace_(trace), varies_(trace.size()) {}

  enum class Match : std::uint8_t { Different, Same, NewLiterals };

  /// Compares every node, so that no two kernels can ever share a program by accident.
  [[nodiscard]] Match match(const ir::Kernel& trace) const {
    if (trace.size() != trace_.size() || !ir::have_same_frame(trace, trace_)) return Match::Different;
    Match result = Match::Same;
    if (ir::have_same_nodes(trace, trace_)) return result;
    for (ir::Id id = 1; id < trace.size(); ++id) {
      if (std::memcmp(&trace[id], &trace_[id], sizeof(ir::Node)) == 0) continue;
      if (trace[id].op != ir::Op::Literal || trace_[id].op != ir::Op::Literal ||
          trace[id].type != trace_[id].type)
        return Match::Different;
      if (!varies_[id]) result = Match::NewLiterals;
    }
    return result;
  }

  /// Makes parameters of the literals that differ in `trace`. A few floats cost nothing as parameters, so
  /// they all go with the first, and a second one that starts to vary needs no further program.
  void admit(const ir::Kernel& trace) {
    std::vector<bool> is_loose_float(trace.size());
    for (ir::Id id = 1; id < trace.size(); ++id) {
      const ir::Node& node = trace[id];
      varies_[id] = varies_[id] || node != trace_[id];
      is_loose_float[id] = node.op == ir::Op::Literal && core::is_float(node.type);
      // These fill tables and allow cheaper operations.
      if (node.op == ir::Op::Store || node.op == ir::Op::Div || node.op == ir::Op::Min ||
          node.op == ir::Op::Max || node.op == ir::Op::Call)
        is_loose_float[node.in[1]] = false;
    }
    if (std::ranges::count(is_loose_float, true) > few_floats) return;
    for (ir::Id id = 1; id < trace.size(); ++id) varies_[id] = varies_[id] || is_loose_float[id];
  }

  /// The kernel to compile.
  [[nodiscard]] ir::Kernel kernel() const {
    ir::Kernel kernel = trace_;
    for (ir::Id id = 1; id < kernel.size(); ++id) {
      ir::Node& node = kernel.nodes[id];
      if (node.op != ir::Op::Literal) continue;
      node.op = ir::Op::Constant;
      if (varies_[id]) node = ir::Parameter{ir::Parameter::Kind::Literal, id, 0, node.type}.node();
    }
    return passes::prune(std::move(kernel));
  }

private:
  static constexpr std::ptrdiff_t few_floats = 32;

  ir::Kernel trace_;
  std::vector<bool> varies_;
};

} // namespace rill::launch
