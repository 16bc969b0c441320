// The verifier and the passes, on small kernels and without a device.

#include "support/catch.hpp"

#include <rill/ir/builder.hpp>
#include <rill/ir/verifier.hpp>
#include <rill/passes/dependence.hpp>
#include <rill/passes/predicate.hpp>
#include <rill/passes/ranges.hpp>
#include <rill/passes/simplify.hpp>
#include <rill/passes/steps.hpp>
#include <rill/passes/unroll.hpp>

#include <algorithm>
#include <cstdint>

namespace {

using namespace rill::passes;
using rill::ir::Ref;
namespace core = rill::core;
namespace ir = rill::ir;

/// A kernel of rank 2 that stores one int.
struct Sketch : ir::Builder {
  Sketch() : ir::Builder(core::Target{}) {}
  Ref number(std::int64_t value) { return constant(Type::I32, value); }
  Ref with(Op op, Ref a, std::int64_t b) { return apply(op, a, constant(type_of(a), b)); }
  const Kernel& storing(Ref value) {
    store(own(out), 0, value);
    return finish();
  }

  std::uint32_t out = add_memory({.access = ir::Access::Out, .rank = 2});
  Ref row = position(0, Type::I32);
  Ref column = position(1, Type::I32);
};

std::ptrdiff_t count(const Kernel& kernel, Op op) { return std::ranges::count(kernel.nodes, op, &Node::op); }
const Node& stored(const Kernel& kernel) {
  return kernel[std::ranges::find(kernel.nodes, Op::Store, &Node::op)->in[1]];
}

} // namespace

TEST_CASE("the verifier names the stage, the node and the broken rule") {
  Sketch b;
  const Ref branch = b.begin_if(b.with(Op::Less, b.row, 3));
  const Ref inner = b.number(1);
  b.end();
  const Ref sum = b.apply(Op::Add, b.row, b.column);
  Kernel kernel = b.storing(sum);
  REQUIRE_NOTHROW(ir::verify(kernel, "tracing"));
  const auto refuses = [&](const char* rule) {
    CHECK_THROWS_WITH(ir::verify(kernel, "a pass"),
                      ContainsSubstring("after a pass, %") && ContainsSubstring(rule));
  };
  SECTION("a later operand") {
    kernel.nodes[sum.id].in[1] = sum.id + 1;
    refuses("cannot see an operand");
  }
  SECTION("an operand in a closed block") {
    kernel.nodes[inner.id].op = Op::Position;
    kernel.nodes[sum.id].in[1] = inner.id;
    refuses("cannot see an operand");
  }
  SECTION("operands of two types") {
    kernel.nodes[b.column.id].type = Type::U32;
    refuses("wrong type");
  }
  SECTION("a branch on a number") {
    kernel.nodes[branch.id].in[0] = b.row.id;
    refuses("wrong type");
  }
  SECTION("an open block") {
    kernel.nodes.pop_back();
    refuses("never ends");
  }
  SECTION("a stray end") {
    kernel.nodes.push_back({.op = Op::End});
    refuses("has no block");
  }
}

TEST_CASE("simplifying takes decided branches, sees through variables and wraps") {
  Sketch b;
  const Ref variable = b.variable(b.number(INT32_MAX));
  b.begin_if(b.with(Op::Less, b.number(1), 2));
  b.set(variable, b.with(Op::Add, b.get(variable), 1));
  b.end();
  const Kernel kernel = simplify(b.storing(b.get(variable)));
  CHECK(count(kernel, Op::If) + count(kernel, Op::Variable) == 0);
  CHECK(stored(kernel).op == Op::Constant);
  CHECK(stored(kernel).bits == INT32_MIN);
}

TEST_CASE("a loop is unrolled only within the budget") {
  Sketch b;
  const Ref total = b.variable(b.number(0));
  const Ref k = b.begin_range(b.number(0), b.number(10));
  b.set(total, b.apply(Op::Add, b.get(total), k));
  b.end_loop();
  const Kernel kernel = simplify(b.storing(b.get(total)));
  CHECK(count(simplify(unroll_short_loops(kernel, 9)), Op::For) == 1);
  CHECK(stored(simplify(unroll_short_loops(kernel, 100))).bits == 45);
}

TEST_CASE("a variable depends on the branches that it is set under, and predication masks only those") {
  Sketch b;
  const Ref variable = b.variable(b.number(0));
  b.begin_if(b.with(Op::Less, b.row, 3));
  b.set(variable, b.number(1));
  b.end();
  const Ref value = b.get(variable);
  const Kernel kernel = b.storing(value);
  CHECK(Dependence(kernel, all_dimensions)[value.id] == only(0));
  CHECK(count(predicate(kernel, only(0)), Op::If) == 0);
  CHECK(count(predicate(kernel, only(1)), Op::If) == 1);
}

TEST_CASE("steps follow linear arithmetic, and stop where a wider type would show a wrap") {
  Sketch b;
  const Ref first = b.with(Op::Mul, b.row, 100);
  const Ref linear = b.apply(Op::Sub, first, b.with(Op::Mul, b.column, 3));
  const Ref square = b.apply(Op::Mul, b.column, b.column);
  const Ref near = b.convert(Type::I64, b.column);
  const Ref far = b.convert(Type::I64, b.with(Op::Mul, b.column, 1 << 30));
  Kernel kernel = b.storing(linear);
  CHECK(steps_along(kernel, 1)[near.id] == Step());
  kernel.nodes[near.id].flags = kernel.nodes[far.id].flags = flag::exact;
  const std::vector<Step> steps = steps_along(kernel, 1);
  CHECK(steps[first.id] == 0);
  CHECK(steps[linear.id] == -3);
  CHECK(steps[square.id] == Step());
  CHECK(steps[near.id] == 1);
  CHECK(steps[far.id] == Step());
}

TEST_CASE("ranges give up where arithmetic wraps or is huge") {
  Sketch b;
  const Ref small = b.with(Op::Div, b.with(Op::Add, b.column, 10), 10);
  const Ref wrapped = b.convert(Type::I32, b.convert(Type::I8, b.column));
  const Ref huge = b.with(Op::Mul, b.with(Op::Mul, b.convert(Type::I64, b.column), 1LL << 40), 1LL << 40);
  const Ref masked = b.with(Op::And, huge, 255);
  const Kernel kernel = b.storing(small);
  Facts facts{.trace = &kernel};
  facts[ParameterKind::Domain] = {10, 1000};
  Ranges ranges;
  ranges.restart(facts);
  ranges.extend(kernel.nodes);
  const auto bounds = [&](Ref value) {
    const Range range = ranges[value.id].over(facts.whole());
    return std::vector<std::int64_t>{range.low, range.high};
  };
  CHECK(bounds(small) == std::vector<std::int64_t>{1, 100});
  CHECK(bounds(wrapped) == std::vector<std::int64_t>{-128, 127});
  CHECK(!ranges[huge.id].is_bounded());
  CHECK(bounds(masked) == std::vector<std::int64_t>{0, 255});
}
