#pragma once

// Random kernels whose result does not depend on the order of their instances.

#include "expressions.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace fuzz {

class Generator : Expressions {
public:
  explicit Generator(std::uint64_t seed) : Expressions(seed) {}

  Subject run() {
    subject_.rank = random_.pick<std::size_t>({1, 1, 1, 2, 2, 2, 2, 3, 4});
    if (uses_position_ && random_.percent(14)) add_group();
    add_buffers();
    subject_.arguments = {Type::I32, any_type(), any_integer()};
    for (const Type type : subject_.arguments) arguments_.push_back(builder_.argument(type));
    for (const Kind kind : {Kind::Branch, Kind::Branch, Kind::Range, Kind::Walk, Kind::While, Kind::Array,
                            Kind::Call, Kind::Trusted})
      if (random_.percent(35)) kinds_.push_back(kind);

    for (std::int64_t count = random_.between(1, 2); count-- > 0;)
      scope_.variables.push_back(builder_.variable(value(any_type(), 0)));
    for (budget_ = random_.pick({1, 2, 4, 6, 9, 14}); budget_ > 0;) statement(3);
    for (const Operand& row : memories_with({Access::Row}))
      if (random_.percent(60)) sweep(row);
    for (const Operand& operand : std::vector<Operand>(scope_.memories))
      if (!operand.memory.is_read_only() && operand.memory.is_buffer()) write_last(operand);
    subject_.trace = builder_.finish();
    return std::move(subject_);
  }

private:
  enum class Kind : std::uint8_t {
    Name,
    Assign,
    Write,
    Branch,
    Range,
    Walk,
    While,
    Array,
    Call,
    Trusted,
    Share
  };

  void add_group() {
    core::Extents group{subject_.rank};
    for (std::size_t d = 0; d < group.rank; ++d)
      group.of[d] = d + 1 == group.rank ? random_.pick({1, 3, 4, 8, 12, 16, 32}) : random_.between(1, 2);
    builder_.set_group(subject_.trace.group = group);
    scope_.may_return = false;
    kinds_.insert(kinds_.end(), 2, Kind::Share);
  }

  Element any_element() {
    Element element;
    const std::size_t kind = random_.below(10);
    const Type first = any_type();
    const std::int64_t count = kind < 5 ? 1 : kind < 8 ? random_.between(2, 4) : random_.between(1, 6);
    for (std::int64_t k = 0; k < count; ++k) element.add(first);
    if (kind < 8) return element;
    element.items = random_.percent(50) ? static_cast<std::uint32_t>(count) : 0;
    for (std::int64_t more = random_.between(0, 3); more-- > 0;) element.add(any_type());
    return element;
  }

  void add_buffer(Access access) {
    Operand operand{{}, any_element()};
    std::size_t rank = subject_.rank + (access == Access::Row ? 1 : 0);
    if (access == Access::Atomic) {
      const Type type = random_.pick({Type::I32, Type::U32, Type::I64, Type::U64, Type::F32, Type::F64});
      operand.element = {};
      operand.element.add(type);
      operand.combines =
          any_update(type, uses_position_ && random_.percent(30) ? ir::AtomicOp::Load : ir::AtomicOp::Add);
    }
    const bool is_private =
        access == Access::Scatter || (access == Access::Atomic && operand.combines < ir::AtomicOp::Add);
    if (!is_private && (access == Access::Gather || access == Access::Atomic) && random_.percent(40))
      rank = 1 + random_.below(3);
    if ((access == Access::Stream || access == Access::Gather) && random_.percent(25)) {
      operand.twin = 0;
      operand.element = subject_.buffers[0].element;
    }
    for (std::size_t d = 0; d < rank && uses_position_ && access != Access::Row; ++d) {
      if (d + subject_.rank >= rank) operand.axes[d].follows = static_cast<int>(d + subject_.rank - rank);
      if (!is_private && random_.percent(access == Access::Atomic ? 70 : free_axes_))
        operand.axes[d].follows = -1;
      if (d + 1 == rank && random_.percent(25)) operand.axes[d].scale = random_.pick({2, 3, 4, 8});
    }
    if (rank > 1 && random_.percent(25)) std::swap(operand.axes[rank - 1], operand.axes[rank - 2]);
    operand.memory = operand.element.memory(access, rank);
    if (access == Access::Gather && random_.percent(50))
      operand.memory.edge = static_cast<ir::Edge>(random_.between(1, 4));
    operand.slot = builder_.add_memory(operand.memory);
    subject_.buffers.push_back(operand);
  }

  void add_buffers() {
    add_buffer(random_.pick({Access::Out, Access::Out, Access::InOut}));
    for (std::int64_t count = random_.pick({0, 0, 0, 1, 1, 2}); count-- > 0;) {
      const Access access = random_.pick(
          {Access::Out, Access::InOut, Access::Scatter, Access::Atomic, Access::Atomic, Access::Row});
      if ((access != Access::Row || subject_.rank < core::max_rank) &&
          (access != Access::Scatter || uses_position_))
        add_buffer(access);
    }
    for (std::int64_t count = random_.between(1, 3); count-- > 0;)
      add_buffer(random_.pick({Access::Stream, Access::Gather, Access::Gather}));
    scope_.memories = subject_.buffers;
    subject_.has_wide_indices = random_.percent(12);
    if (!subject_.has_wide_indices) return;
    Operand& unused = subject_.buffers.emplace_back(Operand{{}, any_element()});
    unused.slot = builder_.add_memory(unused.memory = unused.element.memory(Access::Gather, 2));
  }

  ir::AtomicOp any_update(Type type, ir::AtomicOp first) {
    const ir::AtomicOp last = core::is_float(type) ? ir::AtomicOp::Max : ir::AtomicOp::Xor;
    return static_cast<ir::AtomicOp>(random_.between(static_cast<int>(first), static_cast<int>(last)));
  }

  /// An element that no other instance touches.
  Ref private_element(const Operand& operand) {
    Ref reference = builder_.whole(operand.slot);
    for (std::size_t d = 0; d < operand.memory.rank; ++d) {
      const Axis& axis = operand.axes[d];
      const Ref part = random_.percent(regularity_) ? builder_.constant(Type::U32, random_.between(0, 7))
                                                    : value(Type::U32, 0);
      const Ref within = builder_.convert(index_type_, with(Op::Rem, part, axis.scale));
      const Ref start = with(Op::Mul, position(static_cast<std::size_t>(axis.follows)), axis.scale);
      reference = builder_.subscript(reference, apply(Op::Add, start, within));
    }
    return reference;
  }

  /// Floats are small and whole, so that their sums are exact in any order.
  void update(const Operand& operand) {
    const Type type = operand.element.leaves[0].type;
    const bool is_private = operand.combines < ir::AtomicOp::Add;
    const ir::AtomicOp op = is_private ? any_update(type, ir::AtomicOp::Load) : operand.combines;
    const Ref target = is_private ? private_element(operand) : element(operand, 1);
    const auto operand_if = [&](bool wanted) {
      if (!wanted) return Ref{};
      return core::is_float(type) ? builder_.convert(type, with(Op::Rem, value(Type::I32, 1), 3))
                                  : value(type, 1);
    };
    const Ref amount = operand_if(op != ir::AtomicOp::Load);
    const Ref old =
        builder_.update(op, target, type, 0, amount, operand_if(op == ir::AtomicOp::CompareExchange));
    if (is_private && random_.percent(70)) keep(old);
  }

  /// With `is_last`, the variables go into what is written.
  void write(const Operand& operand, bool is_last) {
    if (operand.memory.access == Access::Atomic) return update(operand);
    Ref target = operand.memory.access == Access::Scatter ? private_element(operand) : element(operand, 1);
    std::vector<Leaf> leaves = operand.element.leaves;
    if (random_.percent(is_last ? 15 : 50)) leaves = {choose_leaf(operand, target, 1)};
    std::vector<Ref> values;
    for (const Leaf& leaf : leaves) values.push_back(value(leaf.type, leaves.size() > 2 ? 0 : depth_));
    for (std::size_t k = 0; is_last && k < scope_.variables.size(); ++k) {
      Ref& sum = values[k % values.size()];
      sum = apply(Op::Add, sum, builder_.convert(type_of(sum), builder_.get(scope_.variables[k])));
    }
    for (std::size_t k = 0; k < leaves.size(); ++k) builder_.store(target, leaves[k].offset, values[k]);
  }

  /// Some kernels leave an element as it was, or write it more than once.
  void write_last(const Operand& operand) {
    if (random_.percent(80)) return write(operand, true);
    const std::vector<Ref> conditions{condition(0), condition(0)};
    for (std::int64_t count = random_.between(1, 4); count-- > 0;) {
      builder_.begin_if(random_.pick(conditions));
      write(operand, count == 0);
      builder_.end();
    }
  }

  /// Mixes a value into a variable.
  void keep(Ref kept) {
    const Ref variable = random_.pick(scope_.variables);
    const Ref mixed = builder_.convert(type_of(variable), kept);
    builder_.set(variable,
                 apply(type_of(variable) == Type::Bool ? Op::Xor : Op::Add, builder_.get(variable), mixed));
  }

  /// The statements of a block that has just been opened.
  void body(int depth, const Scope& outer) {
    for (std::int64_t count = random_.between(1, 3); count-- > 0;) statement(depth - 1);
    const std::vector<Ref> variables = std::exchange(scope_.variables, outer.variables);
    for (std::size_t k = outer.variables.size(); k < variables.size(); ++k) keep(builder_.get(variables[k]));
    if (random_.percent(60)) keep(value(any_type(), 1));
  }

  void jump() {
    if (scope_.may_break && random_.percent(75))
      random_.percent(50) ? builder_.break_loop() : builder_.continue_loop();
    else if (scope_.may_return)
      builder_.end_instance_early();
  }

  void branch(int depth) {
    const bool is_uniform = random_.percent(25);
    if (scope_.conditions.empty() || random_.percent(60)) scope_.conditions.push_back(condition(1));
    const Scope outer = scope_;
    const Ref opened =
        builder_.begin_if(is_uniform ? uniform(Type::Bool, 1) : random_.pick(scope_.conditions));
    for (int side = 0; side < 2; ++side) {
      scope_.is_together = outer.is_together && is_uniform;
      body(depth, outer);
      if (random_.percent(outer.may_break ? 50 : 20)) jump();
      builder_.end();
      scope_ = outer;
      if (side == 1 || random_.percent(55)) return;
      builder_.reopen_else(opened);
    }
  }

  /// Opens a loop of a few passes, and gives its counter.
  Ref begin_range(bool is_uniform) {
    const Type type = random_.percent(70) ? Type::I32 : any_integer();
    const auto any = [&] { return is_uniform ? uniform(type, 0) : value(type, 0); };
    const bool starts_anywhere = random_.percent(25);
    const Ref first =
        starts_anywhere ? any() : builder_.literal(type, random_.between(core::is_signed(type) ? -2 : 0, 1));
    const Ref limit = random_.percent(40) ? with_literal(Op::Add, first, random_.between(0, 5))
                                          : apply(Op::Add, first, with(Op::And, any(), 7));
    if (random_.percent(75)) return builder_.begin_range(first, limit);
    const Type stepping = core::signed_type(type);
    if (random_.percent(50))
      return builder_.begin_range(limit, first, builder_.constant(stepping, random_.between(-3, -1)));
    const Ref step = builder_.convert(stepping, with(Op::And, any(), 3));
    return builder_.begin_range(first, limit, random_.percent(recklessness_) ? step : with(Op::Add, step, 1));
  }

  void loop(Kind kind, int depth) {
    const Scope outer = scope_;
    const bool is_uniform = kind == Kind::Walk || (kind == Kind::Range && random_.percent(50));
    Ref count;
    if (kind == Kind::Range) {
      scope_.counters.push_back(begin_range(is_uniform));
    } else if (kind == Kind::Walk) {
      scope_.walkers.push_back(builder_.begin_range(builder_.constant(Type::I32, 0), arguments_[0]));
      scope_.counters.push_back(scope_.walkers.back());
    } else {
      count = builder_.variable(builder_.constant(Type::I32, 0));
      builder_.begin_loop();
      scope_.counters.push_back(builder_.get(count));
      const Ref has_time = with_literal(Op::Less, scope_.counters.back(), 5);
      builder_.begin_if(apply(Op::Not, both(has_time, condition(1))));
      builder_.break_loop();
      builder_.end();
      builder_.set(count, with(Op::Add, builder_.get(count), 1));
    }
    scope_.passes *= kind == Kind::Walk ? 24 : 4;
    scope_.is_together = outer.is_together && is_uniform && subject_.trace.group.rank != 0;
    scope_.may_break = !scope_.is_together;
    body(depth, outer);
    if (scope_.may_break && random_.percent(30)) branch(0);
    builder_.end_loop();
    scope_ = outer;
    if (count.id != ir::none && random_.percent(50)) keep(builder_.get(count));
  }

  /// Reads and writes near a counter that goes up or down a row.
  void sweep(const Operand& row) {
    const Ref limit = with(Op::Sub, builder_.extent(row.slot, subject_.rank, Type::I32), 2);
    const Ref first = constant_like(limit, 2);
    const Ref j = random_.percent(50)
                      ? builder_.begin_range(first, limit)
                      : builder_.begin_range(with(Op::Sub, limit, 1), first, constant_like(limit, -1));
    for (std::int64_t count = random_.between(1, 4); count-- > 0;) {
      const Ref item = builder_.subscript(builder_.own(row.slot), with(Op::Add, j, random_.between(-2, 2)));
      const Ref variable = random_.pick(scope_.variables);
      const bool writes = random_.percent(50);
      for (const Leaf& leaf : row.element.leaves)
        writes ? builder_.store(item, leaf.offset, builder_.convert(leaf.type, builder_.get(variable)))
               : keep(builder_.load(item, leaf.type, leaf.offset));
    }
    builder_.end_loop();
  }

  Operand declare(Access access, const Element& element, const core::Extents& extents) {
    Operand array{element.memory(access, extents.rank), element};
    array.memory.extents = extents.of;
    array.slot = builder_.add_memory(array.memory);
    return array;
  }

  void add_array() {
    const std::int64_t length = random_.between(1, 9);
    const Operand array = declare(Access::Array, any_element(), {1, {length}});
    const bool is_table = array.element.leaves.size() < 3 && random_.percent(40);
    for (std::int64_t k = 0; is_table && k < length; ++k) {
      const Ref index = builder_.constant(Type::I32, k);
      const Ref item = builder_.subscript(builder_.whole(array.slot), index, ir::flag::unchecked);
      for (const Leaf& leaf : array.element.leaves)
        builder_.store(item, leaf.offset, builder_.literal(leaf.type, random_.bits(leaf.type)));
    }
    scope_.memories.push_back(array);
    if (!is_table) write(array, false);
    keep(load(array, 1));
  }

  /// Each instance fills its own element, or all add to some; then all may read any.
  void share(int depth) {
    const bool counts = random_.percent(30);
    Element counter;
    counter.add(Type::I32);
    Operand array = declare(Access::Shared, counts ? counter : any_element(), subject_.trace.group);
    if (counts) {
      array.combines = any_update(Type::I32, ir::AtomicOp::Add);
      update(array);
    } else {
      Ref own = builder_.whole(array.slot);
      for (std::size_t d = 0; d < subject_.rank; ++d)
        own = builder_.subscript(own, builder_.local_position(d));
      for (const Leaf& leaf : array.element.leaves)
        if (random_.percent(90)) builder_.store(own, leaf.offset, value(leaf.type, 1));
    }
    builder_.synchronise(Op::Barrier);
    scope_.memories.push_back(array);
    keep(load(array, 1));
    statement(depth - 1);
  }

  /// A read as the library's own kernels write it: unchecked, and safe only under its branch.
  void trusted_read() {
    const std::vector<Operand> gathers = memories_with({Access::Gather});
    if (gathers.empty()) return;
    const Operand gather = random_.pick(gathers);
    Ref reference = builder_.whole(gather.slot);
    for (std::size_t d = 0; d < gather.memory.rank; ++d) {
      const Ref index = builder_.convert(index_type_, wild_index(gather.axes[d], 1));
      const Ref below = apply(Op::Less, index, builder_.extent(gather.slot, d, index_type_));
      builder_.begin_if(apply(Op::And, below, apply(Op::LessEqual, constant_like(index, 0), index)));
      reference = builder_.subscript(reference, index, ir::flag::unchecked);
    }
    const Leaf leaf = random_.pick(gather.element.leaves);
    keep(builder_.load(reference, leaf.type, leaf.offset));
    for (std::size_t d = 0; d < gather.memory.rank; ++d) builder_.end();
  }

  void statement(int depth) {
    const Kind kind =
        --budget_ < 0 || depth <= 0 ? random_.pick({Kind::Assign, Kind::Write}) : random_.pick(kinds_);
    switch (kind) {
    case Kind::Name:
      scope_.values.push_back(value(random_.percent(15) ? Type::Bool : any_type(), depth_));
      if (random_.percent(50)) scope_.variables.push_back(builder_.variable(scope_.values.back()));
      if (random_.percent(recklessness_)) builder_.check(condition(1), "it holds");
      break;
    case Kind::Assign: {
      const Ref variable = random_.pick(scope_.variables);
      const Ref assigned = value(type_of(variable), depth_);
      random_.percent(30) ? builder_.set(variable, assigned) : keep(assigned);
      break;
    }
    case Kind::Write:
      write(random_.pick(memories_with(
                {Access::Out, Access::InOut, Access::Scatter, Access::Atomic, Access::Row, Access::Array})),
            false);
      break;
    case Kind::Branch: branch(depth); break;
    case Kind::Array: add_array(); break;
    case Kind::Trusted: trusted_read(); break;
    case Kind::Share:
      if (scope_.is_together) share(depth);
      break;
    case Kind::Call: {
      const Scope outer = scope_;
      builder_.begin_call();
      scope_.may_return = true;
      scope_.may_break = scope_.is_together = false;
      body(depth, outer);
      builder_.end();
      scope_ = outer;
      break;
    }
    default:
      if (scope_.passes < 100) loop(kind, depth);
    }
  }

  std::vector<Kind> kinds_{Kind::Name, Kind::Assign, Kind::Write};
  const int depth_ = random_.pick({1, 1, 2, 2, 3});
  const int free_axes_ = random_.pick({5, 20, 50});
  int budget_ = 0;
};

} // namespace fuzz
