#pragma once

// When the values of a straight run of a trace are used. The skipped side of a Select is not a use.

#include <rill/passes/emitter.hpp>

#include <algorithm>
#include <vector>

namespace rill::passes {

class Demand {
public:
  /// `live` tells which nodes of the rewriter's source matter at all.
  Demand(Rewriter& out, const std::vector<bool>& live)
      : out_(out), last_use_(out.source.size()), conditions_(out.source.size()) {
    for (Id id = 1; id < out.source.size(); ++id)
      for (const Id operand : out.source[id].in)
        if (live[id]) last_use_[operand] = id;
  }

  /// Emits the conditions of a run with no statement in it, which has been copied. What is used after the
  /// run counts as always used.
  void find(Id first, Id limit) {
    const Id always = out_.constant(Type::Bool, 1);
    const Id never = out_.constant(Type::Bool, 0);
    for (Id id = limit; id-- > first;) {
      if (last_use_[id] >= limit) conditions_[id] = always;
      if (conditions_[id] == none) continue;
      const Node& node = out_.source[id];
      for (std::size_t k = 0; k < node.in.size(); ++k) {
        if (node.in[k] < first) continue;
        Id needed = conditions_[id];
        if (node.op == Op::Select && k > 0)
          needed = out_.select(out_.map[node.in[0]], k == 1 ? needed : never, k == 1 ? never : needed);
        Id& known = conditions_[node.in[k]];
        known = known == none || known == needed ? needed : out_.apply(Op::Or, known, needed);
      }
    }
  }

  /// A Bool in the output, or `none` for a value that is never used.
  Id operator[](Id id) const { return conditions_[id]; }

private:
  Rewriter& out_;
  std::vector<Id> last_use_;
  std::vector<Id> conditions_;
};

} // namespace rill::passes
