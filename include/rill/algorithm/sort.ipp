#pragma once

#include <rill/algorithm/ordering/merge_sort.hpp>
#include <rill/algorithm/ordering/radix_serial.hpp>
#include <rill/algorithm/ordering/radix_tiles.hpp>
#include <rill/algorithm/sort.hpp>
#include <rill/launch/fusion.hpp>
#include <rill/launch/overlap.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace rill::ordering {

/// One scalar with no padding.
inline bool is_bare(const types::Description& type) {
  return type.leaves.size() == 1 && type.size == core::size_of(type.leaves[0].type);
}

/// The order of numbers under a comparator that does nothing but apply `<` or `>` to them.
inline std::optional<KeyOrder> plain_order(const types::Description& type, const dsl::Routine* less) {
  if (!is_bare(type) || type.leaves[0].type == Type::Bool) return std::nullopt;
  const types::Leaf leaf = type.leaves[0];
  if (less == nullptr) return KeyOrder{leaf};
  ir::Builder probe(core::Target{});
  const Item keys{probe.argument(leaf.type), probe.argument(leaf.type)};
  const ir::Id result = holds(*less, keys).ref.id;
  const ir::Kernel& trace = probe.finish();
  const auto is_harmless = [](const ir::Node& node) {
    return ir::is_pure(node.op) || node.op == Op::Nop || node.op == Op::Scope || node.op == Op::End;
  };
  if (trace[result].op != Op::Less || !std::ranges::all_of(trace.nodes, is_harmless)) return std::nullopt;
  const auto key_of = [&](ir::Id id) {
    const ir::Node& node = trace[id];
    const bool promotes =
        leaf.is_half ? node.op == Op::Call && node.slot == static_cast<std::uint32_t>(ir::Builtin::from_half)
                     : node.op == Op::Convert && node.type == Type::I32 && core::size_of(leaf.type) < 4;
    return promotes ? node.in[0] : leaf.is_half ? ir::none : id;
  };
  const std::array<ir::Id, 2> sides{key_of(trace[result].in[0]), key_of(trace[result].in[1])};
  if (sides == std::array{keys[0].id, keys[1].id}) return KeyOrder{leaf, false};
  if (sides == std::array{keys[1].id, keys[0].id}) return KeyOrder{leaf, true};
  return std::nullopt;
}

/// A single number moves as its bits, so that all of one width share a program.
inline Column as_bits(const Column& column) {
  if (!is_bare(*column.type)) return column;
  return {column.elements, &description_of(core::unsigned_type(column.type->leaves[0].type))};
}

/// Leaves the result in `from`, which is then either the original or its twin.
inline void sort_shuttling(const Task& task, Shuttle& from, const dsl::Routine* less) {
  const std::optional<KeyOrder> order = plain_order(*from.keys.type, less);
  if (order) from.keys = as_bits(from.keys);
  if (from.values) from.values = as_bits(*from.values);
  const auto twin = [&](const Column& column) {
    return Column{scratch(task.device, task.length, *column.type), column.type};
  };
  Shuttle to{twin(from.keys), from.values ? std::optional(twin(*from.values)) : std::nullopt};
  const auto run = [&](const auto& radix) {
    for (int shift = 0; shift < core::bits_of(order->leaf.type); shift += radix.bits) {
      radix.pass(from, to, shift);
      std::swap(from, to);
    }
  };
  if (!order) {
    MergeSort(task, *less, from).run(from, to);
  } else if (style_of(*task.target) != Style::Serial) {
    run(TiledRadix(task, *order, from));
  } else if (task.length > tuning::longest_single_sort) {
    run(SerialRadix(task, *order, from));
  } else {
    RunSort::run(task, *order, from, to, nullptr);
    std::swap(from, to);
  }
}

inline void gather(const Task& task, const Column& values, const Column& positions, const Elements& result) {
  launch::Draft draft(result.storage().get());
  const Memory from{draft.add(values.elements, *values.type, ir::Access::Gather), values.type};
  const Memory order{draft.add(positions.elements, *positions.type, ir::Access::Gather), positions.type};
  const Memory to{draft.add(result, *values.type, ir::Access::Scatter), values.type};
  const Word own{builder().position(0, task.index)};
  to.store(own, from.load(order[own]));
  draft.run(*task.state, {1, {task.length}});
}

RILL_DECL void sort_columns(const Column& keys, const Column* values, const dsl::Routine* less,
                            const std::source_location& where) {
  const Task task(keys.elements.device(), keys.elements.count(), where);
  if (values != nullptr) {
    const Elements& moved = values->elements;
    require_one_shape("sort_by_key", keys.elements.layout().extents, moved.layout().extents);
    if (task.length != 0 && moved.device() != task.device)
      throw DeviceError(
          "sort_by_key was given keys and values on different devices or queues; copy() one across");
    if (keys.elements.storage() == moved.storage() &&
        launch::overlap(keys.elements.layout(), keys.type->size, moved.layout(), values->type->size))
      throw ShapeError("the keys and values of sort_by_key overlap; clone() the keys");
  }
  if (task.length < 2) return;

  Shuttle sorted{keys, values != nullptr ? std::optional(*values) : std::nullopt};
  const bool is_indirect = values != nullptr && (values->type->size > tuning::largest_moved_value ||
                                                 values->type->leaves.size() > tuning::most_moved_leaves);
  // Taken first, so that running out of memory cannot leave the keys sorted without their values.
  const std::optional<Elements> gathered =
      is_indirect ? std::optional(scratch(task.device, task.length, *values->type)) : std::nullopt;
  if (is_indirect) {
    const types::Description& type = description_of(task.index);
    sorted.values = {task.positions(task.length), &type};
    launch::Fusion::evaluate(Source::index({1, {task.length}}, type), sorted.values->elements);
  }
  sort_shuttling(task, sorted, less);
  const auto settle = [](const Elements& original, const Elements& result) {
    if (result != original) original.move_from(result);
  };
  settle(keys.elements, sorted.keys.elements);
  if (values == nullptr) return;
  if (gathered) gather(task, *values, *sorted.values, *gathered);
  settle(values->elements, gathered.value_or(sorted.values->elements));
}

} // namespace rill::ordering
