#pragma once

// A rough account of what a kernel spends its time on, from which its tile is chosen.

#include <rill/core/target.hpp>
#include <rill/passes/dependence.hpp>
#include <rill/passes/facts.hpp>
#include <rill/passes/steps.hpp>
#include <rill/passes/widen_arrays.hpp>
#include <rill/passes/widen_atomics.hpp>
#include <rill/passes/widen_memory.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

namespace rill::passes {

struct Profile {
  /// Operations that differ between instances, counted once each and weighted by guessed trip counts.
  std::int64_t size = 0;
  double effort = 1;
  /// The same effort for a whole vector of instances.
  double vector_effort = 1;
  bool has_loop = false;
  bool has_divergent_loop = false;
  /// Operations under a branch that differs between instances.
  std::int64_t divergent_size = 0;
  /// In a loop, instances side by side, or above one another, read the same element.
  bool shares_across = false;
  bool shares_down = false;
  /// Some access is contiguous from row to row but not along a row.
  bool transposes = false;
  /// Reads of a Gather that follow the position.
  int neighbour_reads = 0;
  /// Some access lands anywhere.
  bool gathers = false;
  bool is_repeatable = true;
  std::int64_t private_bytes = 0;
  /// Inner loops in which a read moves on by a fixed step at each pass; and whether, in one that all
  /// instances share, each lane walks along a row of its own.
  std::vector<Id> walking_loops;
  bool walks_rows = false;
  /// A loop writes to a Row.
  bool updates_rows = false;
};

inline int vector_lanes(const core::Target& target) { return std::clamp(target.lanes, 8, 16); }

namespace detail {

class Profiler {
public:
  Profiler(const Kernel& kernel, const Facts& facts, std::size_t rank, const core::Target& target)
      : kernel_(kernel), facts_(facts), across_(only(rank - 1)), down_(rank > 1 ? only(rank - 2) : 0),
        lanes_(vector_lanes(target)), is_widened_(target.plan == Plan::Cpu), varies_(kernel, all_dimensions),
        runs_(kernel), x_steps_(steps_along(kernel, rank - 1)),
        y_steps_(rank > 1 ? steps_along(kernel, rank - 2) : std::vector<Step>(kernel.size())),
        is_inner_(kernel.size()), is_orderly_(kernel.size()), is_written_(kernel.memories.size()),
        is_used_(find_used(kernel)) {
    Id latest = none;
    for (Id id = 1; id < kernel.size(); ++id) {
      if (kernel[id].op == Op::Write) is_written_[kernel[id].slot] = true;
      if (ir::is_loop(kernel[id].op)) latest = id;
      if (latest == none || id != varies_.blocks.end[latest]) continue;
      is_inner_[latest] = kernel[latest].op == Op::For;
      is_orderly_[latest] = is_orderly(latest);
    }
    loop_steps_ = find_steps(kernel, is_inner_);
  }

  Profile run() {
    std::vector<Frame> frames{Frame{}};
    for (Id id = 1; id < kernel_.size(); ++id) {
      const Node& node = kernel_[id];
      if (node.op == Op::End)
        frames.pop_back();
      else
        count(id, frames.back());
      if (ir::opens_block(node.op)) frames.push_back(enter(id, frames.back()));
    }
    return profile_;
  }

private:
  static constexpr double unknown_trips = 128;
  static constexpr std::int64_t near_cache_bytes = 1 << 20;
  /// The share of lanes that a divergent loop keeps busy.
  static constexpr double occupancy = 0.6;

  struct Frame {
    double weight = 1;
    double vector_weight = 1;
    Id loop = none;
    bool is_divergent = false;
  };

  Frame enter(Id id, Frame frame) {
    const Node& node = kernel_[id];
    const bool splits = varies_.split(id) != 0;
    if (node.has(flag::unlikely)) return {0, 0, none, false};
    frame.is_divergent = frame.is_divergent || splits;
    if (!ir::is_loop(node.op)) return frame;
    const bool is_counted = kernel_[node.in[0]].op == Op::Constant && kernel_[node.in[1]].op == Op::Constant;
    const double trips = is_counted ? std::abs(static_cast<double>(kernel_[node.in[1]].bits) -
                                               static_cast<double>(kernel_[node.in[0]].bits))
                                    : unknown_trips;
    profile_.has_loop = true;
    profile_.has_divergent_loop = profile_.has_divergent_loop || splits;
    return {frame.weight * std::max(trips, 1.0), frame.vector_weight * trips / (splits ? occupancy : 1), id,
            frame.is_divergent};
  }

  void count(Id id, const Frame& frame) {
    const Node& node = kernel_[id];
    if (ir::is_everywhere(node.op) || frame.weight == 0) return;
    if (ir::is_carried(node)) profile_.is_repeatable = false;
    if (node.op == Op::Declare && varies_[id] != 0)
      profile_.private_bytes += kernel_.memories[node.slot].bytes();
    const bool is_varying = (varies_[id] & across_) != 0;
    // A branch on data is mispredicted often, while a mask never is.
    const bool branches = node.op == Op::If && varies_.split(id) != 0 && !node.has(flag::unlikely);
    const bool is_free = node.op >= Op::Variable && node.op <= Op::Set;
    const int cost = node.op == Op::Call ? ir::info(static_cast<ir::Builtin>(node.slot)).cost
                     : node.op == Op::Div || node.op == Op::Rem ? 6
                     : node.op == Op::Atomic                    ? 10
                     : is_free                                  ? 0
                                                                : 1;
    const double vector_cost = !is_varying ? cost : ir::is_access(node.op) ? access(id, frame) : 1.5 * cost;
    profile_.effort += frame.weight * (branches ? 10 : cost);
    profile_.vector_effort += frame.vector_weight * vector_cost;
    if (varies_[id] != 0) profile_.size += cost;
    if (frame.is_divergent) profile_.divergent_size += cost;
    if (ir::is_access(node.op)) note_sharing(id, frame);
  }

  /// Reads merge only where no write comes between them.
  [[nodiscard]] bool is_only_read(std::uint32_t slot) const {
    const ir::Access access = kernel_.memories[slot].access;
    return access == ir::Access::Gather || (access == ir::Access::Row && !is_written_[slot]);
  }

  [[nodiscard]] bool walks(Id id, const Frame& frame) const {
    const Node& node = kernel_[id];
    if (!is_inner_[frame.loop] || varies_.split(frame.loop) != 0) return false;
    const Step step = loop_steps_[node.in[0]];
    return is_deferred(id, frame) ? step == 1 || step == -1
                                  : node.op == Op::Read && is_only_read(node.slot) && step == 1;
  }

  /// An access to a Row in a loop whose writes can all be put off until after its reads.
  [[nodiscard]] bool is_deferred(Id id, const Frame& frame) const {
    return is_orderly_[frame.loop] && kernel_.memories[kernel_[id].slot].access == ir::Access::Row;
  }

  /// Whether a loop is straight, and all its accesses to each Row are unguarded and a constant apart.
  [[nodiscard]] bool is_orderly(Id loop) const {
    std::map<std::uint32_t, Id> bases;
    for (Id id = loop + 1; id < varies_.blocks.end[loop]; ++id) {
      const Node& node = kernel_[id];
      if (node.op >= Op::If && node.op <= Op::Leave) return false;
      if (!ir::is_access(node.op) || kernel_.memories[node.slot].access != ir::Access::Row) continue;
      const Id base = split_constant(kernel_, node.in[0]).base;
      if (node.in[1] != none || bases.try_emplace(node.slot, base).first->second != base) return false;
    }
    return true;
  }

  double access(Id id, const Frame& frame) {
    const Node& node = kernel_[id];
    const Step step = x_steps_[node.in[0]];
    if (node.op == Op::Atomic)
      return (varies_[node.in[0]] & across_) == 0 && combines_lanes(node, is_used_[id]) ? 20.0
                                                                                        : 14.0 * lanes_;
    const ir::Memory& memory = kernel_.memories[node.slot];
    if (memory.is_packed) return 4;
    if (is_widened_ && memory.access == ir::Access::Array) {
      if ((varies_[node.in[0]] & across_) == 0) return 1.5;
      const std::int64_t count = memory.bytes() / core::size_of(node.type);
      if (count <= longest_searched_array) return 3.0 * static_cast<double>(count);
    }
    // A step of 0 here comes from a variable that differs only through control flow.
    if (step && *step != 0 && *step >= -1 && *step <= widest_record) return *step > 1 ? 4 : 1.5;
    if (const Step down = y_steps_[node.in[0]]; down && *down > 0 && *down <= 4) profile_.transposes = true;
    profile_.walks_rows = profile_.walks_rows || walks(id, frame);
    const bool is_transposed = y_steps_[node.in[0]] == 1 || walks(id, frame) || runs_[id].at.size() >= 4;
    profile_.gathers = profile_.gathers || !is_transposed;
    if (is_transposed) return 0.5 * lanes_;
    // A gather is slower than scalar loads that hit the cache, but overlaps those that miss it.
    const bool misses =
        memory.is_buffer() && facts_.layouts[node.slot]->extents.count() * memory.size > near_cache_bytes;
    return (misses ? 4.0 : 7.0) * lanes_;
  }

  void note_sharing(Id id, const Frame& frame) {
    const Node& node = kernel_[id];
    const ir::Access access = kernel_.memories[node.slot].access;

    if (node.op != Op::Read && access != ir::Access::Out && access != ir::Access::Array)
      profile_.is_repeatable = false;
    if (node.op == Op::Write && access == ir::Access::Row && frame.loop != none) profile_.updates_rows = true;
    if (is_deferred(id, frame) && walks(id, frame)) profile_.walking_loops.push_back(frame.loop);
    if (node.op != Op::Read || !is_only_read(node.slot)) return;
    if (x_steps_[node.in[0]].value_or(0) != 0) ++profile_.neighbour_reads;
    if (frame.loop == none) return;
    profile_.shares_across = profile_.shares_across || (varies_[id] & across_) == 0;
    profile_.shares_down =
        profile_.shares_down || (down_ != 0 && (varies_[id] & (across_ | down_)) == across_);
    if (is_inner_[frame.loop] && loop_steps_[node.in[0]].value_or(0) != 0)
      profile_.walking_loops.push_back(frame.loop);
  }

  const Kernel& kernel_;
  const Facts& facts_;
  Dimensions across_;
  Dimensions down_;
  int lanes_;
  bool is_widened_;
  Dependence varies_;
  Runs runs_;
  std::vector<Step> x_steps_;
  std::vector<Step> y_steps_;
  std::vector<Step> loop_steps_;
  std::vector<bool> is_inner_;
  std::vector<bool> is_orderly_;
  std::vector<bool> is_written_;
  std::vector<bool> is_used_;
  Profile profile_;
};

} // namespace detail

inline Profile profile(const Kernel& kernel, const Facts& facts, const core::Target& target) {
  return detail::Profiler(kernel, facts, facts.form->rank, target).run();
}

} // namespace rill::passes
