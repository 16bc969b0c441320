#pragma once

#include <rill/core/error.hpp>
#include <rill/dsl/routine.hpp>

namespace rill::dsl {

RILL_DECL Routine::Routine(ir::Builder& builder, std::span<const Ref> results) {
  results_.reserve(results.size());
  for (const Ref result : results) {
    // Refuses a value of another kernel, or of a block that has ended.
    builder.type_of(result);
    results_.push_back(result.id);
  }
  code_ = builder.finish();
  constexpr ir::Id whole_trace = 1;
  for (const ir::Node& node : code_.nodes)
    if (node.op == ir::Op::Leave && node.in[0] == whole_trace)
      throw TraceError("return_() would leave a map or an operator without a result; build the result in a "
                       "Var, and return that");
}

RILL_DECL void Routine::arguments(const Description& type, Ref* leaves) {
  for (const Leaf leaf : type.leaves) *leaves++ = ir::Builder::current().argument(leaf.type);
}

} // namespace rill::dsl
