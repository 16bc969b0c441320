#pragma once

#include <rill/passes/emitter.hpp>

#include <cstdint>
#include <map>

namespace rill::passes {

/// a - b for integers, without the terms that the two sums have in common.
inline Id cancelled_difference(Emitter& out, Id a, Id b) {
  constexpr int deepest = 6;
  std::map<Id, std::int64_t> terms;
  const auto collect = [&](const auto& self, Id id, std::int64_t sign, int depth) -> void {
    const Node node = out[id];
    if (depth == deepest || (node.op != Op::Add && node.op != Op::Sub)) {
      terms[id] += sign;
      return;
    }
    self(self, node.in[0], sign, depth + 1);
    self(self, node.in[1], node.op == Op::Add ? sign : -sign, depth + 1);
  };
  collect(collect, a, 1, 0);
  collect(collect, b, -1, 0);
  Id sum = out.bits_like(a, 0);
  for (const auto& [term, factor] : terms)
    sum = out.apply(Op::Add, sum, out.apply(Op::Mul, term, out.bits_like(a, factor)));
  return sum;
}

} // namespace rill::passes
