#pragma once

#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace host_tests {

template <class T = int>
std::vector<T> counting(std::int64_t count, T first = 0) {
  std::vector<T> values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// The message of the `Expected` that `action` throws.
template <class Expected, class Action>
std::string message_of(const Action& action) {
  try {
    static_cast<void>(action());
  } catch (const Expected& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// How much a counter of `stats()` grows during `action`.
template <class Action>
std::int64_t growth(std::int64_t rill::Stats::*counter, const Action& action) {
  const std::int64_t before = rill::stats().*counter;
  action();
  return rill::stats().*counter - before;
}

/// Kernels that several files launch, so that each is built once.
inline const auto add_one =
    rill::kernel([](rill::Stream<int, 1> in, rill::Out<int, 1> out) { out = in + 1; });
inline const auto pick = rill::kernel([](rill::Gather<int, 1> table, rill::Stream<int, 1> index,
                                         rill::Out<int, 1> out) { out = table[index]; });

} // namespace host_tests

#define CHECK_ERROR(Type, expression, matcher)                                                               \
  CHECK_THAT(host_tests::message_of<Type>([&] { return expression; }), matcher)
