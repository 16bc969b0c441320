#pragma once

// Moves the writes to a Row down past the reads of its other elements, and hands a written value straight to
// a read of the same one. An unrolled loop then reads a run of neighbours, computes, and writes a run.

#include <rill/passes/fold.hpp>

#include <cstdint>
#include <map>

namespace rill::passes {

inline Kernel defer_row_writes(const Kernel& kernel) {
  /// Writes of one type whose indices differ by constants, so that it is known which of them meet.
  struct Waiting {
    Id base = none;
    Type type = Type::Void;
    std::map<std::int64_t, Node> at;
  };
  Rewriter out(kernel, fold);
  std::map<std::uint32_t, Waiting> rows;
  const auto flush = [&](Waiting& waiting) {
    for (const auto& [offset, write] : waiting.at) out.add(write);
    waiting.at.clear();
  };
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node node = out.translated(id);
    if (!ir::is_access(node.op) || kernel.memories[node.slot].access != ir::Access::Row) {
      if ((node.op >= Op::If && node.op <= Op::Leave) || node.op == Op::Barrier)
        for (auto& [slot, waiting] : rows) flush(waiting);
      out.copy(id);
      continue;
    }
    Waiting& waiting = rows[node.slot];
    const Displaced index = split_constant(out, node.in[0]);
    const bool is_guarded = node.in[1] != none;
    if (is_guarded || index.base != waiting.base || node.type != waiting.type) flush(waiting);
    waiting.base = index.base;
    waiting.type = node.type;
    if (node.op == Op::Write && !is_guarded)
      waiting.at[index.offset] = node;
    else if (waiting.at.contains(index.offset))
      out.map[id] = waiting.at[index.offset].in[2];
    else
      out.copy(id);
  }
  for (auto& [slot, waiting] : rows) flush(waiting);
  return out.finish();
}

} // namespace rill::passes
