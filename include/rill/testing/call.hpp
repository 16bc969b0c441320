#pragma once

#include <rill/launch/buffer.hpp>
#include <rill/launch/kernel.hpp>

#include <type_traits>

namespace rill::testing {

/// Calls a helper of kernels once on the default device, with host values as its arguments, and gives its
/// result. Throws KernelFault if it faults.
template <class Helper, types::value... A>
  requires std::is_invocable_v<const Helper&, const Value<A>&...>
[[nodiscard]] auto call_on_device(const Helper& helper, const A&... arguments) {
  using Result = dsl::Natural<std::remove_cvref_t<std::invoke_result_t<const Helper&, const Value<A>&...>>>;
  using Stored = std::conditional_t<std::is_same_v<Result, bool>, uchar, Result>;
  Buffer<Stored, 1> result(1);
  kernel([&](Out<Stored, 1> out, Uniform<A>... given) {
    out = dsl::emit::convert<Stored>(helper(static_cast<const Value<A>&>(given)...));
  })(result, arguments...);
  return static_cast<Result>(result.at(0));
}

} // namespace rill::testing
