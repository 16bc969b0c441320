#pragma once

// Moves a trace's positions and extents from a launch's own domain to the one that its Window is part of.

#include <rill/core/error.hpp>
#include <rill/ir/window.hpp>
#include <rill/passes/prune.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace rill::passes {

/// The result takes four host scalars from `first_argument` on: the window's origin and rows as I32, then as
/// I64. Throws ShapeError if a position would overflow its type.
inline Kernel place_in_window(const Kernel& trace, const ir::Window& window, std::uint32_t first_argument) {
  const bool is_large = window.rows > std::numeric_limits<std::int32_t>::max();
  const Kernel source = is_large ? prune(trace) : trace;
  Kernel out = source;
  out.nodes.resize(1);
  for (ir::Memory& memory : out.memories)
    if (const std::size_t place = static_cast<std::size_t>(memory.parameter);
        memory.access == ir::Access::Gather && place < window.halos.size())
      memory.halo = window.halos[place];

  const auto add = [&](const Node& node) {
    out.nodes.push_back(node);
    return out.size() - 1;
  };
  const auto given = [&](std::uint32_t which, Type type) {
    if (is_large && type == Type::I32)
      throw ShapeError(
          "a position among " + std::to_string(window.rows) +
          " rows would overflow an int; use indexof<std::int64_t>(s) or Instance<N, std::int64_t>");
    return add(
        {.op = Op::Argument, .type = type, .slot = first_argument + which + (type == Type::I64 ? 2 : 0)});
  };
  const auto rows = [&](Type type) { return given(1, type); };
  const auto row = [&](Type type) {
    return add(
        {.op = Op::Add, .type = type, .in = {add({.op = Op::Position, .type = type}), given(0, type)}});
  };

  std::vector<Id> map(source.size());
  for (Id id = 1; id < source.size(); ++id) {
    Node node = source[id];
    for (Id& operand : node.in) operand = map[operand];
    if (node.op == Op::Subscript && node.bits == 0 && out.memories[node.slot].has_halo()) {
      const Type type = is_large || core::size_of(out[node.in[1]].type) == 8 ? Type::I64 : Type::I32;
      node.in[2] = rows(type);
      node.in[3] = row(type);
    }
    const bool counts_rows = node.op == Op::Extent
                                 ? node.bits == 0 && (out.memories[node.slot].has_halo() ||
                                                      out.memories[node.slot].follows_domain())
                                 : node.op == Op::DomainExtent && node.slot == 0;
    map[id] = counts_rows                                 ? rows(node.type)
              : node.op == Op::Position && node.slot == 0 ? row(node.type)
                                                          : add(node);
  }
  return out;
}

} // namespace rill::passes
