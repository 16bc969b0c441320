#pragma once

// Replaces the control flow that differs within a tile of instances by masks, so that the tile can run in
// step. Afterwards every branch and loop is taken by the whole tile, and an instance that is masked off
// changes nothing and touches no memory that it might not own.

#include <rill/passes/dependence.hpp>
#include <rill/passes/fold.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace rill::passes {

namespace detail {

class Predicator {
public:
  Predicator(const Kernel& kernel, Dimensions tile)
      : out_(kernel, fold), varies_(kernel, tile), escapes_(kernel.size()), alive_(kernel.size()),
        opened_(kernel.size()), is_left_by_some_(kernel.size()), is_wild_(kernel.size()),
        effort_(kernel.size() + 1), declared_at_(kernel.memories.size()) {
    for (Id id = 1; id < kernel.size(); ++id) {
      const Node& node = kernel[id];
      const bool is_slow = ir::is_loop(node.op) || node.op == Op::Call || node.op == Op::Div ||
                           node.op == Op::Report || (ir::is_access(node.op) && !node.has(flag::speculable));
      effort_[id + 1] = effort_[id] + (is_slow ? worth_skipping : ir::is_everywhere(node.op) ? 0 : 1);
      if (node.op != Op::Leave || varies_.control(id, node.in[0]) == 0) continue;
      is_left_by_some_[node.in[0]] = true;
      for (Id block = varies_.blocks.parent[id]; block != node.in[0]; block = varies_.blocks.parent[block])
        if (std::ranges::find(escapes_[block], node.in[0]) == escapes_[block].end())
          escapes_[block].push_back(node.in[0]);
    }
  }

  Kernel run() {
    for (Id id = 1; id < out_.source.size(); ++id) visit(id);
    return out_.finish();
  }

private:
  /// Testing a mask costs about as much as this many operations.
  static constexpr std::int64_t worth_skipping = 16;

  struct Frame {
    Id block;
    Id entry;
    /// The blocks of the output that its End closes.
    int opened = 0;
  };

  void visit(Id id) {
    const Node& source = out_.source[id];
    Node node = out_.translated(id);
    is_wild_[id] =
        varies_[id] != 0 &&
        (node.op == Op::Read || node.op == Op::Get || node.op == Op::For || node.op == Op::Atomic ||
         std::ranges::any_of(source.in, [&](Id operand) { return is_wild_[operand]; }));
    switch (node.op) {
    case Op::If:
    case Op::Scope:
    case Op::For:
    case Op::Loop: begin(id, node); return;
    case Op::Else: otherwise(id); return;
    case Op::End: end(); return;
    case Op::Leave:
      node.in[0] = opened_[source.in[0]];
      if (varies_.control(id, source.in[0]) == 0) break;
      retire(source.in[0], out_.apply(Op::Not, active()));
      mask_ = out_.constant(Type::Bool, 0);
      return;
    case Op::Set:
      if (varies_.control_of_set(id) != 0)
        node.in[1] = out_.select(active(), node.in[1], out_.get(node.in[0]));
      break;
    case Op::Declare: declared_at_[node.slot] = id; break;
    case Op::Read: node.in[1] = out_.both(read_mask(id), node.in[1]); break;
    case Op::Write:
    case Op::Atomic:
      if (out_.source.memories[node.slot].access != ir::Access::Array ||
          varies_.control(id, declared_at_[node.slot]) != 0)
        node.in[1] = out_.both(mask_, node.in[1]);
      break;
    default: break;
    }
    out_.map[id] = out_.add(node);
  }

  /// A read whose address follows from the position is cheaper unmasked. One that follows data or a
  /// counter may, in a finished instance, run past what the host has proved.
  Id read_mask(Id id) {
    const Node& read = out_.source[id];
    if (mask_ == none || (read.has(flag::speculable) && !is_wild_[read.in[0]])) return none;
    return varies_[id] == 0 ? out_.any(mask_) : mask_;
  }

  Id active() { return mask_ != none ? mask_ : out_.constant(Type::Bool, 1); }
  void retire(Id block, Id stays) {
    out_.set(alive_[block], out_.apply(Op::And, out_.get(alive_[block]), stays));
  }

  /// `mask` without the instances that have jumped out from inside a block.
  Id remaining(Id mask, Id block) {
    for (const Id target : escapes_[block]) mask = out_.both(mask, out_.get(alive_[target]));
    return mask;
  }

  void skip_if_idle(Id from, Id to, std::uint8_t flags) {
    if (mask_ == none || (effort_[to] - effort_[from] < worth_skipping && (flags & flag::unlikely) == 0))
      return;
    out_.begin_if(out_.any(mask_), flags);
    ++frames_.back().opened;
  }

  void begin(Id id, const Node& node) {
    const Node& source = out_.source[id];
    const bool parts = (varies_[source.in[0]] | varies_[source.in[1]]) != 0;
    frames_.push_back({id, mask_});
    if (node.op == Op::If && parts) {
      mask_ = out_.both(mask_, node.in[0]);
      skip_if_idle(
          id, varies_.blocks.otherwise[id] != none ? varies_.blocks.otherwise[id] : varies_.blocks.end[id],
          node.flags);
      return;
    }
    if (ir::is_loop(node.op)) skip_if_idle(id, id + 1, 0);
    if (parts || is_left_by_some_[id]) alive_[id] = out_.variable(active());
    ++frames_.back().opened;
    const Id counter = parts ? out_.variable(node.in[0]) : none;
    const Id opened = out_.add(parts ? Node{.op = Op::Loop} : node);
    out_.map[id] = parts ? out_.get(counter) : opened;
    opened_[id] = opened;
    if (parts) {
      retire(id, out_.apply(Op::Less, out_.map[id], node.in[1]));
      out_.set(counter, out_.apply(Op::Add, out_.map[id], out_.bits_like(counter, 1)));
    }
    if (!ir::is_loop(node.op) || (alive_[id] == none && escapes_[id].empty())) return;
    mask_ = remaining(alive_[id] != none ? out_.get(alive_[id]) : mask_, id);
    out_.begin_if(out_.apply(Op::Not, out_.any(mask_)));
    out_.add({.op = Op::Leave, .in = {opened}});
    out_.end();
  }

  void otherwise(Id id) {
    Frame& frame = frames_.back();
    const Id condition = out_.source[frame.block].in[0];
    mask_ = frame.entry;
    if (varies_[condition] == 0) {
      out_.copy(id);
      return;
    }
    for (; frame.opened > 0; --frame.opened) out_.end();
    mask_ = out_.both(mask_, out_.apply(Op::Not, out_.map[condition]));
    skip_if_idle(id, varies_.blocks.end[frame.block], 0);
  }

  void end() {
    const Frame frame = frames_.back();
    frames_.pop_back();
    for (int k = 0; k < frame.opened; ++k) out_.end();
    mask_ = remaining(frame.entry, frame.block);
  }

  Rewriter out_;
  Dependence varies_;
  /// For a block, the outer blocks that only some instances leave from inside it.
  std::vector<std::vector<Id>> escapes_;
  /// For a block that instances leave at different times, the variable that says which are still in it.
  std::vector<Id> alive_;
  /// For a block, what it became; `map` holds a For's counter.
  std::vector<Id> opened_;
  std::vector<bool> is_left_by_some_;
  std::vector<bool> is_wild_;
  /// Running sums of the nodes' rough costs.
  std::vector<std::int64_t> effort_;
  std::vector<Id> declared_at_;
  std::vector<Frame> frames_;
  /// `none` while every instance is active.
  Id mask_ = none;
};

} // namespace detail

inline Kernel predicate(const Kernel& kernel, Dimensions tile) {
  return detail::Predicator(kernel, tile).run();
}

} // namespace rill::passes
