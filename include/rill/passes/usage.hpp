#pragma once

// What a trace does with its memories and its position, and whether a target can run it at all.

#include <rill/core/error.hpp>
#include <rill/core/target.hpp>
#include <rill/passes/dependence.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace rill::passes {

/// The most bytes of Array that one instance may have, and that a CPU thread keeps on its stack at once.
inline constexpr std::int64_t max_private_bytes = 256 << 10;
inline constexpr std::int64_t max_stack_bytes = 1 << 20;

struct MemoryUsage {
  bool is_read = false;
  bool is_written = false;
  bool is_overwritten = false;
  /// An array inside the element has a run-time subscript.
  bool has_members = false;
  /// The scalars of an element that are touched, by their offset.
  std::map<std::int64_t, Type> leaves;
  std::int64_t smallest_scalar = 8;
  /// The offsets that any instance writes, and those in its own element that every instance writes.
  std::set<std::int64_t> written;
  std::set<std::int64_t> always_written;
  /// Dimensions whose extent is used as an `int`.
  Dimensions narrow_extents = 0;
};

struct Usage {
  std::vector<MemoryUsage> memories;
  bool needs_position = false;
  Dimensions narrow_positions = 0;
  /// The memories of carried variables, and the flags that any of those has.
  std::set<std::uint32_t> slot_memories{};
  std::uint8_t carries = 0;
  std::int64_t private_bytes = 0;
  std::int64_t shared_bytes = 0;
};

namespace detail {

/// The own-element scalars, as memory and offset, that are written on every way through the kernel.
inline std::set<std::pair<std::uint32_t, std::int64_t>> find_always_written(const Kernel& kernel) {
  using Leaves = std::set<std::pair<std::uint32_t, std::int64_t>>;
  // Empty where no instance gets, so that it does not weaken a meet.
  using State = std::optional<Leaves>;
  const auto meet = [](State& into, const State& other) {
    if (!into)
      into = other;
    else if (other)
      std::erase_if(*into, [&](const Leaves::value_type& leaf) { return !other->contains(leaf); });
  };
  struct Frame {
    Id block;
    State entry;
    State exits;
  };
  std::vector<Frame> frames;
  State state = Leaves{};
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    if (node.op == Op::Store && state && kernel[node.in[0]].op == Op::Own) {
      state->emplace(kernel[node.in[0]].slot, node.bits);
    } else if (ir::opens_block(node.op)) {
      frames.push_back({id, node.op == Op::If || node.op == Op::For ? state : State(), State()});
    } else if (node.op == Op::Else) {
      std::swap(state, frames.back().entry);
    } else if (node.op == Op::Leave) {
      meet(std::ranges::lower_bound(frames, node.in[0], {}, &Frame::block)->exits,
           std::exchange(state, State()));
    } else if (node.op == Op::End) {
      if (kernel[frames.back().block].op == Op::Loop) state.reset();
      meet(state, frames.back().entry);
      meet(state, frames.back().exits);
      frames.pop_back();
    }
  }
  return state.value_or(Leaves{});
}

inline void note_access(const Kernel& kernel, const Node& node, MemoryUsage& usage) {
  usage.is_read = usage.is_read || node.op != Op::Store;
  usage.is_written = usage.is_written || node.op != Op::Load;
  if (node.op == Op::Store) usage.written.insert(node.bits);
  usage.has_members = usage.has_members || kernel[node.in[0]].op == Op::Member;
  usage.leaves[node.bits] = node.op == Op::Store ? kernel[node.in[1]].type : node.type;
}

inline void note_carried(const Node& node, Usage& usage) {
  usage.slot_memories.insert(node.slot);
  usage.carries |= node.flags;
  if (node.has(flag::numbered)) return;
  MemoryUsage& memory = usage.memories[node.slot];
  // Nothing reads the slots that a launch leaves out.
  memory.is_written = true;
  memory.always_written.insert(node.bits);
  memory.leaves[node.bits] = node.type == Type::Bool ? Type::U8 : node.type;
}

} // namespace detail

/// Takes a pruned trace.
inline Usage find_usage(const Kernel& kernel) {
  Usage usage{std::vector<MemoryUsage>(kernel.memories.size())};
  for (const Node& node : kernel.nodes) {
    const bool is_narrow = node.type == Type::I32;
    if (node.op >= Op::Load && node.op <= Op::Update)
      detail::note_access(kernel, node, usage.memories[ir::root_of(kernel, node.in[0]).slot]);
    if (ir::is_carried(node)) detail::note_carried(node, usage);
    if (node.op == Op::Extent && is_narrow)
      usage.memories[node.slot].narrow_extents |= only(static_cast<std::size_t>(node.bits));
    if (node.op >= Op::DomainExtent && node.op <= Op::LocalPosition) {
      usage.needs_position = true;
      if (is_narrow && node.op != Op::LocalPosition) usage.narrow_positions |= only(node.slot);
    }
    if (node.op == Op::Declare) {
      const ir::Memory& memory = kernel.memories[node.slot];
      (memory.access == ir::Access::Shared ? usage.shared_bytes : usage.private_bytes) += memory.bytes();
    }
  }
  for (const auto& [memory, offset] : detail::find_always_written(kernel))
    usage.memories[memory].always_written.insert(offset);
  for (std::size_t slot = 0; slot < kernel.memories.size(); ++slot) {
    MemoryUsage& memory = usage.memories[slot];
    // Passes may split an element into 32-bit words, or cover its padding with bytes.
    const ir::Memory& described = kernel.memories[slot];
    const bool is_plain =
        memory.leaves.size() == 1 && core::size_of(memory.leaves.begin()->second) == described.size;
    memory.smallest_scalar = described.data_size != described.size
                                 ? 1
                                 : std::min<std::int64_t>(described.alignment, is_plain ? 8 : 4);
    for (const auto& [offset, type] : memory.leaves)
      memory.smallest_scalar = std::min<std::int64_t>(memory.smallest_scalar, core::size_of(type));
    std::int64_t bytes = 0;
    for (const std::int64_t offset : memory.always_written) bytes += core::size_of(memory.leaves[offset]);
    memory.is_overwritten = !memory.is_read && bytes == kernel.memories[slot].data_size;
  }
  return usage;
}

/// A barrier that only some instances reach hangs or corrupts silently, so it must be provably uniform.
inline void check_barriers(const Kernel& kernel) {
  if (kernel.group.rank == 0 &&
      std::ranges::none_of(kernel.nodes, [](const Node& node) { return node.op == Op::Barrier; })) {
    for (const ir::Memory& memory : kernel.memories)
      if (memory.access == ir::Access::Shared)
        throw TraceError("a Shared array needs a group; add a Group parameter to the kernel");
    return;
  }
  const Dependence dependence(kernel, all_dimensions);
  for (Id id = 1; id < kernel.size(); ++id) {
    const Node& node = kernel[id];
    const bool is_shared = node.op == Op::Declare && kernel.memories[node.slot].access == ir::Access::Shared;
    if ((node.op == Op::Barrier || is_shared) && dependence.control(id) != 0)
      throw TraceError(
          "a barrier, a group's reduce or scan, or a Shared declaration may not be reached by every "
          "instance of the group; move it out of any if_, loop or return_ that depends on the instance");
  }
}

inline void check_target(const Kernel& kernel, const Usage& usage, const core::Target& target) {
  for (const Node& node : kernel.nodes) {
    if (node.type == Type::F64 && !target.has_double)
      throw DeviceError("the kernel uses double, which this device lacks; use float or another device");
    if (node.op == Op::Update && core::size_of(node.type) == 8 && !target.has_atomics64)
      throw DeviceError(
          "the kernel uses a 64-bit Atomic, which this device lacks; use 32 bits or another device");
  }
  const auto require = [](std::int64_t wanted, std::int64_t limit, const char* what, const char* cure) {
    if (wanted > limit)
      throw DeviceError("the kernel needs " + std::to_string(wanted) + what + ", and this device allows " +
                        std::to_string(limit) + "; " + cure);
  };
  const std::int64_t group = kernel.group.count();
  require(usage.private_bytes, max_private_bytes, " bytes of Array for each instance",
          "use a Row for large scratch space");
  require(usage.shared_bytes, target.shared_bytes, " bytes of Shared", "use a smaller Shared array");
  require(group, target.max_group_size, " instances in a Group", "use a smaller Group");
  if (target.is_cpu)
    require(group * usage.private_bytes, max_stack_bytes, " bytes of Array for each Group",
            "use a Row or a smaller Group");
}

} // namespace rill::passes
