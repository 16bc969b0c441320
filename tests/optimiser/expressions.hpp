#pragma once

// Random values and references. Each kernel gets its own mix of features, since a few at a time reach the
// optimiser's special cases more often than all at once.

#include "random.hpp"
#include "subject.hpp"

#include <rill/ir/builder.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace fuzz {

using ir::Ref;

class Expressions {
protected:
  explicit Expressions(std::uint64_t seed) : random_(seed), builder_(core::Target{}) {
    for (std::int64_t count = random_.between(1, 4); count-- > 0;)
      types_.push_back(
          random_.pick({Type::I8, Type::U8, Type::U8, Type::I16, Type::U16, Type::I32, Type::I32, Type::U32,
                        Type::I64, Type::U64, Type::F32, Type::F32, Type::F32, Type::F64}));
  }

  /// What the present block can see.
  struct Scope {
    std::vector<Ref> values;
    std::vector<Ref> conditions;
    std::vector<Ref> variables;
    /// Small integers, and those of them that count up to the first argument.
    std::vector<Ref> counters;
    std::vector<Ref> walkers;
    std::vector<Operand> memories;
    bool may_break = false;
    bool may_return = true;
    /// Every instance of a group is sure to get here.
    bool is_together = true;
    std::int64_t passes = 1;
  };

  Ref apply(Op op, Ref a, Ref b = {}, Ref c = {}) { return builder_.apply(op, a, b, c); }
  Type type_of(Ref a) { return builder_.type_of(a); }
  Ref constant_like(Ref model, std::int64_t bits) { return builder_.constant(type_of(model), bits); }
  Ref with(Op op, Ref a, std::int64_t bits) { return apply(op, a, constant_like(a, bits)); }
  /// The number may be a little larger at another launch.
  Ref with_literal(Op op, Ref a, std::int64_t bits) {
    return apply(op, a, builder_.literal(type_of(a), bits));
  }
  Ref both(Ref a, Ref b) { return a.id == ir::none ? b : apply(Op::Select, a, b, constant_like(a, 0)); }
  Type any_type() { return random_.pick(types_); }
  Type any_integer() {
    const Type type = any_type();
    return core::is_integer(type) ? type : index_type_;
  }
  Ref position(std::size_t d) { return builder_.position(d, index_type_); }

  /// Drivers may give a NaN any sign and payload, so its bits must not be looked at.
  Ref without_nan(Ref a) {
    return core::is_float(type_of(a)) ? apply(Op::Select, apply(Op::Equal, a, a), a, constant_like(a, 0)) : a;
  }

  Ref value(Type type, int depth) {
    subject_.effort += 3 * scope_.passes;
    // Drivers take long over large kernels, and few faults need one.
    if (--values_left_ < 0) depth = std::min(depth, values_left_ < -40 ? -1 : 0);
    if (depth <= 0 || random_.percent(12)) return builder_.convert(type, atom(type, depth));
    if (type == Type::Bool) return condition(depth);
    const std::size_t kind = random_.below(20);
    if (kind == 0)
      return builder_.convert(type, value(random_.percent(20) ? Type::Bool : any_type(), depth - 1));
    if (kind == 1 && uses_calls_) return reinterpreted(type, depth);
    const Ref a = value(type, depth - 1);
    if (kind == 2)
      return apply(core::is_float(type) ? random_.pick({Op::Neg, Op::Abs})
                                        : random_.pick({Op::Neg, Op::Abs, Op::Not}),
                   a);
    const Ref b = random_.percent(25) ? builder_.literal(type, random_.bits(type)) : value(type, depth - 1);
    if (kind < 5) return apply(Op::Select, condition(depth - 1), a, b);
    if (kind < 8 && uses_calls_) return call(a, b);
    if (core::is_float(type))
      return kind < 10
                 ? apply(Op::Fma, a, b, value(type, depth - 1))
                 : apply(random_.pick({Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Min, Op::Max}), a, b);
    if (kind < 10) return quotient(a, b);
    return apply(random_.pick({Op::Add, Op::Add, Op::Add, Op::Sub, Op::Sub, Op::Mul, Op::Mul, Op::Min,
                               Op::Max, Op::And, Op::Or, Op::Xor, Op::Shl, Op::Shr}),
                 a, b);
  }

  /// One that all instances share.
  Ref uniform(Type type, int depth) {
    const bool outer = std::exchange(is_uniform_, true);
    const Ref result = value(type, depth);
    is_uniform_ = outer;
    return result;
  }

  Ref condition(int depth) {
    const std::size_t kind = random_.below(10);
    const Op test = random_.pick({Op::Less, Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual});
    if (kind < 3 && uses_position_ && !is_uniform_) {
      const std::size_t d = random_.below(subject_.rank);
      const Ref place = affine(position(d));
      const Ref border = kind == 0 ? with_literal(Op::Sub, builder_.domain_extent(d, index_type_), 1)
                                   : builder_.literal(index_type_, random_.between(0, 3));
      const Ref limit = builder_.convert(type_of(place), border);
      return random_.percent(50) ? apply(test, place, limit) : apply(test, limit, place);
    }
    const Type type = kind < 5 && depth > 0 ? Type::Bool : any_type();
    const Ref a = value(type, depth - 1);
    if (core::is_integer(type) && kind < 8) return with(test, with(Op::And, a, 3), 1);
    const Ref b = value(type, depth - 1);
    if (type != Type::Bool) return apply(test, a, b);
    if (kind == 3) return random_.percent(50) ? both(a, b) : apply(Op::Select, a, constant_like(a, 1), b);
    return apply(Op::Not, apply(random_.pick({Op::And, Op::Or, Op::Xor, test}), a, b));
  }

  /// A subscript that may be out of range.
  Ref wild_index(const Axis& axis, int depth) {
    const std::size_t kind = random_.below(8);
    if (kind < 5 && axis.follows >= 0 && !is_uniform_) {
      const std::size_t d = static_cast<std::size_t>(axis.follows);
      const Ref place = with(Op::Mul, position(d), axis.scale);
      if (kind == 0 && !scope_.counters.empty())
        return apply(Op::Add, place, builder_.convert(index_type_, random_.pick(scope_.counters)));
      return kind == 1 ? affine(place) : with_literal(Op::Add, place, random_.between(-2, 2));
    }
    if (kind < 3 && !scope_.counters.empty() && !is_uniform_) return affine(random_.pick(scope_.counters));
    if (kind == 6 && uses_position_ && !is_uniform_ && random_.percent(40)) {
      // This one wraps its type within a few instances.
      const Ref place = builder_.convert(any_integer(), position(subject_.rank - 1));
      return with(Op::Mul, place,
                  (std::int64_t{1} << (core::bits_of(type_of(place)) - 2)) + random_.between(0, 1));
    }
    if (kind == 5) return builder_.literal(Type::I32, random_.between(0, 3));
    return value(any_integer(), depth - 1);
  }

  /// Subscripts all dimensions that are not the instance's own. Some are only safe under `guard`, if it is
  /// given.
  Ref element(const Operand& operand, int depth, Ref* guard = nullptr) {
    const ir::Memory& memory = operand.memory;
    Ref reference = memory.follows_domain() ? builder_.own(operand.slot) : builder_.whole(operand.slot);
    for (std::size_t d = memory.follows_domain() ? subject_.rank : 0; d < memory.rank; ++d) {
      const Axis& axis = operand.axes[d];
      Ref index;
      if (memory.is_buffer() && !is_uniform_ && random_.percent(regularity_)) index = natural_index(axis);
      if (index.id == ir::none) {
        index = wild_index(axis, depth);
        if (memory.edge == ir::Edge::Checked && !random_.percent(recklessness_))
          index = tamed(index, builder_.extent(operand.slot, d, index_type_), guard);
      }
      reference = builder_.subscript(reference, index);
    }
    return reference;
  }

  /// Picks a scalar of an element, at times by a run-time subscript.
  Leaf choose_leaf(const Operand& operand, Ref& reference, int depth) {
    const Element& parts = operand.element;
    if (parts.items == 0 || !random_.percent(40)) return random_.pick(parts.leaves);
    Ref index = value(any_integer(), depth - 1);
    if (!random_.percent(recklessness_))
      index = tamed(index, builder_.constant(index_type_, parts.items), nullptr);
    reference = builder_.member(reference, index, parts.items, core::size_of(parts.leaves[0].type));
    return parts.leaves[0];
  }

  std::vector<Operand> memories_with(std::initializer_list<Access> modes) const {
    std::vector<Operand> found;
    for (const Operand& operand : scope_.memories)
      if (std::ranges::find(modes, operand.memory.access) != modes.end()) found.push_back(operand);
    return found;
  }

  Ref load(const Operand& operand, int depth) {
    Ref guard;
    Ref reference = element(operand, depth, &guard);
    const Leaf leaf = choose_leaf(operand, reference, depth);
    const Ref loaded = builder_.load(reference, leaf.type, leaf.offset);
    return guard.id == ir::none ? loaded : apply(Op::Select, guard, loaded, constant_like(loaded, 0));
  }

  Random random_;
  ir::Builder builder_;
  Subject subject_;
  Scope scope_;
  std::vector<Ref> arguments_;
  const Type index_type_ = random_.percent(12) ? Type::I64 : Type::I32;
  const bool uses_position_ = random_.percent(85);
  /// Percentages: of subscripts and divisors left unguarded, and of subscripts that simply follow an axis.
  const int recklessness_ = random_.pick({0, 0, 0, 10, 40});
  const int regularity_ = random_.pick({10, 40, 70, 95});

private:
  Ref atom(Type type, int depth) {
    const std::size_t kind = random_.below(16);
    if (kind == 0) return builder_.literal(type, random_.bits(type));
    if (kind == 1) return random_.pick(arguments_);
    const std::vector<Operand> readable = is_uniform_
                                              ? memories_with({Access::Gather})
                                              : memories_with({Access::Stream, Access::InOut, Access::Gather,
                                                               Access::Row, Access::Array, Access::Shared});
    if (!is_uniform_) {
      if (kind == 2 && uses_position_) return affine(any_position());
      if (kind == 3 && !scope_.counters.empty()) return random_.pick(scope_.counters);
      if (kind < 6 && !scope_.values.empty()) return random_.pick(scope_.values);
      if (kind < 8 && !scope_.variables.empty()) return builder_.get(random_.pick(scope_.variables));
    }
    if (readable.empty() || depth < -1) return random_.pick(arguments_);
    return load(random_.percent(30) ? readable.back() : random_.pick(readable), depth);
  }

  Ref any_position() {
    const std::size_t d = random_.below(subject_.rank);
    if (subject_.trace.group.rank == 0 || random_.percent(40)) return position(d);
    return random_.percent(50) ? builder_.local_position(d) : builder_.group_position(d, index_type_);
  }

  /// Arithmetic that the optimiser can follow, and that may wrap.
  Ref affine(Ref a) {
    while (random_.percent(45)) {
      const std::size_t kind = random_.below(8);
      const Op op = random_.pick({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem, Op::Shr, Op::Shl, Op::And,
                                  Op::Xor, Op::Min, Op::Max});
      if (kind == 0) a = builder_.convert(any_integer(), a);
      if (kind == 1) a = apply(Op::Sub, builder_.convert(type_of(a), random_.pick(arguments_)), a);
      if (kind == 2) a = with_literal(op <= Op::Mul ? op : Op::Add, a, random_.bits(type_of(a)));
      if (kind == 3 && uses_position_)
        a = apply(op <= Op::Mul ? op : Op::Add, a, builder_.convert(type_of(a), any_position()));
      if (kind == 4) a = apply(random_.pick({Op::Neg, Op::Abs, Op::Not}), a);
      if (kind > 4) a = with_literal(op, a, random_.pick({1, 2, 3, 4, 17, 40}));
    }
    return a;
  }

  /// In range at most launches. Absent if the block has no such subscript.
  Ref natural_index(const Axis& axis) {
    if (axis.follows < 0) return scope_.walkers.empty() ? Ref{} : random_.pick(scope_.walkers);
    const Ref place = position(static_cast<std::size_t>(axis.follows));
    if (axis.scale == 1 && random_.percent(10))
      return apply(
          Op::Sub,
          with(Op::Sub, builder_.domain_extent(static_cast<std::size_t>(axis.follows), index_type_), 1),
          place);
    const Ref scaled = with(Op::Mul, place, axis.scale);
    return with(Op::Add, scaled, random_.between(0, axis.scale - 1));
  }

  Ref tamed(Ref index, Ref extent, Ref* guard) {
    const std::size_t kind = random_.below(5);
    const Ref a = builder_.convert(index_type_, index);
    if (kind < 2 && guard != nullptr) {
      const Ref inside = both(apply(Op::LessEqual, constant_like(a, 0), a), apply(Op::Less, a, extent));
      *guard = both(*guard, inside);
      return a;
    }
    if (kind != 2) return with(Op::Max, apply(Op::Min, a, with(Op::Sub, extent, 1)), 0);
    const Type natural = core::unsigned_type(index_type_);
    const Ref moved = builder_.convert(natural, apply(Op::Add, a, extent));
    return apply(Op::Rem, moved, builder_.convert(natural, extent));
  }

  Ref quotient(Ref a, Ref b) {
    const Op op = random_.pick({Op::Div, Op::Rem});
    if (random_.percent(recklessness_)) return apply(op, a, b);
    if (random_.percent(50)) return apply(op, a, with(Op::Or, b, 1));
    const Ref result = apply(op, a, b);
    return apply(Op::Select, with(Op::NotEqual, b, 0), result, a);
  }

  Ref reinterpreted(Type type, int depth) {
    if (type == Type::F32 && random_.percent(50))
      return builder_.call(ir::Builtin::from_half, value(Type::U16, depth - 1));
    if (core::size_of(type) == 2)
      return builder_.bitcast(type,
                              builder_.call(ir::Builtin::to_half, without_nan(value(Type::F32, depth - 1))));
    const Type real = core::size_of(type) == 8 ? Type::F64 : Type::F32;
    const Type from = core::is_float(type) || core::size_of(type) < 4 ? core::unsigned_type(type) : real;
    return builder_.bitcast(type, without_nan(value(from, depth - 1)));
  }

  Ref call(Ref a, Ref b) {
    using enum ir::Builtin;
    const ir::Builtin builtin = core::is_float(type_of(a))
                                    ? random_.pick({ceil, floor, rint, round, trunc, sqrt, copysign})
                                    : random_.pick({add_sat, sub_sat, mul_hi, clz, popcount});
    if (ir::info(builtin).operands == 1) return apply(Op::Add, builder_.call(builtin, a), b);
    return builder_.call(builtin, a, without_nan(b));
  }

  std::vector<Type> types_;
  const bool uses_calls_ = random_.percent(40);
  int values_left_ = random_.pick({15, 30, 30, 60, 150});
  bool is_uniform_ = false;
};

} // namespace fuzz
