#pragma once

// How arguments reach parameters. A new kind of either is added in its own file:
//
//   a parameter type P specialises Parameter<P>, and Binder<P, A> for its arguments and for Blank;
//   an argument type A specialises Binder<P, A> for the parameters that it can feed, and Settle<A>.

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/dsl/traits.hpp>
#include <rill/launch/execute.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::launch {

/// What one launch gathers from its arguments.
struct Call {
  /// The storage that decides the device: the first that an argument has.
  const runtime::Storage* storage = nullptr;
  /// The domain that `over` or `require_domain` set, else rank 0.
  core::Extents required{};
  /// That one, or the first that a buffer implies.
  core::Extents domain{};
  bool has_group = false;
  /// Known once all arguments are surveyed.
  Placement placement{};
  std::vector<Region> buffers{};
  std::vector<std::int64_t> arguments{};
  /// How many slots the launch's carried variables filled. Known once it is queued.
  std::int64_t slots = 0;
  /// The host objects that Push parameters will replace.
  std::vector<const void*> push_targets{};

  /// For core::Recycled.
  bool clear() {
    storage = nullptr;
    required = domain = {};
    has_group = false;
    buffers.clear();
    arguments.clear();
    slots = 0;
    push_targets.clear();
    return true;
  }
  void offer(const runtime::Storage* candidate) {
    if (storage == nullptr) storage = candidate;
  }
  /// For an argument that has the domain's shape but no buffer of that shape. Throws ShapeError.
  RILL_DECL void require_domain(const core::Extents& extents);
};

/// One argument during one launch. Each step runs for all parameters in order before the next begins.
///
/// Between `supply` and `conclude` the kernel is traced: the Binder's `seed(parameter)` adds memories and
/// Builder::arguments in the order in which `supply` gave their values, and returns what the parameter is
/// constructed from. A frozen kernel skips `seed` and `conclude`.
class Binding {
public:
  /// Offers its storage and its domain.
  virtual void survey(Call& /*call*/) {}
  /// Appends to `buffers` and `arguments`.
  virtual void supply(Call& /*call*/) {}
  /// Adds code after the kernel's body, if the Parameter says that it `concludes`. It runs after `return_`
  /// too.
  virtual void conclude() {}
  /// Fills in buffers that it supplied as blanks, now that the trace is known. It gives true if they may be
  /// too small; `falls_short` is then asked after the launch, which is undone and repeated until none does.
  virtual bool provide(Call& /*call*/, const ir::Kernel& /*trace*/) { return false; }
  virtual bool falls_short() { return false; }
  /// Runs after the launch is queued.
  virtual void finish(const Call& /*call*/) {}

protected:
  ~Binding() = default;
};

/// The defaults of Parameter.
struct ParameterKind {
  static constexpr bool is_parameter = true;
  static constexpr bool takes_argument = true;
  static constexpr bool concludes = false;
  /// The rank that it gives the domain, or 0 for any.
  static constexpr std::size_t domain_rank = 0;
};

template <class P>
struct Parameter : ParameterKind {
  static constexpr bool is_parameter = false;
};

/// The argument of a trace that belongs to no launch, and of a parameter that takes none.
struct Blank {};
inline Blank blank;

/// A Binding for parameter P that is constructed from an `A&`. A keeps its `const`.
template <class P, class A>
struct Binder {
  static_assert(dsl::never<P, A>, "rill: this argument cannot feed its parameter; pass a Buffer or View for "
                                  "each buffer parameter and a host value for each Uniform, in order");
};

/// A frozen kernel has one trace, made for Blank arguments. An argument whose Binder would trace otherwise
/// gives a buffer or host value here.
template <class A>
struct Settle {
  template <class Argument>
  static Argument& get(Argument& argument) {
    return argument;
  }
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/binding.ipp>
#endif
