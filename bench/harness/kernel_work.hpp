#pragma once

#include "harness/data.hpp"
#include "harness/problem.hpp"
#include "harness/suite.hpp"
#include "peers/peers.hpp"

#include <rill/rill.hpp>

#include <span>
#include <tuple>
#include <utility>

// Times a Rill kernel against the kernel of peers/kernels/ that takes the same arguments.

namespace bench {

/// A problem that remembers the types of its arguments: numbers, and Data that keeps only its shape.
template <class... Arguments>
struct TypedProblem {
  Problem problem;
  std::tuple<Arguments...> arguments;
};

namespace detail {

template <class T, std::size_t N>
Argument erase(Data<T, N>& data) {
  return std::move(data.argument);
}

template <class Number>
Argument erase(const Number& number) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(&number, 1));
  return {Role::Value, {bytes.begin(), bytes.end()}};
}

template <class T, std::size_t N>
rill::Buffer<T, N> on_device(const Data<T, N>& data) {
  return rill::Buffer<T, N>(data.shape);
}

template <class Number>
Number on_device(const Number& number) {
  return number;
}

template <class Launch, class... Arguments>
class RillTrial : public ProblemTrial {
public:
  RillTrial(const Launch& launch, const TypedProblem<Arguments...>& typed)
      : ProblemTrial(typed.problem), launch_(launch),
        arguments_(std::apply([](const Arguments&... each) { return Bound(on_device(each)...); },
                              typed.arguments)) {}

  void run() override { std::apply(launch_, arguments_); }
  void finish() override { rill::default_device().finish(); }

private:
  using Bound = std::tuple<decltype(on_device(std::declval<const Arguments&>()))...>;

  void upload(std::size_t argument, std::span<const std::byte> bytes) override {
    visit(argument, [&]<class T, std::size_t N>(rill::Buffer<T, N>& buffer) {
      buffer.upload(std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)));
    });
  }

  void download(std::size_t argument, std::span<std::byte> bytes) override {
    visit(argument, [&]<class T, std::size_t N>(rill::Buffer<T, N>& buffer) {
      buffer.download(std::span(reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)));
    });
  }

  template <class Visitor>
  void visit(std::size_t argument, Visitor visitor) {
    std::size_t index = 0;
    const auto visit_one = [&]<class Each>(Each& each) {
      if constexpr (!std::is_arithmetic_v<Each>)
        if (index == argument) visitor(each);
      ++index;
    };
    std::apply([&](auto&... each) { (visit_one(each), ...); }, arguments_);
  }

  Launch launch_;
  Bound arguments_;
};

} // namespace detail

/// Completes `problem` with the kernel's arguments: numbers, and arrays from data.hpp.
template <class... Arguments>
TypedProblem<Arguments...> with_arguments(Problem problem, Arguments... arguments) {
  (problem.arguments.push_back(detail::erase(arguments)), ...);
  return {std::move(problem), {std::move(arguments)...}};
}

/// A row of the table whose contenders all run one problem.
template <class Typed>
class KernelWork : public PeerWork {
public:
  KernelWork(Work& work, const std::function<Typed&()>& typed)
      : PeerWork(work, [typed]() -> const Problem& { return typed().problem; }), typed_(typed) {}

  /// Adds a contender that calls `launch` with the problem's arguments, its arrays as buffers.
  template <class Launch>
  KernelWork& with_rill(const std::string& name, Launch launch, Goal goal = {}) {
    const MakeTrial make = [launch, typed = typed_] {
      return std::unique_ptr<Trial>(new detail::RillTrial(launch, typed()));
    };
    work().add(name, make, goal);
    return *this;
  }

private:
  std::function<Typed&()> typed_;
};

/// Adds the row `name`, with `launch` as Rill's contender. `make` gives the problem, from `with_arguments`,
/// and `kernel` names the file of peers/kernels/ that the peers and the reference run.
template <class Launch, class Make, class Typed = std::invoke_result_t<Make>>
KernelWork<Typed> add_kernel(Suite& suite, const std::string& name, const std::string& kernel, Launch launch,
                             Make make) {
  KernelWork<Typed> work(suite.add(name), shared_data([kernel, make] {
                           Typed typed = make();
                           typed.problem.kernel = kernel;
                           return typed;
                         }));
  return work.with_rill("rill", launch);
}

} // namespace bench
