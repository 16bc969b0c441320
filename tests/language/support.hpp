#pragma once

#include "support/catch.hpp"

#include <rill/rill.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace language {

/// Runs `test` under the device's own plan and under the plain one, which is the reference.
template <class Test>
void on_both_plans(const Test& test) {
  {
    INFO("under the device's plan");
    test();
  }
  INFO("under the plain plan");
  const rill::PlanScope plain(rill::Plan::Plain);
  test();
}

/// Also under the plan for GPUs, which any device can run.
template <class Test>
void on_all_plans(const Test& test) {
  on_both_plans(test);
  if (rill::default_device().plan() == rill::Plan::Gpu) return;
  INFO("under the plan for GPUs");
  const rill::PlanScope gpu(rill::Plan::Gpu);
  test();
}

/// `{f(0), f(1), ...}`
template <class T, class F>
std::vector<T> tabulate(int count, const F& f) {
  std::vector<T> values;
  for (int i = 0; i < count; ++i) values.push_back(static_cast<T>(f(i)));
  return values;
}

template <class T>
std::vector<T> counting(int count) {
  return tabulate<T>(count, [](int i) { return i; });
}

/// The message of the `Error` that `action` throws, at once or when its launches end.
template <class Error, class Action>
std::string message_of(const Action& action) {
  try {
    action();
    rill::default_device().finish();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

/// Checks many values in one kernel. `body(expect, zero)` calls `expect(kernel value, host value)`, which
/// wants the same type and bits. `zero` comes from memory, so adding it keeps a value from being folded.
template <class Body>
void check_values(const Body& body) {
  using namespace rill;
  on_both_plans([&] {
    constexpr int instances = 19;
    constexpr int capacity = 160;
    std::vector<std::uint64_t> wanted;
    std::vector<int> calls;
    Buffer<std::uint64_t, 2> results(Shape{instances, capacity});
    kernel([&](Stream<int, 1> zero, Row<std::uint64_t, 2> row) {
      int call = 0;
      const auto expect = [&]<class T>(const auto& value, const T& host) {
        static_assert(std::is_same_v<ValueType<decltype(value)>, T>);
        ++call;
        const Value<T> whole = value;
        for (std::size_t i = 0; i < types::leaf_count<T>; ++i) {
          const types::Leaf leaf = types::leaves<T>[i];
          const core::Type bits = core::unsigned_type(leaf.type);
          const ir::Ref raw = leaf.type == core::Type::Bool
                                  ? dsl::emit::convert_leaf(whole.rill_leaves[i], leaf, {bits})
                                  : ir::Builder::current().bitcast(bits, whole.rill_leaves[i]);
          row[wanted.size()] =
              dsl::emit::wrap<std::uint64_t>(dsl::emit::convert_leaf(raw, {bits}, {core::Type::U64}));
          wanted.push_back(
              static_cast<std::uint64_t>(core::canonical(bits, dsl::emit::host_bits(leaf, &host))));
          calls.push_back(call);
        }
      };
      body(expect, Value<int>(zero));
    })(Buffer<int, 1>(instances), results);

    const std::vector<std::uint64_t> got = results.to_vector();
    REQUIRE_FALSE(wanted.empty());
    for (const int instance : {0, instances - 1}) {
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        INFO("expectation " << calls[i] << " in instance " << instance);
        CHECK(got[static_cast<std::size_t>(instance) * capacity + i] == wanted[i]);
      }
    }
  });
}

} // namespace language
