#pragma once

// Runs a trace on the host, one instance after another, as the language's rules say.

#include "arithmetic.hpp"

#include <rill/ir/blocks.hpp>

#include <cstring>
#include <stdexcept>
#include <vector>

namespace fuzz {

inline std::int64_t read_bits(Type type, const std::byte* place) {
  std::int64_t bits = 0;
  std::memcpy(&bits, place, static_cast<std::size_t>(core::size_of(type)));
  return core::canonical(type, bits);
}

inline void write_bits(Type type, std::byte* place, std::int64_t bits) {
  std::memcpy(place, &bits, static_cast<std::size_t>(core::size_of(type)));
}

struct Expected {
  std::vector<Bytes> storages;
  /// A bad value reached an effect.
  bool must_fault = false;
  /// By instance: a bad value reached a variable or a condition, which is no use if nothing depends on it.
  std::vector<bool> may_fault;
};

class Interpreter {
public:
  explicit Interpreter(const Input& input)
      : input_(input), trace_(input.trace), blocks_(trace_), before_(input.storages),
        result_{input.storages, false, std::vector<bool>(static_cast<std::size_t>(input.domain.count()))},
        shared_(trace_.memories.size()), layouts_(input.layouts) {
    for (std::size_t slot = layouts_.size(); slot < trace_.memories.size(); ++slot) {
      const ir::Memory& memory = trace_.memories[slot];
      core::Layout& layout = layouts_.emplace_back(core::Layout{{memory.rank, memory.extents}});
      std::int64_t stride = memory.size;
      for (std::size_t d = memory.rank; d-- > 0; stride *= memory.extents[d]) layout.strides[d] = stride;
    }
  }

  Expected run() {
    core::Extents group =
        trace_.group.rank != 0 ? trace_.group : core::Extents{input_.domain.rank, {1, 1, 1, 1}};
    core::Extents groups = input_.domain;
    for (std::size_t d = 0; d < groups.rank; ++d) groups.of[d] /= group.of[d];
    std::vector<Instance> team(
        static_cast<std::size_t>(group.count()),
        {std::vector<Value>(trace_.size()), std::vector<Bytes>(trace_.memories.size())});
    team.back().is_last = true;
    for (std::int64_t number = 0; number < groups.count(); ++number) {
      const core::Coordinates corner = position_of(number, groups).of;
      std::int64_t local = 0;
      for (Instance& instance : team) {
        instance.next = 1;
        instance.position = position_of(local++, group).of;
        for (std::size_t d = 0; d < group.rank; ++d) instance.position[d] += corner[d] * group.of[d];
      }
      while (team[0].next < trace_.size())
        for (Instance& instance : team) run_to_barrier(instance);
    }
    return std::move(result_);
  }

private:
  /// A reference holds a byte offset, and points nowhere if a subscript missed.
  struct Value {
    std::int64_t bits = 0;
    bool is_bad = false;
    bool is_nowhere = false;
    std::uint32_t memory = 0;
  };
  struct Instance {
    std::vector<Value> values;
    std::vector<Bytes> arrays;
    core::Coordinates position{};
    ir::Id next = 1;
    bool is_last = false;
  };

  void run_to_barrier(Instance& instance) {
    self_ = &instance;
    Value* const values = instance.values.data();
    const ir::Node* const nodes = trace_.nodes.data();
    for (const ir::Id size = trace_.size(); instance.next < size;) {
      const ir::Id id = instance.next++;
      const ir::Node& node = nodes[id];
      const ir::Id* const in = node.in.data();
      const Value& a = values[in[0]];
      const Value& b = values[in[1]];
      const Value& c = values[in[2]];
      const bool is_bad = a.is_bad || b.is_bad || c.is_bad;
      if (node.op == Op::Select) {
        values[id] = a.bits != 0 ? b : c;
        values[id].is_bad |= a.is_bad;
      } else if (ir::is_arithmetic(node.op)) {
        const bool divides = (node.op == Op::Div || node.op == Op::Rem) && core::is_integer(node.type);
        values[id] = {core::canonical(node.type, compute(node, nodes[in[0]].type, a.bits, b.bits, c.bits)),
                      is_bad || (divides && b.bits == 0)};
      } else if (node.op < Op::Add) {
        values[id] = {core::canonical(node.type, given(node))};
      } else if (ir::is_reference(node.op)) {
        values[id] = reference(node, a, b);
      } else if (node.op == Op::Load ||
                 (node.op == Op::Update && static_cast<ir::AtomicOp>(node.slot) == ir::AtomicOp::Load)) {
        values[id] = {a.is_nowhere ? 0 : read_bits(node.type, address(a) + node.bits), is_bad};
      } else {
        if (is_bad || (node.op == Op::Check && a.bits == 0)) fault(node.op >= Op::Store);
        if (!statement(id, a, b, c)) return;
      }
    }
  }

  void fault(bool is_certain) {
    std::int64_t number = 0;
    for (std::size_t d = 0; d < input_.domain.rank; ++d)
      number = number * input_.domain.of[d] + self_->position[d];
    result_.may_fault[static_cast<std::size_t>(number)] = true;
    result_.must_fault |= is_certain;
  }

  [[nodiscard]] std::int64_t given(const ir::Node& node) const {
    switch (node.op) {
    case Op::Argument: return input_.arguments[node.slot];
    case Op::Extent: return layouts_[node.slot].extents.of[static_cast<std::size_t>(node.bits)];
    case Op::DomainExtent: return input_.domain.of[node.slot];
    case Op::Position: return self_->position[node.slot];
    case Op::GroupPosition: return self_->position[node.slot] / trace_.group.of[node.slot];
    case Op::LocalPosition: return self_->position[node.slot] % trace_.group.of[node.slot];
    default: return node.bits;
    }
  }

  [[nodiscard]] Value reference(const ir::Node& node, Value parent, const Value& subscript) const {
    if (node.op == Op::Whole) return {layouts_[node.slot].offset, false, false, node.slot};
    if (node.op == Op::Own) return {offset_of(self_->position, layouts_[node.slot]), false, false, node.slot};
    const core::Layout& layout = layouts_[parent.memory];
    const bool is_member = node.op == Op::Member;
    const std::size_t d = static_cast<std::size_t>(node.bits);
    const Wide extent = is_member ? node.slot : layout.extents.of[d];
    const ir::Edge edge = is_member ? ir::Edge::Checked : trace_.memories[parent.memory].edge;
    Wide index = widened(trace_[node.in[1]].type, subscript.bits);
    const auto modulo = [&](Wide period) { return (index % period + period) % period; };
    if (extent > 0 && edge == ir::Edge::Clamp) index = std::clamp<Wide>(index, 0, extent - 1);
    if (extent > 0 && edge == ir::Edge::Wrap) index = modulo(extent);
    if (extent > 0 && edge == ir::Edge::Mirror)
      index = std::min(modulo(2 * extent), 2 * extent - 1 - modulo(2 * extent));
    const bool misses = index < 0 || index >= extent;
    parent.is_bad |= subscript.is_bad || (misses && edge != ir::Edge::Zero);
    parent.is_nowhere |= misses;
    if (!misses)
      parent.bits += static_cast<std::int64_t>(index) * (is_member ? node.bits : layout.strides[d]);
    return parent;
  }

  std::byte* address(const Value& place) {
    const ir::Memory& memory = trace_.memories[place.memory];
    Bytes& bytes = memory.access == Access::Array    ? self_->arrays[place.memory]
                   : memory.access == Access::Shared ? shared_[place.memory]
                   : memory.is_read_only()           ? before_[input_.storage_of[place.memory]]
                                                     : result_.storages[input_.storage_of[place.memory]];
    return &bytes.at(static_cast<std::size_t>(place.bits));
  }

  static std::int64_t update(const ir::Node& node, std::byte* place, std::int64_t value,
                             std::int64_t expected) {
    const std::int64_t old = read_bits(node.type, place);
    const ir::AtomicOp op = static_cast<ir::AtomicOp>(node.slot);
    constexpr std::array combiners{Op::Nop, Op::Nop, Op::Nop, Op::Add, Op::Min,
                                   Op::Max, Op::And, Op::Or,  Op::Xor};
    if (op >= ir::AtomicOp::Add) value = compute({combiners[node.slot], node.type}, node.type, old, value, 0);
    if (op != ir::AtomicOp::CompareExchange || old == expected) write_bits(node.type, place, value);
    return old;
  }

  /// Leaves the loop if its counter has reached the limit.
  void test_counter(ir::Id loop) {
    const ir::Node& node = trace_[loop];
    const bool goes_on =
        widened(node.type, self_->values[loop].bits) < widened(node.type, self_->values[node.in[1]].bits);
    self_->next = (goes_on ? loop : blocks_.end[loop]) + 1;
  }

  /// False where the instance must wait for its group.
  bool statement(ir::Id id, const Value& a, const Value& b, const Value& c) {
    const ir::Node& node = trace_[id];
    const ir::Id block = blocks_.parent[id];
    Value& result = self_->values[id];
    switch (node.op) {
    case Op::Variable:
    case Op::Get: result = {a.bits}; break;
    case Op::Set: self_->values[node.in[0]] = {b.bits}; break;
    case Op::If:
      if (a.bits == 0)
        self_->next = (blocks_.otherwise[id] != ir::none ? blocks_.otherwise[id] : blocks_.end[id]) + 1;
      break;
    case Op::Else: self_->next = blocks_.end[block] + 1; break;
    case Op::Leave: self_->next = blocks_.end[node.in[0]] + 1; break;
    case Op::For:
      result = {a.bits};
      test_counter(id);
      break;
    case Op::End:
      if (trace_[block].op == Op::Loop) self_->next = block + 1;
      if (trace_[block].op != Op::For) break;
      self_->values[block].bits = static_cast<std::int64_t>(Wide{self_->values[block].bits} + 1);
      test_counter(block);
      break;
    case Op::Store:
      if (!a.is_nowhere) write_bits(trace_[node.in[1]].type, address(a) + node.bits, b.bits);
      break;
    case Op::Update:
      result = {a.is_nowhere ? 0 : update(node, address(a) + node.bits, b.bits, c.bits)};
      break;
    case Op::Declare: {
      const ir::Memory& memory = trace_.memories[node.slot];
      const bool is_shared = memory.access == Access::Shared;
      // The others may still read what an earlier pass left.
      if (is_shared && !self_->is_last) return false;
      (is_shared ? shared_ : self_->arrays)[node.slot].assign(static_cast<std::size_t>(memory.bytes()),
                                                              std::byte{});
      return !is_shared;
    }
    default: break;
    }
    return node.op != Op::Barrier;
  }

  const Input& input_;
  const ir::Kernel& trace_;
  ir::Blocks blocks_;
  std::vector<Bytes> before_;
  Expected result_;
  std::vector<Bytes> shared_;
  /// By memory. Buffers come first.
  std::vector<core::Layout> layouts_;
  Instance* self_ = nullptr;
};

} // namespace fuzz
