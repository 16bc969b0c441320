#pragma once

#include <rill/core/config.hpp>
#include <rill/dsl/value.hpp>

#include <boost/hana/basic_tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <span>
#include <type_traits>
#include <vector>

namespace rill::dsl {

/// The type of the kernel value that F makes of kernel values of types `A...`.
template <class F, class... A>
using Returned = Natural<std::remove_cvref_t<std::invoke_result_t<F&, const Value<A>&...>>>;

/// A function of kernel values, traced once. It keeps the values that its captures had then, and lets code
/// that is not a template call a user's lambda.
class Routine {
public:
  Routine() = default;

  /// Traces `function(Value<A>...)`, whose result becomes an R as it would in an assignment.
  template <class R, class... A, class F>
  static Routine of(F&& function) {
    const core::Target any_target;
    ir::Builder builder(any_target);
    builder.set_domain_rank(0);
    // Braces keep the order of the arguments.
    const boost::hana::basic_tuple<Value<A>...> arguments{argument<A>()...};
    const Value<R> result = boost::hana::unpack(
        arguments, [&](const Value<A>&... values) { return emit::accept<R>(function(values...)); });
    return {builder, result.rill_leaves};
  }

  /// Adds the code to the kernel that is being traced. `arguments` has the leaves of all of them, in order.
  void operator()(std::span<const Ref> arguments, Ref* result) const {
    ir::Builder::current().splice(code_, arguments, results_, result);
  }

  /// Whether the code shows that swapping its two arguments changes no bit of the result.
  [[nodiscard]] RILL_DECL bool is_symmetric() const;

  /// Whether it might fault or print, and so name its instance.
  [[nodiscard]] RILL_DECL bool may_report() const;

  /// The number of operations.
  [[nodiscard]] std::int64_t size() const { return code_.size(); }

private:
  RILL_DECL Routine(ir::Builder& builder, std::span<const Ref> results);

  template <class T>
  static Value<T> argument() {
    Value<T> value{Unset{}};
    arguments(types::description<T>, value.rill_leaves.data());
    return value;
  }
  RILL_DECL static void arguments(const Description& type, Ref* leaves);

  ir::Kernel code_;
  std::vector<ir::Id> results_;
};

} // namespace rill::dsl

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/dsl/routine.ipp>
#endif
