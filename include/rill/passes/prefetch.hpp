#pragma once

// Where a Stream says which element of a large buffer an instance uses, looks at the Stream a few tiles on
// and asks for that element now. A CPU's outer cache can wait for twice as many misses as its loads can.

#include <rill/passes/facts.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/tile.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

namespace rill::passes {

namespace detail {

class Prefetcher {
public:
  Prefetcher(const Kernel& kernel, const Tile& tile, const Facts& facts)
      : out_(kernel, fold), tile_(tile), facts_(facts), x_(facts.form->rank - 1), origins_(kernel.size()) {}

  Kernel run() {
    for (Id id = 1; id < out_.source.size(); ++id) {
      const Node& node = out_.source[id];
      trace_origin(id);
      if (ir::is_access(node.op) && is_large(node.slot)) consider(node);
      out_.copy(id);
    }
    return out_.finish();
  }

private:
  static constexpr std::int64_t instances_ahead = 64;
  static constexpr std::int64_t cached_bytes = 2 << 20;
  static constexpr int most_operations = 40;
  /// For each tile. More would be rows of a table, which the hardware finds by itself.
  static constexpr std::size_t most_prefetches = 8;

  /// How a value follows from the position in its row.
  struct Origin {
    /// Those that do. More than `most_operations` if it cannot be computed for another instance.
    int operations = 0;
    bool has_stream = false;
  };

  void trace_origin(Id id) {
    const Node& node = out_.source[id];
    Origin& origin = origins_[id];
    for (const Id operand : node.in) {
      origin.operations = std::min(origin.operations + origins_[operand].operations, most_operations + 1);
      origin.has_stream = origin.has_stream || origins_[operand].has_stream;
    }
    const bool is_stream = node.op == Op::Read && node.has(flag::speculable) && !origin.has_stream &&
                           out_.source.memories[node.slot].access == ir::Access::Stream;
    const bool may_trap = (node.op == Op::Div || node.op == Op::Rem) && origins_[node.in[1]].operations != 0;
    if (node.op == Op::Get || node.op == Op::For ||
        (origin.operations != 0 && (may_trap || !(ir::is_pure(node.op) || is_stream))))
      origin.operations = most_operations + 1;
    else if (origin.operations != 0 || (node.op == Op::Position && node.slot == x_))
      ++origin.operations;
    origin.has_stream = origin.has_stream || is_stream;
  }

  [[nodiscard]] bool is_large(std::uint32_t slot) const {
    const ir::Memory& memory = out_.source.memories[slot];
    return memory.is_buffer() && !memory.follows_domain() &&
           facts_.layouts[slot]->extents.count() * memory.size > cached_bytes;
  }

  void consider(const Node& access) {
    auto [base, offset] = split_constant(out_.source, access.in[0]);
    // Lanes that each load a record of their own are asked for together.
    if (out_.source[base].op == Op::Shuffle && out_.source[base].lanes == 1) base = out_.source[base].in[0];
    const Origin& origin = origins_[base];
    if (!origin.has_stream || origin.operations == 0 || origin.operations > most_operations ||
        lines_.size() == most_prefetches ||
        !lines_.emplace(access.slot, base, offset * core::size_of(access.type) / 64).second)
      return;
    std::map<Id, Id> later;
    const Id index = out_.plus(ahead(base, later), offset);
    out_.add({.op = Op::Prefetch,
              .type = access.type,
              .lanes = out_[index].lanes,
              .slot = access.slot,
              .in = {index}});
  }

  /// What `id` will be in a later tile, which is never past the interior's last.
  Id ahead(Id id, std::map<Id, Id>& later) {
    if (origins_[id].operations == 0) return out_.map[id];
    if (const auto known = later.find(id); known != later.end()) return known->second;
    Node node = out_.source[id];
    if (node.op == Op::Position) {
      const Id last = out_.plus(out_.parameter(ParameterKind::High, node.type, x_), -tile_.width());
      return later[id] = out_.apply(Op::Min, out_.plus(out_.map[id], instances_ahead), last);
    }
    for (Id& operand : node.in) operand = ahead(operand, later);
    if (node.op == Op::Read) node.bits = 0;
    return later[id] = out_.add(node);
  }

  Rewriter out_;
  const Tile& tile_;
  const Facts& facts_;
  std::size_t x_;
  std::vector<Origin> origins_;
  /// The cache lines that have been asked for, by memory, base and number.
  std::set<std::tuple<std::uint32_t, Id, std::int64_t>> lines_;
};

} // namespace detail

/// For the interior of a CPU's plan, once it is tiled.
inline Kernel prefetch(const Kernel& kernel, const Tile& tile, const Facts& facts) {
  return detail::Prefetcher(kernel, tile, facts).run();
}

} // namespace rill::passes
