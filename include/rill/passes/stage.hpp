#pragma once

// Sends large own elements out through Shared memory, so that neighbouring work-items write neighbouring
// words. Otherwise each store of a warp touches a sector for every instance, which halves a GPU's bandwidth.

#include <rill/ir/blocks.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/form.hpp>
#include <rill/passes/merge.hpp>
#include <rill/passes/tile.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace rill::passes {

namespace detail {

/// The stores of one own element, and the Shared array that takes them.
struct Staged {
  Type type = Type::Void;
  Id base = none;
  /// From the base, and in scalars.
  std::int64_t first = 0;
  std::int64_t width = 0;
  /// A bit for each scalar from the first on.
  std::uint32_t written = 0;
  std::uint32_t cells = 0;

  /// Odd, so that neighbours reach different banks.
  [[nodiscard]] std::int64_t pitch() const { return width | 1; }
};

/// Empty unless the stores are sure to happen, come last, and cover most of a large element in one type.
inline std::optional<Staged> find_staged(const Kernel& kernel, const ir::Blocks& blocks, std::uint32_t slot) {
  constexpr std::int64_t largest_element = 128;
  const ir::Memory& memory = kernel.memories[slot];
  if (memory.size <= widest_access || memory.size > largest_element) return std::nullopt;
  Staged staged;
  std::vector<std::int64_t> offsets;
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    if (!ir::is_access(node.op) || node.slot != slot || (node.op == Op::Read && offsets.empty())) continue;
    const Displaced index = split_constant(kernel, node.in[0]);
    if (offsets.empty()) staged = {node.type, index.base};
    if (node.op != Op::Write || blocks.parent[id] != none || node.in[1] != none || node.type != staged.type ||
        index.base != staged.base || core::size_of(node.type) < 4)
      return std::nullopt;
    offsets.push_back(index.offset);
  }
  if (offsets.empty()) return std::nullopt;
  staged.first = std::ranges::min(offsets);
  staged.width = memory.size / core::size_of(staged.type);
  for (const std::int64_t offset : offsets) staged.written |= 1U << (offset - staged.first);
  return 2 * std::ssize(offsets) > staged.width ? std::optional(staged) : std::nullopt;
}

/// What every work-item of a group runs after the instances, whether or not it had one.
inline Kernel stage_epilogue(const Kernel& kernel, const std::map<std::uint32_t, Staged>& all, Type index,
                             std::int64_t group_size) {
  Rewriter out(kernel, fold);
  // An own element's index follows from the position and the parameters alone.
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    const auto is_known = [&](Id operand) { return operand == none || out.map[operand] != none; };
    if (ir::is_pure(node.op) && std::ranges::all_of(node.in, is_known)) out.copy(id);
  }
  const Id item = out.add({.op = Op::ItemIndex, .type = index});
  const Id start = out.exact(Op::Sub, out.add({.op = Op::Position, .type = index}), item);
  const Id elements = out.exact(Op::Sub, out.parameter(ParameterKind::High, index), start);
  out.add({.op = Op::Barrier});
  for (const auto& [slot, staged] : all) {
    out.add({.op = Op::Declare, .flags = flag::uninitialised, .slot = staged.cells});
    for (std::int64_t turn = 0; turn < staged.width; ++turn) {
      const Id word = out.plus(item, turn * group_size);
      const Id element = out.convert(
          index, out.apply(Op::Div, out.convert(Type::U32, word), out.constant(Type::U32, staged.width)));
      const Id part = out.exact(Op::Sub, word, out.times(element, staged.width));
      const Id bit =
          out.apply(Op::Shr, out.constant(Type::U32, staged.written), out.convert(Type::U32, part));
      const Id is_written =
          out.apply(Op::NotEqual, out.apply(Op::And, bit, out.bits_like(bit, 1)), out.bits_like(bit, 0));
      const Id cell = out.exact(Op::Add, out.times(element, staged.pitch()), part);
      const Id origin = out.exact(Op::Sub, out.map[staged.base], out.times(item, staged.width));
      out.begin_if(out.both(is_written, out.apply(Op::Less, element, elements)));
      const Id value = out.add({.op = Op::Read, .type = staged.type, .slot = staged.cells, .in = {cell}});
      out.add({.op = Op::Write,
               .type = staged.type,
               .slot = slot,
               .in = {out.exact(Op::Add, origin, out.plus(word, staged.first)), none, value}});
      out.end();
    }
  }
  return out.finish();
}

} // namespace detail

/// Takes the interior of a Grid. Gives an epilogue if it changed the kernel.
inline std::optional<Kernel> stage_stores(Kernel& kernel, const Tile& tile, const Form& form,
                                          std::int64_t shared_bytes) {
  // Work-groups with carried variables or private atomics take turns, and would reuse the arrays.
  if (form.rank != 1 || tile.instances() != 1 ||
      std::ranges::count(kernel.memories, ir::Access::Atomic, &ir::Memory::access) != 0)
    return std::nullopt;
  const std::int64_t group_size = static_cast<std::int64_t>(tile.group_size);
  const ir::Blocks blocks(kernel);
  Rewriter out(kernel, fold);
  std::map<std::uint32_t, detail::Staged> all;
  for (std::uint32_t slot = 0; slot < form.buffers.size(); ++slot) {
    const ir::Memory& memory = kernel.memories[slot];
    if (memory.access > ir::Access::InOut || form.absorbed_length != 0 ||
        form.buffers[slot].fixed_stride != memory.size)
      continue;
    std::optional<detail::Staged> staged = detail::find_staged(kernel, blocks, slot);
    if (!staged) continue;
    const std::int64_t size = core::size_of(staged->type);
    if ((shared_bytes -= size * staged->pitch() * group_size) < 0) break;
    staged->cells = out.add_memory({.access = ir::Access::Shared,
                                    .size = size,
                                    .alignment = size,
                                    .extents = {staged->pitch() * group_size}});
    out.add({.op = Op::Declare, .flags = flag::uninitialised, .slot = staged->cells});
    all[slot] = *staged;
  }
  if (all.empty()) return std::nullopt;

  const Id item = out.add({.op = Op::ItemIndex, .type = form.index});
  for (Id id = 1; id < kernel.size(); ++id) {
    Node node = out.translated(id);
    if (node.op == Op::Write && all.contains(node.slot)) {
      const detail::Staged& staged = all.at(node.slot);
      node.slot = staged.cells;
      node.in = {out.plus(out.times(item, staged.pitch()),
                          split_constant(kernel, kernel[id].in[0]).offset - staged.first),
                 none, node.in[2]};
    }
    out.map[id] = out.add(node);
  }
  Kernel changed = out.finish();
  kernel.memories = changed.memories;
  Kernel epilogue = detail::stage_epilogue(kernel, all, form.index, group_size);
  kernel = std::move(changed);
  return epilogue;
}

} // namespace rill::passes
