#include "sweep/inputs.hpp"

namespace sweep {
namespace {

/// A kernel for each access mode.
template <class T, std::size_t N>
struct Modes {
  using Key = ValueType<decltype(key_of(std::declval<Value<T>>()))>;

  static void pick(Stream<T, N> in, Out<T, N> out) { out = select(key_of<T>(in) > 9, Value<T>(in), T{}); }
  static void update(InOut<T, N> x) { x = select(key_of<T>(x) > 9, Value<T>(x), T{}); }
  static void stencil(Gather<T, N, Clamp> in, Out<T, N> out) {
    Value<T> before = in[indexof(out) - 1];
    Value<T> after = in[indexof(out) + 1];
    out = select(key_of(before) > key_of(after), before, after);
  }
  static void scatter(Stream<T, N> in, Scatter<T, N> out) { out[indexof(in)] = in; }
  static void count(Stream<T, N> in, Atomic<int, 1> bins) { bins[cast<int>(key_of<T>(in)) & 255] += 1; }
  static void running_max(Row<T, N> row) {
    for (auto j : range(1, row.size())) row[j] = max(row[j], row[j - 1]);
  }
  static void greatest(Stream<T, N> in, Reduce<Key, Max> result) { result.combine(key_of<T>(in)); }
  static void keep(Stream<T, N> in, Push<T> kept) {
    if_(key_of<T>(in) < 128, [&] { kept.push(in); });
  }
};

/// An operation that launches `Body` on the stream and on the result that `blank` makes from its shape.
template <auto Body>
auto into(auto blank) {
  return [=](const auto& stream) {
    static const auto launch = kernel(Body);
    auto result = blank(stream.shape());
    launch(stream, result);
    return result;
  };
}

/// One that passes the stream for each of so many parameters.
template <auto Body, std::size_t... Parameter>
auto in_place() {
  return [](const auto& stream) {
    static const auto launch = kernel(Body);
    launch(((void)Parameter, stream)...);
    return stream;
  };
}

} // namespace

void add_kernels(Cases& cases) {
  for_each_input([&]<class S>(const Input<S>& input) {
    using T = ElementOf<S>;
    using M = Modes<T, S::rank>;
    const auto alike = [](const Shape<S::rank>& shape) { return Buffer<T, S::rank>(shape); };
    add(cases, "Stream", input, 2, into<M::pick>(alike));
    add(cases, "Gather", input, 2, into<M::stencil>(alike));
    add(cases, "Scatter", input, 2, into<M::scatter>(alike));
    add(cases, "Atomic", input, 1, into<M::count>([](auto) { return Buffer<int, 1>(256); }));
    add(cases, "Reduce", input, 1, into<M::greatest>([](auto) { return Scalar<typename M::Key>(); }));
    add(cases, "Push", input, 1.5, into<M::keep>([](auto) { return Buffer<T, 1>(); }));
    if constexpr (Input<S>::is_writable) {
      add(cases, "InOut", input, 2, in_place<M::update, 0>());
      add(cases, "Gather_in_place", input, 2, in_place<M::stencil, 0, 1>());
      if constexpr (S::rank > 1) add(cases, "Row", input, 2, in_place<M::running_max, 0>());
    }
  });
}

} // namespace sweep
