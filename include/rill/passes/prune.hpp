#pragma once

// Removes whatever no effect depends on: values, variables, arrays and whole blocks.

#include <rill/ir/blocks.hpp>
#include <rill/passes/emitter.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace rill::passes {

/// The memory that a node reads, writes or declares.
inline std::optional<std::uint32_t> memory_of(const Kernel& kernel, const Node& node) {
  if (node.op >= Op::Load && node.op <= Op::Update) return ir::root_of(kernel, node.in[0]).slot;
  if (ir::is_access(node.op) || node.op == Op::Declare) return node.slot;
  return std::nullopt;
}

/// The nodes that are an operand of some other.
inline std::vector<bool> find_used(const Kernel& kernel) {
  std::vector<bool> is_used(kernel.size());
  for (const Node& node : kernel.nodes)
    for (const Id operand : node.in) is_used[operand] = true;
  return is_used;
}

namespace detail {

inline std::vector<bool> find_live(const Kernel& kernel, const ir::Blocks& blocks) {
  // A Set matters once its variable does, a Leave or End once its block does, and a Write once its array is
  // read. These are lists threaded through `next`; arrays have their heads after those of the nodes.
  std::vector<Id> first(kernel.size() + kernel.memories.size());
  std::vector<Id> next(kernel.size());
  std::vector<bool> live(kernel.size());
  std::vector<Id> pending;
  const auto mark = [&](Id id) {
    if (id != none && !live[id]) pending.push_back(id);
    live[id] = true;
  };
  const auto release = [&](std::size_t owner) {
    for (Id id = std::exchange(first[owner], none); id != none; id = next[id]) mark(id);
  };
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    const auto wait_for = [&](std::size_t owner) { next[id] = std::exchange(first[owner], id); };
    switch (node.op) {
    case Op::Set:
    case Op::Leave: wait_for(node.in[0]); break;
    case Op::Variable:
      if (ir::is_carried(node)) mark(id);
      break;
    case Op::Else:
    case Op::End: wait_for(blocks.parent[id]); break;
    case Op::Declare:
    case Op::Write:
      if (kernel.memories[node.slot].is_buffer())
        mark(id);
      else
        wait_for(kernel.size() + node.slot);
      break;
    case Op::Store:
    case Op::Update:
    case Op::Check:
    case Op::Barrier:
    case Op::WarpSync:
    case Op::Atomic:
    case Op::Prefetch:
    case Op::Report: mark(id); break;
    default: break;
    }
  }
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    for (const Id operand : kernel[id].in) mark(operand);
    if (!ir::is_everywhere(kernel[id].op)) mark(blocks.parent[id]);
    release(id);
    if (const std::optional<std::uint32_t> memory = memory_of(kernel, kernel[id]))
      release(kernel.size() + *memory);
  }
  return live;
}

} // namespace detail

inline Kernel prune(Kernel kernel) {
  const std::vector<bool> live = detail::find_live(kernel, ir::Blocks(kernel));
  std::vector<Id> map(kernel.size());
  Id kept = 1;
  for (Id id = 1; id < kernel.size(); ++id) {
    if (!live[id]) continue;
    Node node = kernel[id];
    if (node.op == Op::End && kernel[kept - 1].op == Op::Else) --kept;
    for (Id& operand : node.in) operand = map[operand];
    map[id] = kept;
    kernel.nodes[kept++] = node;
  }
  kernel.nodes.resize(kept);
  return kernel;
}

} // namespace rill::passes
