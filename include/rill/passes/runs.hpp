#pragma once

// Groups the reads, and the writes, whose indices differ by constants. The reads of a run may all happen
// where its first one stands, and the writes where its last one does.

#include <rill/passes/fold.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace rill::passes {

struct Run {
  /// `none` if the indices are constants.
  Id base = none;
  /// In program order.
  std::vector<Id> members;
  /// The last member at each offset from the base.
  std::map<std::int64_t, Id> at;

  /// Whether `member` is where the whole run should be emitted.
  [[nodiscard]] bool happens_at(Id member, Op op) const {
    return member == (op == Op::Read ? members.front() : members.back());
  }
};

struct Runs {
  std::vector<Run> all;
  std::vector<std::size_t> number_of;

  explicit Runs(const Kernel& kernel) : number_of(kernel.size()) {
    using Key = std::tuple<Op, Type, Id, Id, std::uint8_t>;
    struct Open {
      std::map<Key, std::size_t> runs;
      Key last{};
    };
    std::map<std::uint32_t, Open> open;
    for (Id id = 1; id < kernel.size(); ++id) {
      const Node& node = kernel[id];
      if (ir::is_pure(node.op) || (node.op >= Op::Variable && node.op <= Op::Set)) continue;
      if (node.op != Op::Read && node.op != Op::Write) {
        open.clear();
        continue;
      }
      Displaced index = split_constant(kernel, node.in[0]);
      if (!detail::is_small(index.offset)) index = {node.in[0], 0};
      const Key key{node.op, node.type, index.base, node.in[1], node.flags};
      Open& memory = open[node.slot];
      const bool both_read = node.op == Op::Read && std::get<0>(memory.last) == Op::Read;
      const bool both_own = node.has(flag::own) && std::get<4>(memory.last) == node.flags;
      if (key != memory.last && !both_read && !both_own) memory.runs.clear();
      memory.last = key;
      number_of[id] = memory.runs.try_emplace(key, all.size()).first->second;
      if (number_of[id] == all.size()) all.push_back({index.base, {}, {}});
      all[number_of[id]].members.push_back(id);
      all[number_of[id]].at[index.offset] = id;
    }
  }

  const Run& operator[](Id member) const { return all[number_of[member]]; }
};

/// A member's offset from its run's base.
inline std::int64_t offset_in(const Run& run, const Kernel& kernel, Id member) {
  return kernel[member].in[0] == run.base ? 0 : split_constant(kernel, kernel[member].in[0]).offset;
}

} // namespace rill::passes
