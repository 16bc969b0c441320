#pragma once

// Gives a work-item several rows and columns of instances by repeating each node for those that it depends
// on. Whatever the copies have in common, such as a load, is done once. Takes a predicated kernel.

#include <rill/passes/dependence.hpp>
#include <rill/passes/fold.hpp>
#include <rill/passes/tile.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::passes {

namespace detail {

class Coarsener {
public:
  Coarsener(const Kernel& kernel, const Tile& tile, std::size_t rank)
      : source_(kernel), out_(kernel, fold), tile_(tile), x_(rank - 1), across_(only(x_)),
        down_(rank > 1 ? only(x_ - 1) : 0), varies_(kernel, across_ | down_), first_copy_(kernel.size()),
        first_array_(kernel.memories.size()) {}

  Kernel run() {
    copies_.push_back(none);
    for (Id id = 1; id < source_.size(); ++id) {
      const Node& node = source_[id];
      first_copy_[id] = copies_.size();
      if (node.op == Op::Declare && first_array_[node.slot] == 0 && varies_.of_array(node.slot) != 0) {
        first_array_[node.slot] = static_cast<std::uint32_t>(out_.kernel().memories.size());
        for_each_copy(varies_[id], [&](int, int) { out_.add_memory(source_.memories[node.slot]); });
      }
      if (node.op == Op::Any)
        copies_.push_back(any_of_all(node.in[0]));
      else
        for_each_copy(node.op == Op::Set ? varies_[node.in[0]] : varies_[id],
                      [&](int row, int column) { copies_.push_back(copy(node, row, column)); });
    }
    return out_.finish();
  }

private:
  template <class Visit>
  void for_each_copy(Dimensions along, Visit visit) const {
    for (int row = 0; row < ((along & down_) != 0 ? tile_.rows : 1); ++row)
      for (int column = 0; column < ((along & across_) != 0 ? tile_.columns : 1); ++column)
        visit(row, column);
  }

  [[nodiscard]] std::uint32_t number(Dimensions along, int row, int column) const {
    const bool has_columns = (along & across_) != 0;
    return static_cast<std::uint32_t>(((along & down_) != 0 ? row : 0) * (has_columns ? tile_.columns : 1) +
                                      (has_columns ? column : 0));
  }
  [[nodiscard]] Id copy_of(Id id, int row, int column) const {
    return copies_[first_copy_[id] + number(varies_[id], row, column)];
  }

  Id copy(Node node, int row, int column) {
    for (Id& operand : node.in) operand = copy_of(operand, row, column);
    if ((ir::is_access(node.op) || node.op == Op::Declare) && first_array_[node.slot] != 0)
      node.slot = first_array_[node.slot] + number(varies_.of_array(node.slot), row, column);
    const Id value = out_.add(node);
    if (node.op != Op::Position) return value;
    if (node.slot != x_) return out_.plus(value, row);
    if (!tile_.is_spread) return out_.plus(value, std::int64_t{column} * tile_.lanes);
    return out_.exact(Op::Add, value,
                      out_.times(out_.parameter(ParameterKind::Tiles, node.type, x_), column));
  }

  Id any_of_all(Id mask) {
    Id merged = out_.constant(Type::Bool, 0);
    for_each_copy(varies_[mask], [&](int row, int column) {
      merged = out_.apply(Op::Or, merged, copy_of(mask, row, column));
    });
    return tile_.lanes == 1 ? merged : out_.any(merged);
  }

  const Kernel& source_;
  Emitter out_;
  Tile tile_;
  std::size_t x_;
  Dimensions across_;
  Dimensions down_;
  Dependence varies_;
  std::vector<std::size_t> first_copy_;
  std::vector<Id> copies_;
  std::vector<std::uint32_t> first_array_;
};

} // namespace detail

inline Kernel coarsen(const Kernel& kernel, const Tile& tile, std::size_t rank) {
  return detail::Coarsener(kernel, tile, rank).run();
}

} // namespace rill::passes
