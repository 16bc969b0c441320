#pragma once

// Tells the driver's compiler what to make of a loop.

#include <rill/codegen/prelude.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/kernel.hpp>

#include <string>

namespace rill::codegen {

/// Whether a loop counts, is left early, and is so short that its counter and jump are much of its work.
inline bool is_tight(const ir::Kernel& kernel, ir::Id loop, ir::Id end) {
  constexpr int most_operations = 32;
  int operations = 0;
  bool is_left = false;
  for (ir::Id id = loop + 1; id < end && operations <= most_operations; ++id) {
    const ir::Op op = kernel[id].op;
    if (ir::is_loop(op) || op == ir::Op::Call || op == ir::Op::Atomic || op == ir::Op::Barrier ||
        ir::is_warp(op))
      return false;
    is_left = is_left || (op == ir::Op::Leave && kernel[id].in[0] == loop);
    operations += ir::is_arithmetic(op) || ir::is_access(op) ? 1 : 0;
  }
  return kernel[loop].op == ir::Op::For && is_left && operations <= most_operations;
}

/// The line before the loop from `loop` to `end`, if it needs one.
inline std::string loop_hint(Prelude& prelude, const ir::Kernel& kernel, ir::Id loop, ir::Id end,
                             const core::Target& target) {
  if (kernel[loop].has(ir::flag::unlikely))
    return prelude.define("SELDOM", R"c(#ifdef __clang__
#define SELDOM _Pragma("nounroll") _Pragma("clang loop vectorize(disable)")
#else
#define SELDOM
#endif)c");
  // Intel's loop vectoriser regroups float sums, and takes some values from one pass too many.
  if (target.vectorises_itself) return "#pragma clang loop vectorize(disable)";
  // NVIDIA's compiler does not unroll a loop with a second exit.
  return target.has_ptx && target.plan == Plan::Gpu && is_tight(kernel, loop, end) ? "#pragma unroll 16" : "";
}

} // namespace rill::codegen
