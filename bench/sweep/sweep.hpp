#pragma once

#include <rill/rill.hpp>
#include <rill/testing/compare.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace sweep {

/// One operation on one input of one size.
struct Job {
  std::function<void()> run;
  /// What the operation cannot avoid reading and writing.
  double bytes_moved;
};

struct Case {
  /// "operation/input".
  std::string name;
  std::function<Job(std::int64_t bytes)> prepare;
  std::function<rill::testing::Verdict(std::int64_t bytes)> check;
};
using Cases = std::vector<Case>;

void add_memory(Cases& cases);
void add_kernels(Cases& cases);
void add_algorithms(Cases& cases);

/// A way to pass about so many bytes of elements.
template <class S>
struct Input {
  static constexpr std::size_t rank = S::rank;
  static constexpr bool is_writable = rill::launch::mutable_buffer<S>;
  using T = rill::ElementOf<S>;

  std::string name;
  std::function<S(std::int64_t bytes)> make;
};

/// `operation` takes a stream and gives its result. It must move `passes` times the stream's bytes, and give
/// what it gives for a plain buffer of the same elements.
template <class S, class Operation>
void add(Cases& cases, const std::string& name, const Input<S>& input, double passes, Operation operation) {
  using T = rill::ElementOf<S>;
  const auto prepare = [=](std::int64_t bytes) {
    const S stream = input.make(bytes);
    return Job{[=] { operation(stream); }, passes * static_cast<double>(stream.size()) * sizeof(T)};
  };
  const auto check = [=](std::int64_t bytes) {
    const S stream = input.make(bytes);
    rill::Buffer<T, S::rank> plain(stream.shape(), stream.to_vector());
    return rill::testing::compare(operation(stream), operation(plain.view()),
                                  {.absolute = 1e-3, .relative = 1e-4});
  };
  cases.push_back({name + "/" + input.name, prepare, check});
}

} // namespace sweep
