#pragma once

#include <rill/algorithm/untyped/words.hpp>
#include <rill/dsl/combine.hpp>
#include <rill/dsl/routine.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace rill::untyped {

/// A caller's operator on two elements.
template <class T, class Op>
Value<T> applied(Op&& op, const Value<T>& a, const Value<T>& b) {
  static_assert(std::is_invocable_v<Op&, const Value<T>&, const Value<T>&>,
                "rill: an operator takes two kernel values; write [](auto a, auto b) { return ...; }");
  // Arithmetic promotes narrow numbers, and the result returns to the element's type.
  if constexpr (std::is_integral_v<types::Item<T>> &&
                std::is_integral_v<types::Item<dsl::Returned<Op, T, T>>>)
    return dsl::emit::convert<T>(op(a, b));
  else
    return dsl::emit::accept<T>(op(a, b));
}

/// An associative operator, traced for code that is not a template.
class Operator {
public:
  template <class T, class Op>
  static Operator of(Op&& op) {
    dsl::Routine routine = dsl::Routine::of<T, T, T>(
        [&](const Value<T>& a, const Value<T>& b) { return untyped::applied<T>(op, a, b); });
    const bool commutes = dsl::commutes<Op> || routine.is_symmetric();
    return {std::move(routine), commutes};
  }

  Item operator()(const Item& left, const Item& right) const {
    Item result(left.size());
    routine_(joined(left, right), result.data());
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
class Total : public Holder {
public:
  Total(const Operator& op, Item first) : Holder(std::move(first)), op_(op) {}

  void append(const Item& next) const { set(op_(**this, next)); }

private:
  const Operator& op_;
};

} // namespace rill::untyped
