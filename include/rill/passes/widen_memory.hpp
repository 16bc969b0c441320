#pragma once

// Chooses how a widened kernel reaches memory: whole vectors for contiguous data, vectors and shuffles for
// interleaved data, a short vector from each lane and a transposition for rows, and gathers for the rest.

#include <rill/ir/blocks.hpp>
#include <rill/passes/interleave.hpp>
#include <rill/passes/lanes.hpp>
#include <rill/passes/runs.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace rill::passes {

/// Records with more scalars than this are not worth loading whole.
inline constexpr std::int64_t widest_record = 16;

/// Bytes to prefetch ahead of a read that moves on with each tile, of one that walks along a lane's row, and
/// of a transposed one, which moves on with each row of tiles.
inline constexpr std::int64_t stream_lookahead = 2048;
inline constexpr std::int64_t row_lookahead = 256;
inline constexpr std::int64_t column_lookahead = 64;

class WideMemory {
public:
  explicit WideMemory(Lanes& out) : out_(out), runs_(out.source), is_in_loop_(out.source.size()) {
    const ir::Blocks blocks(out.source);
    for (Id id = 1; id < out.source.size(); ++id)
      is_in_loop_[id] = ir::is_loop(out.source[id].op) || is_in_loop_[blocks.parent[id]];
  }

  /// A Read or Write that differs between lanes.
  void access(Id id) {
    const Node& node = out_.source[id];
    const Run& run = runs_[id];
    ahead_ = 0;
    if (run.base == none || out_.is_uniform(run.base) ||
        (!out_.is_uniform(node.in[1]) && !is_whole_record(run) && !is_picked_record(run, node))) {
      out_.map[id] = alone(node, node.in[0], 0);
    } else if (run.happens_at(id, node.op)) {
      values_.clear();
      prefetched_.clear();
      for (Offsets next = run.at.begin(); next != run.at.end();)
        next = run.at.lower_bound(part_of(run, next));
      for (const Id member : run.members) out_.map[member] = values_[offset_in(run, out_.source, member)];
    }
  }

private:
  using Offsets = std::map<std::int64_t, Id>::const_iterator;

  /// Under a mask, only such a run may move as vectors: a gap might lie past the end of the buffer.
  [[nodiscard]] bool is_whole_record(const Run& run) const {
    const std::int64_t fields = std::ssize(run.at);
    return fields > 1 && fields <= 4 && out_.steps[run.base] == fields &&
           run.at.rbegin()->first - run.at.begin()->first == fields - 1;
  }

  /// Lanes that read fields of any one element. Those that are masked off can read the memory's first.
  [[nodiscard]] bool is_picked_record(const Run& run, const Node& node) const {
    const ir::Memory& memory = out_.source.memories[node.slot];
    const std::int64_t span = run.at.rbegin()->first - run.at.begin()->first + 1;
    return node.op == Op::Read && memory.is_buffer() && memory.is_read_only() && !out_.steps[run.base] &&
           span * core::size_of(node.type) <= memory.size;
  }

  /// The guard of the vector that starts `start` scalars into the lanes' records.
  Id record_guard(const Node& node, std::int64_t start, std::int64_t fields) {
    if (out_.is_uniform(node.in[1])) return none;
    std::vector<int> owners;
    for (int k = 0; k < out_.width; ++k) owners.push_back(static_cast<int>((start + k) / fields));
    return out_.shuffle(out_.vector(node.in[1]), none, owners);
  }

  Id move(Node node, Id index, Id value, std::uint8_t lanes, Id guard = none) {
    const ir::Memory& memory = out_.source.memories[node.slot];
    if (memory.lookahead != 0) ahead_ = memory.lookahead;
    const bool may_stream = (memory.is_filled || (node.has(flag::own) && memory.access == ir::Access::Out)) &&
                            out_.is_uniform(node.in[1]) && out_[index].lanes == 1 && lanes == out_.width;
    node.in = {index, guard != none ? guard : out_.guard(node.in[1]), value,
               may_stream ? out_.parameter(ParameterKind::Streaming, Type::Bool) : none};
    node.lanes = lanes;
    if (node.op == Op::Read && out_[index].lanes == 1 && memory.is_buffer() && ahead_ != 0) {
      const Displaced place = split_constant(out_, index);
      if (prefetched_.emplace(place.base, place.offset * core::size_of(node.type) / 64).second)
        node.bits = ahead_;
    }
    return out_.add(node);
  }

  Id alone(const Node& node, Id index, std::int64_t offset) {
    const Id value = out_.vector(node.in[2]);
    if (out_.steps[index] == 1) return move(node, out_.plus(out_.map[index], offset), value, out_.width);
    if (out_.steps[index] == -1 && out_.is_uniform(node.in[1])) {
      std::vector<int> backwards;
      for (int lane = out_.width; lane-- > 0;) backwards.push_back(lane);
      const Id moved = move(node, out_.plus(out_.map[index], offset + 1 - out_.width),
                            value == none ? none : out_.shuffle(value, none, backwards), out_.width);
      return value == none ? out_.shuffle(moved, none, backwards) : moved;
    }
    if (node.op == Op::Read && out_.is_uniform(index)) {
      const Id mask = out_.vector(node.in[1]);
      Node single = node;
      single.in = {out_.plus(out_.map[index], offset), out_.any(mask)};
      const Id shared = out_.splat(out_.add(single));
      return out_.select(mask, shared, out_.bits_like(shared, 0));
    }
    return move(node, out_.plus(out_.vector(index), offset), value, out_.width);
  }

  /// Emits the members from `from` on that fit one pattern, and gives the offset after them.
  std::int64_t part_of(const Run& run, Offsets from) {
    const Node& node = out_.source[from->second];
    const std::int64_t first = from->first;
    const std::int64_t step = out_.steps[run.base].value_or(0);
    const bool is_dense = step >= 1 && step <= widest_record;

    ahead_ = is_dense                                ? (is_in_loop_[from->second] ? 0 : stream_lookahead)
             : is_in_loop_[from->second]             ? row_lookahead
             : step == 0 && out_.is_linear(run.base) ? column_lookahead
                                                     : 0;
    const auto members_within = [&](std::int64_t count) {
      return std::distance(from, run.at.lower_bound(first + count));
    };
    if (step > 1 && step <= widest_record &&
        (node.op == Op::Read ? 8 * members_within(step) >= step : members_within(step) == step)) {
      records(run, node, first, step);
      return first + step;
    }
    std::int64_t count = step == 1 ? 1 : out_.width;
    while (count > 1 && members_within(count) != count) count /= 2;
    if (count > 1 && !out_.is_uniform(node.in[1]))
      masked_rows(run, node, first, count);
    else if (count > 1)
      rows(run, node, first, count, [&](int lane) { return out_.plus(out_.lane(run.base, lane), first); });
    else
      values_[first] = alone(node, run.base, first);
    return first + count;
  }

  Sequence interleaved_values(const Run& run, std::int64_t first, std::int64_t count) {
    std::vector<Id> fields;
    for (std::int64_t k = 0; k < count; ++k)
      fields.push_back(out_.vector(out_.source[run.at.at(first + k)].in[2]));
    return interleave(out_, fields);
  }

  void keep_fields(const Run& run, const Sequence& loaded, std::int64_t first, std::int64_t count) {
    for (std::int64_t k = 0; k < count; ++k)
      if (run.at.contains(first + k))
        values_[first + k] = deinterleave(out_, loaded, static_cast<std::size_t>(k), out_.width);
  }

  /// The lanes' records follow each other.
  void records(const Run& run, const Node& node, std::int64_t first, std::int64_t fields) {
    const std::int64_t width = out_.width;
    const auto at = [&](std::int64_t offset) { return out_.plus(out_.map[run.base], first + offset); };
    if (node.op == Op::Write) {
      const Sequence stored = interleaved_values(run, first, fields);
      for (std::int64_t k = 0; k < fields * width; k += width)
        move(node, at(k), stored[static_cast<std::size_t>(k)].vector, out_.width,
             record_guard(node, k, fields));
      return;
    }
    // The last vector is pulled back, so that it ends with the last scalar that the kernel reads.
    const std::int64_t length =
        fields * (width - 1) + std::prev(run.at.lower_bound(first + fields))->first - first + 1;
    Sequence loaded(static_cast<std::size_t>(fields * width));
    for (std::int64_t k = 0; k < length; k += width) {
      const std::int64_t start = std::min(k, length - width);
      const Sequence lanes =
          lanes_of(out_, move(node, at(start), none, out_.width, record_guard(node, start, fields)));
      std::copy(lanes.begin() + (k - start), lanes.end(), loaded.begin() + k);
    }
    keep_fields(run, loaded, first, fields);
  }

  /// Each lane has `count` neighbouring scalars of its own.
  template <class Start>
  void rows(const Run& run, const Node& node, std::int64_t first, std::int64_t count, const Start& start_of) {
    const std::uint8_t lanes = static_cast<std::uint8_t>(count);
    const Sequence stored = node.op == Op::Write ? interleaved_values(run, first, count) : Sequence();
    Sequence loaded;
    std::vector<Id> pieces;
    for (int lane = 0; lane < out_.width; ++lane) {
      const Id index = start_of(lane);
      if (node.op == Op::Write) {
        const Lane start = stored[static_cast<std::size_t>(lane * count)];
        std::vector<int> pattern;
        for (int k = 0; k < count; ++k) pattern.push_back(start.number + k);
        move(node, index, out_.shuffle(start.vector, none, pattern), lanes);
        continue;
      }
      pieces.push_back(move(node, index, none, lanes));
      if (pieces.size() * lanes < out_.width) continue;
      const Sequence joined = lanes_of(out_, out_.join(std::exchange(pieces, {})));
      loaded.insert(loaded.end(), joined.begin(), joined.end());
    }
    if (node.op == Op::Read) keep_fields(run, loaded, first, count);
  }

  void masked_rows(const Run& run, Node node, std::int64_t first, std::int64_t count) {
    const Id mask = out_.vector(std::exchange(node.in[1], none));
    const Id wanted = out_.plus(out_.vector(run.base), first);
    const Id starts = out_.select(mask, wanted, out_.bits_like(wanted, 0));
    ahead_ = 0;
    rows(run, node, first, count, [&](int lane) { return out_.shuffle(starts, none, {lane}); });
    for (std::int64_t k = first; k < first + count; ++k)
      values_[k] = out_.select(mask, values_[k], out_.bits_like(values_[k], 0));
  }

  Lanes& out_;
  Runs runs_;
  std::vector<bool> is_in_loop_;
  /// How many bytes past the present read to prefetch.
  std::int64_t ahead_ = 0;
  /// The cache lines, by base and number, for which the present run has done so.
  std::set<std::pair<Id, std::int64_t>> prefetched_;
  /// What the present run has read, by offset.
  std::map<std::int64_t, Id> values_;
};

} // namespace rill::passes
