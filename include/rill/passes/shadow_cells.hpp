#pragma once

// Divides a memory into the cells that race checks watch, and finds the cell of an access.

#include <rill/ir/blocks.hpp>
#include <rill/passes/emitter.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace rill::passes {

/// The bytes in a cell of each memory, or 0 if it is never written. A cell is a whole element if every
/// write is. Otherwise it is a scalar, since writes to different components do not race.
inline std::vector<std::int64_t> find_cell_sizes(const Kernel& trace, const std::vector<bool>& live) {
  std::vector<std::int64_t> sizes(trace.memories.size());
  std::vector<std::int64_t> scalars(trace.memories.size(), 8);
  std::map<Id, std::int64_t> written;
  for (Id id = 1; id < trace.size(); ++id) {
    const Node& node = trace[id];
    if (!live[id] || node.op < Op::Load || node.op > Op::Update) continue;
    const std::int64_t size = core::size_of(node.op == Op::Store ? trace[node.in[1]].type : node.type);
    std::int64_t& scalar = scalars[ir::root_of(trace, node.in[0]).slot];
    scalar = std::min(scalar, size);
    if (node.op != Op::Load) written[node.in[0]] += size;
  }
  for (const auto& [reference, bytes] : written) {
    const std::uint32_t slot = ir::root_of(trace, reference).slot;
    const ir::Memory& memory = trace.memories[slot];
    const bool is_whole = bytes == memory.data_size && trace[reference].op != Op::Member;
    sizes[slot] =
        std::min(sizes[slot] == 0 ? memory.size : sizes[slot], is_whole ? memory.size : scalars[slot]);
  }
  return sizes;
}

/// The row-major numbers of what an access touches. They mean something only if it is inside its memory.
struct Cell {
  Id element;
  Id number;
  Id is_inside;
};

/// For an access of the rewriter's source that has been copied. Numbers have the given type.
inline Cell find_cell(Rewriter& out, const Node& access, std::int64_t cell_size, Type type) {
  const Kernel& trace = out.source;
  const std::uint32_t slot = ir::root_of(trace, access.in[0]).slot;
  const ir::Memory& memory = trace.memories[slot];
  const bool is_whole = cell_size == memory.size;
  Cell cell{out.constant(type, 0), out.constant(type, is_whole ? 0 : access.bits / cell_size), none};
  const auto add_product = [&](Id sum, Id a, Id b) {
    return out.apply(Op::Add, sum, out.apply(Op::Mul, a, b));
  };
  Id stride = out.constant(type, 1);
  for (Id id = access.in[0]; trace[id].in[0] != none; id = trace[id].in[0]) {
    const Node& step = trace[id];
    const Id extent = step.op == Op::Member ? out.constant(type, step.slot)
                      : memory.is_buffer()
                          ? out.add({.op = Op::Extent, .type = type, .slot = slot, .bits = step.bits})
                          : out.constant(type, memory.extents[static_cast<std::size_t>(step.bits)]);
    const Id given = out.map[step.in[1]];
    const Type tested = core::size_of(out.type(given)) == 8 ? Type::I64 : type;
    cell.is_inside = out.both(
        cell.is_inside, out.apply(Op::InRange, out.convert(tested, given), out.convert(tested, extent)));
    const Id index = out.convert(type, given);
    if (step.op == Op::Subscript) {
      cell.element = add_product(cell.element, index, stride);
      stride = out.apply(Op::Mul, stride, extent);
    } else if (!is_whole) {
      cell.number = add_product(cell.number, index, out.constant(type, step.bits / cell_size));
    }
  }
  cell.number = add_product(cell.number, cell.element, out.constant(type, memory.size / cell_size));
  if (cell.is_inside == none) cell.is_inside = out.constant(Type::Bool, 1);
  return cell;
}

} // namespace rill::passes
