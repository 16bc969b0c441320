#pragma once

// The kernel runs once and keeps each instance's pushes apart; a scan of their counts then packs them.

#include <rill/launch/binders.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

namespace rill {

namespace ordering {

/// Adds a kernel's pushes to its trace.
class PushTracer : public launch::Binding {
public:
  explicit PushTracer(const types::Description& type) : type_(type) {}

  RILL_DECL void push(std::span<const ir::Ref> leaves);
  RILL_DECL void conclude() override;

protected:
  ~PushTracer() = default;

  RILL_DECL void begin(std::int32_t parameter);
  [[nodiscard]] const types::Description& type() const { return type_; }

private:
  const types::Description& type_;
  std::uint32_t first_memory_ = 0;
  ir::Ref instance_;
  ir::Ref instances_;
  /// Variables: the pushes so far, and where the instance's latest block of the common room starts.
  ir::Ref count_;
  ir::Ref block_;
  /// Calls of `push` that are sure to find room of the instance's own, and whether there are others.
  std::int64_t sure_pushes_ = 0;
  bool spills_ = false;
};

/// Gives the kernel its room, and packs what it pushed.
class PushBinding : public PushTracer {
public:
  RILL_DECL PushBinding(const types::Description& type, const void* target, runtime::Storage* storage);
  PushBinding(const PushBinding&) = delete;
  PushBinding& operator=(const PushBinding&) = delete;

  RILL_DECL void survey(launch::Call& call) override;
  RILL_DECL void supply(launch::Call& call) override;
  RILL_DECL bool provide(launch::Call& call, const ir::Kernel& trace) override;
  RILL_DECL bool falls_short() override;

protected:
  RILL_DECL ~PushBinding();

  RILL_DECL launch::Elements pack(const launch::Call& call);

private:
  struct Room;

  const void* target_;
  runtime::Storage* storage_;
  std::size_t first_buffer_ = 0;
  std::unique_ptr<Room> room_;
};

} // namespace ordering

/// Takes any number of elements from each instance. They replace the contents and size of a `Buffer<T, 1>`,
/// in the row-major order of their instances and then in the order in which each pushed them.
template <class T>
class Push : public KernelObject {
  static_assert(dsl::Declared<T, 1>::rank == 1);

public:
  static constexpr bool rill_readable = false;
  static constexpr bool rill_writable = true;

  explicit Push(ordering::PushTracer* tracer) : tracer_(tracer) {}

  template <class X>
    requires(!dsl::host<X>)
  void push(const X& x) const {
    tracer_->push(dsl::emit::accept<T>(x).rill_leaves);
  }
  template <dsl::host X>
  void push(X x) const {
    tracer_->push(dsl::emit::accept<T>(x).rill_leaves);
  }

  template <class X>
  void operator=(const X& /*x*/) const {
    static_assert(dsl::never<X>, "rill: a Push takes no assignment; write out.push(v)");
  }

private:
  ordering::PushTracer* tracer_;
};

namespace launch {

template <class T>
struct Parameter<Push<T>> : ParameterKind {
  static constexpr bool concludes = true;
};

template <class T, class A>
struct Binder<Push<T>, A> final : ordering::PushBinding {
  static_assert(
      std::is_same_v<A, Buffer<T, 1>>,
      "rill: a Push<T> replaces the contents and size of its argument, so that must be a Buffer<T, 1> "
      "of the same T that is not const; pass one, and copy() it to a view afterwards");

  explicit Binder(A& target)
      : PushBinding(types::description<T>, &target, target.region().storage), target_(target) {}

  PushTracer* seed(std::int32_t parameter) {
    begin(parameter);
    return this;
  }
  void finish(const Call& call) override { target_ = Buffer<T, 1>(pack(call)); }

private:
  A& target_;
};

template <class T>
struct Binder<Push<T>, Blank> final : ordering::PushTracer {
  explicit Binder(Blank& /*argument*/) : PushTracer(types::description<T>) {}

  PushTracer* seed(std::int32_t parameter) {
    begin(parameter);
    return this;
  }
};

} // namespace launch
} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/algorithm/push.ipp>
#endif
