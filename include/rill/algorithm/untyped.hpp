#pragma once

// Kernel code on elements whose type is known only at run time. It compiles once, not once for each type.

#include <rill/dsl/combine.hpp>
#include <rill/dsl/routine.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace rill::algorithm::untyped {

using ir::Ref;

/// One element.
using Leaves = std::vector<Ref>;

/// An integer or a condition.
class Number {
public:
  Number(Ref value) : ref(value) {}

  /// A constant of this one's type.
  [[nodiscard]] Number like(std::int64_t value) const {
    return dsl::emit::constant(ir::Builder::current().type_of(ref), value);
  }

  Number operator+(Number other) const { return with(ir::Op::Add, other); }
  Number operator-(Number other) const { return with(ir::Op::Sub, other); }
  Number operator*(Number other) const { return with(ir::Op::Mul, other); }
  Number operator&(Number other) const { return with(ir::Op::And, other); }
  Number operator<(Number other) const { return with(ir::Op::Less, other); }
  [[nodiscard]] Number at_most(Number other) const { return with(ir::Op::Min, other); }
  /// Of a number that is not negative by one that is positive.
  Number operator/(Number other) const {
    ir::Builder& builder = ir::Builder::current();
    const core::Type natural = core::unsigned_type(builder.type_of(ref));
    const Number divisor = builder.convert(natural, other.ref);
    return builder.convert(builder.type_of(ref),
                           builder.apply(ir::Op::Div, builder.convert(natural, ref), divisor.ref));
  }

  Number operator+(std::int64_t other) const { return *this + like(other); }
  Number operator*(std::int64_t other) const { return *this * like(other); }
  Number operator/(std::int64_t other) const { return *this / like(other); }
  Number operator&(std::int64_t other) const { return *this & like(other); }
  Number operator<(std::int64_t other) const { return *this < like(other); }

  Ref ref;

private:
  [[nodiscard]] Number with(ir::Op op, Number other) const { return dsl::emit::apply(op, ref, other.ref); }
};

template <class Body>
void when(Number condition, const Body& body) {
  ir::Builder::current().begin_if(condition.ref);
  body();
  ir::Builder::current().end();
}

template <class Body>
void count_up(Number first, Number limit, const Body& body) {
  body(Number(ir::Builder::current().begin_range(first.ref, limit.ref)));
  ir::Builder::current().end_loop();
}

inline Leaves load(const types::Description& type, Ref element) {
  Leaves leaves(type.leaves.size());
  dsl::emit::load(type, dsl::Slot{element, 0}, leaves.data());
  return leaves;
}

inline void store(const types::Description& type, Ref element, const Leaves& value) {
  std::vector<dsl::Slot> slots(value.size());
  dsl::emit::locate(type, {element, 0}, slots.data());
  dsl::emit::store(type, slots.data(), value.data());
}

/// An element of a memory of rank 1, with no bounds check.
inline Ref element(std::uint32_t memory, Number index) {
  ir::Builder& builder = ir::Builder::current();
  return builder.subscript(builder.whole(memory), index.ref, ir::flag::unchecked);
}

/// An associative operator.
class Operator {
public:
  template <class T, class Op>
  static Operator of(Op&& op) {
    static_assert(std::is_invocable_v<Op&, const Value<T>&, const Value<T>&>,
                  "rill: an operator takes two kernel values; declare its parameters as auto or Value<T>");
    dsl::Routine routine = dsl::Routine::of<T, T, T>([&](const Value<T>& a, const Value<T>& b) {
      // Arithmetic promotes narrow numbers, and the result returns to the element's type.
      using Result = dsl::Returned<Op, T, T>;
      if constexpr (std::is_integral_v<types::Item<T>> && std::is_integral_v<types::Item<Result>>)
        return dsl::emit::convert<T>(op(a, b));
      else
        return dsl::emit::accept<T>(op(a, b));
    });
    const bool commutes = dsl::commutes<Op> || routine.is_symmetric();
    return {std::move(routine), commutes};
  }

  Leaves operator()(Leaves left, const Leaves& right) const {
    left.insert(left.end(), right.begin(), right.end());
    Leaves result(right.size());
    routine_(left, result.data());
    return result;
  }

  template <class T>
  Value<T> operator()(const Value<T>& left, const Value<T>& right) const {
    Value<T> result{dsl::Unset{}};
    const Leaves leaves = (*this)(Leaves(left.rill_leaves.begin(), left.rill_leaves.end()),
                                  Leaves(right.rill_leaves.begin(), right.rill_leaves.end()));
    for (std::size_t i = 0; i < leaves.size(); ++i) result.rill_leaves[i] = leaves[i];
    return result;
  }

  [[nodiscard]] bool commutes() const { return commutes_; }
  [[nodiscard]] std::int64_t size() const { return routine_.size(); }

private:
  Operator(dsl::Routine routine, bool commutes) : routine_(std::move(routine)), commutes_(commutes) {}

  dsl::Routine routine_;
  bool commutes_;
};

/// A variable that elements are folded into.
class Total {
public:
  Total(const Operator& op, Leaves first) : op_(op), variables_(std::move(first)) {
    for (Ref& leaf : variables_) leaf = ir::Builder::current().variable(leaf);
  }

  [[nodiscard]] Leaves value() const {
    Leaves leaves = variables_;
    for (Ref& leaf : leaves) leaf = ir::Builder::current().get(leaf);
    return leaves;
  }

  void append(const Leaves& next) const {
    const Leaves result = op_(value(), next);
    for (std::size_t i = 0; i < result.size(); ++i) ir::Builder::current().set(variables_[i], result[i]);
  }

private:
  const Operator& op_;
  Leaves variables_;
};

} // namespace rill::algorithm::untyped
