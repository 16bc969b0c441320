#include "support.hpp"

#include <climits>
#include <optional>

using namespace rill;
using namespace language;

namespace {

/// The message of the TraceError that a kernel with this body throws.
template <class Body>
std::string refusal_of(const Body& body) {
  return message_of<TraceError>([&] { kernel([&](InOut<int, 1> x) { body(x); })(Buffer<int, 1>(4)); });
}

} // namespace

TEST_CASE("each instance takes its own branches and passes", "[oclgrind][sanitize]") {
  constexpr int count = 101;
  const auto walk = kernel([](Stream<int, 1> n, Out<int4, 1> out) {
    out = -1;
    if_(n % 7 == 6, [&] { return_(); });

    if_(n < 10, [&] { out.x() = 0; })
        .else_if([&] { return n < 20; }, [&] { if_(n & 1, [&] { out.x() = 1; }); })
        .else_if([&] { return n < 30; }, [&] { out.x() = 2; })
        .else_([&] { out.x() = 3; });

    Var value = n + 1;
    Var steps = 0;
    while_([&] { return value != 1; },
           [&] {
             value = select(value % 2 == 0, value / 2, 3 * value + 1);
             ++steps;
           });
    out.y() = steps;

    Var sum = 0;
    for (auto i : range(n)) {
      Var<int> fresh;
      Array<int, 3> fresh_array;
      fresh += i;
      fresh_array[i % 3] += 1;
      out.w() = i;
      if_(i % 3 == 0, [&] { continue_(); });
      for (auto j : range(i, 0, -2)) {
        if_(j < 4, [&] { break_(); });
        sum += j;
      }
      sum += fresh + fresh_array[1];
      if_(sum > 5000, [&] { break_(); });
    }
    out.z() = sum;
  });

  const std::vector<int4> wanted = tabulate<int4>(count, [](int n) {
    if (n % 7 == 6) return int4{-1, -1, -1, -1};
    int4 out{n / 10 == 1 && n % 2 == 0 ? -1 : std::min(n / 10, 3), 0, 0, -1};
    for (int value = n + 1; value != 1; ++out.y) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    for (int i = 0; i < n && out.z <= 5000; ++i) {
      out.w = i;
      if (i % 3 == 0) continue;
      for (int j = i; j >= 4; j -= 2) out.z += j;
      out.z += i + (i % 3 == 1 ? 1 : 0);
    }
    return out;
  });
  on_all_plans([&] {
    Buffer<int4, 1> out(count);
    walk(Buffer<int, 1>(counting<int>(count)), out);
    CHECK(out.to_vector() == wanted);
  });
}

TEST_CASE("a range counts as a careful for loop would") {
  check_values([](const auto& expect, const Value<int>& zero) {
    const auto passes_and_last = [](const auto& loop) -> Value<long2> {
      Var<long2> result;
      for (const auto& i : loop) result = make<long2>(result.x() + 1, i);
      return result;
    };
    expect(passes_and_last(range(zero - 3)), long2{0, 0});
    expect(passes_and_last(range(-2, zero + 3)), long2{5, 2});
    expect(passes_and_last(range(1, 10, zero + 4)), long2{3, 9});
    expect(passes_and_last(range(0, 10, zero - 1)), long2{0, 0});
    expect(passes_and_last(range(INT_MAX - 5, zero + INT_MAX, 4)), long2{2, INT_MAX - 1});
    expect(passes_and_last(range(zero + INT_MAX, INT_MIN, INT_MIN)), long2{2, -1});
    expect(passes_and_last(range(std::size_t{4}, -1, -1)), long2{5, 0});
    expect(passes_and_last(range(cast<uchar>(zero + 255))), long2{255, 254});

    Var limit = zero + 3;
    for ([[maybe_unused]] auto i : range(limit)) limit += 1;
    expect(limit, 6);

    Var tries = zero;
    while_([] { return true; },
           [&] {
             if_(++tries < 4, [] { continue_(); });
             break_();
           });
    expect(tries, 4);
  });
}

TEST_CASE("a bad read or division faults only when its value is used", "[oclgrind]") {
  const Buffer<int, 1> table(std::vector<int>{5, 0, 7});
  on_both_plans([&] {
    Buffer<int4, 1> out(37);
    kernel([](Gather<int, 1> g, Instance<1> i, Out<int4, 1> result) {
      const auto element = g[i];
      [[maybe_unused]] const Value unused = g[i + 100] / 0;
      result.x() = i < g.extent(0) && g[i] > 0;
      result.y() = i >= 3 || element == 0;
      result.z() = select(i != 0, 36 / i, -1);
      if_(i < 3, [&] { result.w() = element + make<int3>(10, 20, 30)[i]; });
    })(table, out);
    CHECK(out.to_vector() == tabulate<int4>(37, [](int i) {
            return int4{i == 0 || i == 2, i != 0 && i != 2, i != 0 ? 36 / i : -1,
                        i < 3 ? int3{15, 20, 37}[i] : 0};
          }));
  });
}

TEST_CASE("a fault names its line, cause and instance, and the device stays usable") {
  const int line = __LINE__ + 1;
  const auto faulty = kernel([](Uniform<int> kind, Gather<int, 1> g, Scatter<int, 1> s, InOut<int, 1> x) {
    const auto bad = select(indexof(x) == 21, 40, 0);
    Array<int, 4> local;
    Var<int2> pair;
    if_(kind == 0, [&] { x = g[bad] + 1; });
    if_(kind == 1, [&] { s[indexof(x) - bad] = 1; });
    if_(kind == 2, [&] { x = 7 / (bad - 40); });
    if_(kind == 3, [&] { local[bad] = 1; });
    if_(kind == 4, [&] { x = (pair + 1)[bad]; });
    if_(kind == 5, [&] { pair[bad] = 1; });
    if_(kind == 6, [&] { check(bad == 0, "100% \"sure\""); });
    if_(kind == 7, [&] { x += local[0] + pair.x(); });
  });
  on_both_plans([&] {
    const Buffer<int, 1> g(std::vector<int>{8, 8});
    Buffer<int, 1> s(30);
    Buffer<int, 1> x(30);
    const auto fault = [&](int kind) { return message_of<KernelFault>([&] { faulty(kind, g, s, x); }); };
    CHECK_THAT(fault(0), ContainsSubstring("control.cpp:") && ContainsSubstring("instance 21") &&
                             ContainsSubstring("subscript 40") && ContainsSubstring("parameter 2 (Gather)"));
    CHECK(x.to_vector() == tabulate<int>(30, [](int i) { return i == 21 ? 1 : 9; }));
    const std::string message = fault(1);
    CHECK_THAT(message, ContainsSubstring("subscript -19") && ContainsSubstring("(Scatter)"));
    // Compilers name either end of a call that spans lines.
    const int named = std::stoi(message.substr(message.find("control.cpp:") + 12));
    CHECK((named >= line && named <= line + 12));
    CHECK(s.to_vector() == tabulate<int>(30, [](int i) { return i != 21; }));
    CHECK_THAT(fault(2), ContainsSubstring("division by zero"));
    CHECK_THAT(fault(3), ContainsSubstring("subscript 40") && ContainsSubstring("Array"));
    CHECK_THAT(fault(4), ContainsSubstring("subscript 40"));
    CHECK_THAT(fault(5), ContainsSubstring("component is out of range"));
    CHECK_THAT(fault(6), ContainsSubstring("100% \"sure\""));
    CHECK(fault(7) == "nothing was thrown");
  });
}

TEST_CASE("what the compiler cannot refuse, tracing does", "[sanitize]") {
  CHECK_THAT(refusal_of([](auto& x) {
               for (auto i : range(4)) {
                 x += i;
                 break;
               }
             }),
             ContainsSubstring("use break_()"));
  CHECK_THAT(refusal_of([](auto& x) {
               if_(x > 0, [&] {
                 for (auto i : range(4)) return void(x += i);
               });
             }),
             ContainsSubstring("plain break or return"));
  CHECK_THAT(refusal_of([](auto&) { break_(); }), ContainsSubstring("outside a loop"));
  CHECK_THAT(refusal_of([](auto& x) {
               std::optional<Value<int>> inner;
               if_(x > 0, [&] { inner.emplace(x + 1); });
               x = *inner;
             }),
             ContainsSubstring("declare a Var before the block"));
  CHECK_THAT(refusal_of([](auto& x) {
               const auto branch = if_(x > 0, [] {});
               x = 1;
               branch.else_([] {});
             }),
             ContainsSubstring("directly follow"));
  CHECK_THAT(refusal_of([](auto& x) { x = x.extent(1); }), ContainsSubstring("dimension 1 does not exist"));
  CHECK_THAT(refusal_of([](auto& x) { x = add_sat(cast<uchar>(x), 300); }),
             ContainsSubstring("300 does not fit"));
  CHECK_THAT(refusal_of([](auto&) { const Array<int, 3> table(std::vector<int>(2)); }),
             ContainsSubstring("was given 2"));

  std::optional<Value<int>> escaped;
  CHECK_THAT(refusal_of([&](auto& x) {
               escaped.emplace(x);
               continue_();
             }),
             ContainsSubstring("outside a loop"));
  CHECK_THAT(refusal_of([&](auto& x) { x = *escaped; }),
             ContainsSubstring("outside the kernel that made it"));
  CHECK_THAT(message_of<TraceError>([] { const Var<int> on_the_host; }),
             ContainsSubstring("outside a kernel"));
}

TEST_CASE("a trace past the limits is refused") {
  CHECK_THAT(refusal_of([](auto& x) {
               const auto recurse = [&](const auto& self) -> void { if_(x > 0, [&] { self(self); }); };
               recurse(recurse);
             }),
             ContainsSubstring("a recursive helper needs an end"));
  CHECK_THAT(refusal_of([](auto& x) {
               for (std::size_t i = 0; i < ir::max_nodes; ++i) x = 1;
             }),
             ContainsSubstring("use range()"));
}

TEST_CASE("a kernel of 100,000 operations traces and prints") {
  const auto long_kernel = kernel([](InOut<unsigned, 1> x) {
    Var state = x;
    for (unsigned i = 0; i < 33'334; ++i) state = (state ^ (state >> 7U)) + i;
    x = state;
  });
  CHECK(long_kernel.source().size() > 1'000'000);
}
