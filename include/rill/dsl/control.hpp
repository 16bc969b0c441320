#pragma once

#include <rill/dsl/pointwise.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace rill {

namespace dsl {
namespace emit {

/// A condition, or a lambda that gives one, as a Bool.
template <class X>
Ref condition(X&& x) {
  if constexpr (std::invocable<X&>) {
    static_assert(!std::is_void_v<std::invoke_result_t<X&>>,
                  "rill: a condition's lambda must return it; write [&] { return n < limit; }");
    return emit::condition(x());
  } else {
    static_assert(is_scalar<TypeOf<X>>,
                  "rill: a condition is a single bool; reduce a vector with any(v) or all(v)");
    return emit::convert<bool>(x).rill_leaves[0];
  }
}

template <class Body>
void run(Body& body) {
  static_assert(std::invocable<Body&>, "rill: a block is a lambda with no parameters; write [&] { ... }");
  static_cast<void>(body());
}

} // namespace emit

/// An `if_` or `else_if` that has just ended.
class Branch {
public:
  template <class Condition, class Body>
  Branch(Condition&& condition, Body& body)
      : branch_(ir::Builder::current().begin_if(emit::condition(condition))) {
    emit::run(body);
    ir::Builder::current().end();
  }

  template <class Condition, class Body>
  Branch else_if(Condition&& condition, Body&& body) const {
    static_assert(!operand<Condition>,
                  "rill: else_if tests only when the branches before it fail, so it takes a "
                  "lambda; write else_if([&] { return y > 0; }, [&] { ... })");
    const std::size_t open = ir::Builder::current().reopen_else(branch_);
    const Branch inner(condition, body);
    close(open);
    return inner;
  }

  template <class Body>
  void else_(Body&& body) const {
    const std::size_t open = ir::Builder::current().reopen_else(branch_);
    emit::run(body);
    close(open);
  }

private:
  static void close(std::size_t blocks) {
    for (std::size_t i = 0; i < blocks; ++i) ir::Builder::current().end();
  }

  Ref branch_;
};

/// A device loop in the form that a range-based `for` takes. The host passes through its body once.
template <class I>
class Range {
public:
  struct End {};

  class Iterator {
  public:
    explicit Iterator(Ref counter)
        : counter_(emit::wrap<I>(ir::Builder::current().convert(types::scalar_type<I>, counter))) {}
    Iterator(const Iterator&) = delete;
    Iterator& operator=(const Iterator&) = delete;
    ~Iterator() {
      ir::Builder* const builder = ir::Builder::current_or_null();
      if (is_open_ && builder != nullptr)
        builder->defer_error(
            "a plain break or return left a range loop; use break_() or return_() in an if_");
    }

    const Value<I>& operator*() const { return counter_; }
    bool operator!=(End /*end*/) const { return is_open_; }
    void operator++() {
      is_open_ = false;
      ir::Builder::current().end_loop();
    }

  private:
    Value<I> counter_;
    bool is_open_ = true;
  };

  Range(Ref first, Ref limit, Ref step) : first_(first), limit_(limit), step_(step) {}

  [[nodiscard]] Iterator begin() const {
    return Iterator(ir::Builder::current().begin_range(first_, limit_, step_));
  }
  [[nodiscard]] End end() const { return {}; }

private:
  Ref first_;
  Ref limit_;
  Ref step_;
};

namespace emit {

template <class X>
bool may_be_negative(const X& x) {
  if constexpr (operand<X> || std::is_unsigned_v<TypeOf<X>>)
    return std::is_signed_v<TypeOf<X>>;
  else
    return static_cast<TypeOf<X>>(x) < 0;
}

template <class First, class Limit, class... Step>
auto make_range(const First& first, const Limit& limit, const Step&... step) {
  static_assert(std::is_integral_v<TypeOf<First>> && std::is_integral_v<TypeOf<Limit>> &&
                    (std::is_integral_v<TypeOf<Step>> && ...),
                "rill: a range counts in integers; write cast<int>(v), or step a float in a while_");
  using I = Promoted::Type<First, Limit>;
  const auto count_in = [&]<class J>(J /*type*/) {
    const Ref from = emit::convert<J>(first).rill_leaves[0];
    const Ref to = emit::convert<J>(limit).rill_leaves[0];
    return Range<I>(from, to, Ref(emit::convert<std::make_signed_t<J>>(step).rill_leaves[0]...));
  };
  // `range(n - 1, -1, -1)` must not see -1 as a huge limit because n is unsigned.
  if constexpr (std::is_unsigned_v<I>) {
    if (emit::may_be_negative(first) || emit::may_be_negative(limit)) return count_in(std::int64_t{});
  }
  return count_in(I{});
}

} // namespace emit
} // namespace dsl

/// Runs `body` in the instances where `condition` holds. Chain `.else_if` and `.else_` directly after it.
template <class Condition, class Body>
dsl::Branch if_(Condition&& condition, Body&& body) {
  return {condition, body};
}

/// Leaves the innermost `while_` or `range`.
inline void break_() { ir::Builder::current().break_loop(); }
/// Starts the next pass of the innermost `while_` or `range`.
inline void continue_() { ir::Builder::current().continue_loop(); }
/// Ends the instance, or the called kernel.
inline void return_() { ir::Builder::current().end_instance_early(); }

template <class Condition, class Body>
void while_(Condition&& condition, Body&& body) {
  static_assert(!dsl::operand<Condition>,
                "rill: while_ tests again before each pass, so it takes a lambda; write "
                "while_([&] { return n < limit; }, [&] { ... })");
  ir::Builder& builder = ir::Builder::current();
  builder.begin_loop();
  builder.begin_if(builder.apply(ir::Op::Not, dsl::emit::condition(condition)));
  builder.break_loop();
  builder.end();
  dsl::emit::run(body);
  builder.end_loop();
}

/// `range(limit)`, `range(first, limit)` and `range(first, limit, step)`. The bounds are read once, and the
/// counter has their common type.
#define RILL_DSL_RANGE3(A, B, C)                                                                             \
  [[nodiscard]] auto range(A first, B limit, C step) { return dsl::emit::make_range(first, limit, step); }
#define RILL_DSL_RANGE2(A, B)                                                                                \
  [[nodiscard]] auto range(A first, B limit) { return dsl::emit::make_range(first, limit); }                 \
  RILL_DSL_RANGE3(A, B, RILL_DSL_K) RILL_DSL_RANGE3(A, B, RILL_DSL_H)
#define RILL_DSL_RANGE1(A)                                                                                   \
  [[nodiscard]] auto range(A limit) { return dsl::emit::make_range(0, limit); }                              \
  RILL_DSL_RANGE2(A, RILL_DSL_K) RILL_DSL_RANGE2(A, RILL_DSL_H)
RILL_DSL_RANGE1(RILL_DSL_K)
RILL_DSL_RANGE1(RILL_DSL_H)

/// Faults with `text` in the instances where `condition` fails.
template <class Condition>
  requires dsl::operand<Condition> || dsl::host<Condition>
void check(const Condition& condition, std::string_view text = "check") {
  ir::Builder::current().check(dsl::emit::condition(condition), text);
}

} // namespace rill
