#pragma once

// An Array that is filled with constants where it is declared, and only read afterwards, becomes constant
// data of the program. Otherwise every instance would fill its own copy.

#include <rill/passes/fold.hpp>

#include <cstdint>
#include <vector>

namespace rill::passes {

inline Kernel find_tables(const Kernel& kernel) {
  struct Candidate {
    bool holds = true;
    Type type = Type::Void;
    std::vector<std::int64_t> contents;
    /// Blocks begun or ended, and reads, before the declaration.
    std::size_t boundaries = 0;
    bool is_read = false;
  };
  std::vector<Candidate> candidates(kernel.memories.size());
  std::size_t boundaries = 0;
  for (const Node& node : kernel.nodes) {
    if (node.op >= Op::If && node.op <= Op::Leave) ++boundaries;
    if (node.op == Op::Declare) candidates[node.slot].boundaries = boundaries;
    if (!ir::is_access(node.op) || kernel.memories[node.slot].access != ir::Access::Array) continue;
    Candidate& table = candidates[node.slot];
    if (table.type == Type::Void) {
      table.type = node.type;
      table.contents.resize(
          static_cast<std::size_t>(kernel.memories[node.slot].bytes() / core::size_of(node.type)));
    }
    table.is_read = table.is_read || node.op == Op::Read;
    table.holds = table.holds && node.type == table.type;
    if (node.op == Op::Read) continue;
    const std::size_t index = static_cast<std::size_t>(kernel[node.in[0]].bits);
    table.holds = table.holds && !table.is_read && table.boundaries == boundaries && node.in[1] == none &&
                  kernel[node.in[0]].op == Op::Constant && kernel[node.in[2]].op == Op::Constant &&
                  index < table.contents.size();
    if (table.holds) table.contents[index] = kernel[node.in[2]].bits;
  }

  // OpenCL promises this much constant memory.
  std::int64_t room = 48 << 10;
  Rewriter out(kernel, fold);
  for (Id id = 1; id < kernel.size(); ++id) {
    Node node = out.translated(id);
    std::vector<ir::Memory>& memories = out.kernel().memories;
    if (node.op == Op::Declare && candidates[node.slot].holds && candidates[node.slot].is_read &&
        memories[node.slot].bytes() <= room) {
      room -= memories[node.slot].bytes();
      memories[node.slot].access = ir::Access::Table;
      node.bits = static_cast<std::int64_t>(out.kernel().tables.size());
      out.kernel().tables.push_back(std::move(candidates[node.slot].contents));
    }
    if (node.op != Op::Write || memories[node.slot].access != ir::Access::Table) out.map[id] = out.add(node);
  }
  return out.finish();
}

} // namespace rill::passes
