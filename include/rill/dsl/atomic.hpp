#pragma once

#include <rill/dsl/indexer.hpp>
#include <rill/dsl/operators.hpp>

#include <type_traits>

namespace rill::dsl {

/// One element of an Atomic. Operations are atomic but order no other memory.
template <class T>
class AtomicElement : public KernelObject {
  using Op = ir::AtomicOp;

public:
  using RillType = T;
  static constexpr bool rill_is_atomic = true;
  static constexpr bool rill_needs_access = true;
  static constexpr bool rill_writable = true;

  explicit AtomicElement(Ref element) : element_(element) {}
  AtomicElement(const AtomicElement&) = default;
  ~AtomicElement() = default;

  [[nodiscard]] Value<T> load() const { return emit::wrap<T>(update(Op::Load, {}, {})); }
  void store(const Value<T>& value) const { exchange(value); }

  /// These give the value that the element had before.
  Effect<T> exchange(const Value<T>& value) const { return apply<Op::Exchange>(value); }
  Effect<T> fetch_add(const Value<T>& value) const { return apply<Op::Add>(value); }
  Effect<T> fetch_sub(const Value<T>& value) const { return apply<Op::Add>(-value); }
  Effect<T> min(const Value<T>& value) const { return apply<Op::Min>(value); }
  Effect<T> max(const Value<T>& value) const { return apply<Op::Max>(value); }
  /// Stores `value` if the element has the bits of `expected`.
  Effect<T> compare_exchange(const Value<T>& expected, const Value<T>& value) const {
    return emit::wrap<T>(update(Op::CompareExchange, value.rill_leaves[0], expected.rill_leaves[0]));
  }
  Effect<T> operator++(int) const { return fetch_add(1); }
  Effect<T> operator--(int) const { return fetch_sub(1); }

  /// These give the new value.
  Effect<T> operator+=(const Value<T>& value) const { return fetch_add(value) + value; }
  Effect<T> operator-=(const Value<T>& value) const { return fetch_sub(value) - value; }
  Effect<T> operator&=(const Value<T>& value) const { return apply<Op::And>(value) & value; }
  Effect<T> operator|=(const Value<T>& value) const { return apply<Op::Or>(value) | value; }
  Effect<T> operator^=(const Value<T>& value) const { return apply<Op::Xor>(value) ^ value; }
  Effect<T> operator++() const { return *this += 1; }
  Effect<T> operator--() const { return *this -= 1; }

  void operator=(const AtomicElement& other) const { *this = other.load(); }
  void operator=(const Value<T>& /*value*/) const {
    static_assert(never<T>, "rill: an Atomic element takes no plain assignment; write .store(v)");
  }
  void operator*=(const Value<T>& /*value*/) const {
    static_assert(never<T>, "rill: there is no atomic *= or /=; loop on .compare_exchange(expected, v)");
  }
  void operator/=(const Value<T>& value) const { *this *= value; }

  [[nodiscard]] Value<T> rill_value() const {
    emit::allow_read<never<T> ? Mode::Value : Mode::Atomic>();
    return load();
  }

private:
  [[nodiscard]] Ref update(Op op, Ref value, Ref expected) const {
    return ir::Builder::current().update(op, element_, types::scalar_type<T>, 0, value, expected);
  }
  template <Op Operation>
  [[nodiscard]] Value<T> apply(const Value<T>& value) const {
    return emit::wrap<T>(update(Operation, value.rill_leaves[0], {}));
  }

  Ref element_;
};

/// The elements of a buffer or a Shared, updated atomically.
template <class T, std::size_t N>
class AtomicIndexer : public Indexer<T, N, Mode::Atomic> {
  static_assert(
      std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
      "rill: an Atomic holds 32- or 64-bit integers or floats; widen the buffer's element, or pass a "
      "field of it");

public:
  using Indexer<T, N, Mode::Atomic>::Indexer;
  using Indexer<T, N, Mode::Atomic>::operator=;
};

} // namespace rill::dsl
