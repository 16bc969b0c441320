#pragma once

// Kernel values whose types are known only at run time. The algorithms are written in them, so that each
// is compiled once and serves every element type.

#include <rill/dsl/routine.hpp>
#include <rill/dsl/warp.hpp>
#include <rill/ir/builder.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::untyped {

using core::Type;
using ir::Op;
using ir::Ref;

inline ir::Builder& builder() { return ir::Builder::current(); }

/// One scalar. Signed integers are positions and counts, whose arithmetic is trusted not to overflow.
struct Word {
  Ref ref;

  [[nodiscard]] Type type() const { return builder().type_of(ref); }
  [[nodiscard]] Word like(std::int64_t bits) const { return {builder().constant(type(), bits)}; }
  [[nodiscard]] Word apply(Op op, Word other = {}) const { return {builder().apply(op, ref, other.ref)}; }
  [[nodiscard]] Word call(ir::Builtin builtin) const { return {builder().call(builtin, ref)}; }
  [[nodiscard]] Word bits_as(Type to) const { return {builder().bitcast(to, ref)}; }
  [[nodiscard]] Word as(Type to) const { return {dsl::emit::convert_leaf(ref, {type()}, {to})}; }
  /// For a value that `to` can hold.
  [[nodiscard]] Word fitted(Type to) const {
    return type() == to ? *this : Word{builder().mark(builder().convert(to, ref), ir::flag::exact)};
  }
  [[nodiscard]] Word counted(Op op, Word other) const {
    return {builder().apply(op, ref, other.ref, {}, core::is_signed(type()) ? ir::flag::exact : 0)};
  }
  /// Of a number that is not negative by one that is positive.
  [[nodiscard]] Word over(Word divisor) const {
    const Type natural = core::unsigned_type(type());
    return {builder().convert(type(), builder().apply(Op::Div, builder().convert(natural, ref),
                                                      builder().convert(natural, divisor.ref)))};
  }
  Word operator!() const { return apply(Op::Not); }
  Word operator~() const { return apply(Op::Not); }

#define RILL_WORD_OPERATOR(symbol, result)                                                                   \
  friend Word operator symbol(Word a, Word b) { return result; }                                             \
  friend Word operator symbol(Word a, std::int64_t b) { return a symbol a.like(b); }
  RILL_WORD_OPERATOR(+, a.counted(Op::Add, b))
  RILL_WORD_OPERATOR(-, a.counted(Op::Sub, b))
  RILL_WORD_OPERATOR(*, a.counted(Op::Mul, b))
  RILL_WORD_OPERATOR(/, a.over(b))
  RILL_WORD_OPERATOR(&, a.apply(Op::And, b))
  RILL_WORD_OPERATOR(|, a.apply(Op::Or, b))
  RILL_WORD_OPERATOR(^, a.apply(Op::Xor, b))
  RILL_WORD_OPERATOR(<<, a.apply(Op::Shl, b))
  RILL_WORD_OPERATOR(>>, a.apply(Op::Shr, b))
  RILL_WORD_OPERATOR(==, a.apply(Op::Equal, b))
  RILL_WORD_OPERATOR(!=, a.apply(Op::NotEqual, b))
  RILL_WORD_OPERATOR(<, a.apply(Op::Less, b))
  RILL_WORD_OPERATOR(<=, a.apply(Op::LessEqual, b))
  RILL_WORD_OPERATOR(>, b.apply(Op::Less, a))
  RILL_WORD_OPERATOR(>=, b.apply(Op::LessEqual, a))
#undef RILL_WORD_OPERATOR
};

inline Word constant(Type type, std::int64_t bits) { return {builder().constant(type, bits)}; }
inline Word number(std::int64_t value) { return constant(Type::I32, value); }
inline Word least(Word a, Word b) { return a.apply(Op::Min, b); }
inline Word greatest(Word a, Word b) { return a.apply(Op::Max, b); }
inline Word choose(Word condition, Word a, Word b) {
  return {builder().apply(Op::Select, condition.ref, a.ref, b.ref)};
}
inline Word bit_count(Word bits) { return bits.call(ir::Builtin::popcount).as(Type::I32); }
/// Of an unsigned number.
inline Word bit_length(Word bits) {
  return number(core::bits_of(bits.type())) - bits.call(ir::Builtin::clz).as(Type::I32);
}

/// The leaves of an element, or of several things side by side.
using Item = std::vector<Ref>;
using Types = std::vector<Type>;

inline Types types_of(const types::Description& element) {
  Types types;
  for (const types::Leaf leaf : element.leaves) types.push_back(leaf.type);
  return types;
}
inline Types types_of(const Item& item) {
  Types types;
  for (const Ref leaf : item) types.push_back(builder().type_of(leaf));
  return types;
}
inline std::int64_t bytes_of(const Types& types) {
  std::int64_t bytes = 0;
  for (const Type type : types) bytes += core::size_of(type);
  return bytes;
}

template <class Leaf>
std::vector<Leaf> joined(std::vector<Leaf> first, const std::vector<Leaf>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}
inline Item part(const Item& item, std::size_t first, std::size_t count) {
  return {item.data() + first, item.data() + first + count};
}
inline Item zeros(const Types& types) {
  Item item;
  for (const Type type : types) item.push_back(constant(type, 0).ref);
  return item;
}
inline Item choose(Word condition, Item a, const Item& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = choose(condition, Word{a[i]}, Word{b[i]}).ref;
  return a;
}

inline Item add_counts(const Item& a, const Item& b) { return {(Word{a[0]} + Word{b[0]}).ref}; }

inline Word holds(const dsl::Routine& predicate, const Item& arguments) {
  Word result;
  predicate(arguments, &result.ref);
  return result;
}

/// An item as 32-bit words. `from_words` undoes it.
inline Item to_words(const Item& item) {
  Item words;
  for (const Ref ref : item) {
    const Word leaf{ref};
    const Word bits = leaf.type() == Type::Bool ? leaf : leaf.bits_as(core::unsigned_type(leaf.type()));
    words.push_back(bits.as(Type::U32).ref);
    if (core::size_of(leaf.type()) == 8) words.push_back((bits >> 32).as(Type::U32).ref);
  }
  return words;
}
inline Item from_words(const Item& words, const Types& types) {
  Item item;
  const Ref* next = words.data();
  for (const Type type : types) {
    Word bits = Word{*next++}.as(type == Type::Bool ? type : core::unsigned_type(type));
    if (core::size_of(type) == 8) bits = bits | Word{*next++}.as(Type::U64) << 32;
    item.push_back(bits.bits_as(type).ref);
  }
  return item;
}
inline std::int64_t word_count(const Types& types) {
  std::int64_t count = 0;
  for (const Type type : types) count += core::size_of(type) == 8 ? 2 : 1;
  return count;
}

/// A variable that holds one scalar.
class Counter {
public:
  explicit Counter(Word initial) : variable_(builder().variable(initial.ref)) {}
  Word operator*() const { return {builder().get(variable_)}; }
  void set(Word value) const { builder().set(variable_, value.ref); }
  void add(Word amount) const { set(**this + amount); }
  void add(std::int64_t amount) const { set(**this + amount); }

private:
  Ref variable_;
};

/// A variable that holds an item.
class Holder {
public:
  explicit Holder(Item initial) : variables_(std::move(initial)) {
    for (Ref& leaf : variables_) leaf = builder().variable(leaf);
  }
  Item operator*() const {
    Item item = variables_;
    for (Ref& leaf : item) leaf = builder().get(leaf);
    return item;
  }
  void set(const Item& item) const {
    for (std::size_t i = 0; i < item.size(); ++i) builder().set(variables_[i], item[i]);
  }

private:
  Item variables_;
};

template <class Body>
void when(Word condition, const Body& body) {
  builder().begin_if(condition.ref);
  body();
  builder().end();
}

template <class Body, class Otherwise>
void when(Word condition, const Body& body, const Otherwise& otherwise) {
  const Ref branch = builder().begin_if(condition.ref);
  body();
  builder().end();
  builder().reopen_else(branch);
  otherwise();
  builder().end();
}

/// Runs `body`, which must not depend on the instance, a single time for the whole group. Variables that it
/// sets have their values only in later calls of `once`.
template <class Body>
void once(const Body& body) {
  when(Word{builder().is_leader()}, body);
}

template <class Body>
void loop(Word first, Word limit, const Body& body) {
  body(Word{builder().begin_range(first.ref, limit.ref)});
  builder().end_loop();
}

/// A loop that is not worth unrolling.
template <class Body>
void seldom(Word first, Word limit, const Body& body) {
  loop(first, limit, [&](Word k) { body(Word{builder().mark(k.ref, ir::flag::unlikely)}); });
}

/// A loop that is traced once and then unrolled, so that the arrays it subscripts become registers.
template <class Body>
void repeat(std::int64_t first, std::int64_t limit, const Body& body) {
  const Word from = number(first);
  const Word to = number(limit);
  body(Word{builder().mark(builder().begin_range(from.ref, to.ref), ir::flag::unrolled)});
  builder().end_loop();
}

/// Runs `body` until it calls `leave_if` with a condition that holds.
template <class Body>
void forever(const Body& body) {
  builder().begin_loop();
  body();
  builder().end_loop();
}
inline void leave_if(Word condition) {
  when(condition, [] { builder().break_loop(); });
}

inline void barrier() { builder().synchronise(Op::Barrier); }

inline Word ballot(Word condition) { return {builder().warp(Op::WarpBallot, condition.ref)}; }
inline Item shuffle(Item item, Word lane) {
  for (Ref& leaf : item) leaf = dsl::emit::shuffle_leaf(leaf, builder().type_of(leaf), lane.ref);
  return item;
}

/// The inclusive scan of a warp's items. Those that `are_real` come first, and `op` sees no other.
template <class Combine>
Item warp_scan(const Item& item, Word lane, Word is_real, const Combine& op) {
  const Holder total(item);
  repeat(0, 5, [&](Word step) {
    const Word distance = number(1) << step;
    const Item before = shuffle(*total, (lane - distance) & (core::warp_size - 1));
    when((lane >= distance) & is_real, [&] { total.set(op(before, *total)); });
  });
  return *total;
}

/// The sum of the counts of a warp's lanes, up to and including this one.
inline Word warp_sum(Word count, Word lane) {
  return {warp_scan({count.ref}, lane, constant(Type::Bool, 1), add_counts)[0]};
}

} // namespace rill::untyped
