#pragma once

// The order of the passes.

#include <rill/ir/verifier.hpp>
#include <rill/passes/addresses.hpp>
#include <rill/passes/carry.hpp>
#include <rill/passes/coarsen.hpp>
#include <rill/passes/counters.hpp>
#include <rill/passes/defer.hpp>
#include <rill/passes/expand.hpp>
#include <rill/passes/geometry.hpp>
#include <rill/passes/guards.hpp>
#include <rill/passes/interior.hpp>
#include <rill/passes/merge.hpp>
#include <rill/passes/own_elements.hpp>
#include <rill/passes/predicate.hpp>
#include <rill/passes/prefetch.hpp>
#include <rill/passes/privatise.hpp>
#include <rill/passes/registers.hpp>
#include <rill/passes/schedule.hpp>
#include <rill/passes/short_rows.hpp>
#include <rill/passes/simplify.hpp>
#include <rill/passes/stage.hpp>
#include <rill/passes/tables.hpp>
#include <rill/passes/tuning.hpp>
#include <rill/passes/unroll.hpp>
#include <rill/passes/widen.hpp>
#include <rill/passes/words.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace rill::passes {

/// A kernel ready to print, and what the host must know to launch it.
struct Lowered {
  Kernel kernel;
  Tile tile;
  Assumptions assumptions;
  std::vector<Congruence> congruences;
  std::vector<ir::FaultSite> sites;
  /// Which of them the interior version still tests.
  std::vector<bool> interior_sites;
  bool interior_may_fault = false;
  bool privatises = false;
  /// Its tile makes the driver's build take several times as long.
  bool is_costly = false;
  /// Another domain might have given another tile or interior.
  bool follows_domain = false;
};

namespace detail {

/// Verifies what a pass made, and prints it if RILL_PRINT_IR is set.
inline Kernel after(std::string_view pass, Kernel kernel) {
  static const bool prints = std::getenv("RILL_PRINT_IR") != nullptr; // NOLINT(concurrency-mt-unsafe)
  if (prints)
    static_cast<void>(
        std::fputs(("after " + std::string(pass) + ":\n" + ir::to_string(kernel)).c_str(), stderr));
  ir::verify(kernel, pass);
  return kernel;
}

inline bool reports(const Kernel& kernel) {
  return std::ranges::any_of(kernel.nodes, [](const Node& node) { return node.op == Op::Report; });
}

/// The sites whose numbers can reach a Report.
inline std::vector<bool> reported_sites(const Kernel& kernel, std::size_t sites) {
  std::vector<bool> reaches(kernel.size());
  std::vector<bool> found(sites);
  for (Id id = kernel.size(); id-- > 1;) {
    const Node& node = kernel[id];
    if (node.op == Op::Report || (reaches[id] && (node.op == Op::Get || node.op == Op::Variable)))
      reaches[node.in[0]] = true;
    if ((node.op == Op::Set && reaches[node.in[0]]) || (node.op == Op::Select && reaches[id]))
      reaches[node.in[1]] = reaches[node.in[2]] = true;
    if (node.op == Op::Constant && reaches[id] && node.bits != 0)
      found[static_cast<std::size_t>(node.bits - 1)] = true;
  }
  return found;
}

/// The version for the interior, with a whole tile of instances in each work-item.
inline Kernel tiled_interior(Kernel kernel, Lowered& result, const Usage& usage, Facts& facts,
                             const core::Target& target, std::optional<Kernel>& epilogue) {
  const std::size_t rank = facts.form->rank;
  const Tuning& tuning = target.plan == Plan::Cpu ? cpu_tuning : gpu_tuning;
  kernel =
      after("interior", simplify(simplify(assume_interior(kernel, facts, target.plan, result.assumptions))));
  kernel =
      after("short loops", simplify(unroll_short_loops(
                               kernel, tuning.unrolled_size * (facts.form->absorbed_length != 0 ? 3 : 1))));
  // A Group on a GPU has no tile to gain, and there the driver's own choice of registers is better.
  if (usage.private_bytes != 0 && (target.plan == Plan::Cpu || kernel.group.rank == 0))
    kernel = after("registers", simplify(hold_arrays_in_variables(kernel)));
  if (target.plan == Plan::Cpu) kernel = after("counters", simplify(copy_counters(kernel)));
  const Profile profiled = profile(kernel, facts, target);
  const Tile tile = result.tile = fit_to_slots(choose_tile(profiled, usage, facts, target), usage);
  result.follows_domain = rank > 1 || profiled.has_loop || !result.assumptions.orderings.empty();
  if (tile.unroll > 1)
    kernel = after("unroll", simplify(unroll_loops(kernel, profiled.walking_loops, tile.unroll)));
  if (tile.lanes > 1 || tile.unroll > 1) kernel = after("defer", defer_row_writes(kernel));
  kernel = after("expand", expand(kernel, target, fold));
  if (tile.instances() > 1) {
    kernel = after("predicate",
                   simplify(predicate(kernel, only(rank - 1) | (tile.rows > 1 ? only(rank - 2) : 0))));
    kernel = after("coarsen", prune(coarsen(kernel, tile, rank)));
  }
  if (tile.lanes > 1) kernel = after("widen", prune(widen(kernel, rank - 1, tile.lanes, target)));
  if (tile.schedule == Schedule::Blocks) return after("prefetch", prefetch(kernel, tile, facts));
  if (target.plan == Plan::Cpu) return kernel;
  if (tile.schedule == Schedule::Grid)
    epilogue = stage_stores(kernel, tile, *facts.form, target.shared_bytes / 2);
  Ranges scratch;
  lay_out(facts, tile, result.assumptions.interior(facts, scratch), target);
  kernel = after("merge", merge_accesses(kernel, tile, facts, result.congruences));
  // Only the epilogue reads what was staged.
  return epilogue ? kernel : prune(std::move(kernel));
}

} // namespace detail

/// Takes a pruned trace whose literals are constants or parameters. The result is right for every launch of
/// the same form, and tuned to those that resemble `facts`.
/// Without `may_tile` it is quick to build, and computes the same bits.
inline Lowered lower(Kernel kernel, const Usage& usage, Facts facts, const core::Target& target,
                     bool may_tile) {
  using detail::after;
  const Form& form = *facts.form;
  const bool tuned = target.plan != Plan::Plain;
  const Folder folder = tuned ? fold : nullptr;
  Lowered result;
  result.tile = plain_tile(usage, kernel, target);

  Form full = form;
  full.rank += form.absorbed_length != 0 ? 1 : 0;
  kernel = after("own elements", hold_own_elements(kernel, usage, target.plan));
  kernel = after("guards", add_guards(kernel, full, folder, result.sites));
  if (tuned) kernel = after("words", pack_words(kernel, form));
  kernel = after("addresses", prune(lower_addresses(kernel, full, folder)));
  if (tuned) kernel = after("short rows", fix_short_rows(kernel, form));
  if (tuned) kernel = after("tables", simplify(find_tables(simplify(simplify(kernel)))));

  const Kernel edge = after("expand", expand(kernel, target, folder));
  const bool tiles =
      may_tile && tuned && kernel.size() <= largest_tuned_kernel && !runs_in_order(usage, result.tile);
  std::optional<Kernel> epilogue;
  const Kernel inner =
      tiles ? detail::tiled_interior(std::move(kernel), result, usage, facts, target, epilogue) : edge;
  result.is_costly = inner.size() > costly_tile_size + 2 * edge.size();
  result.interior_may_fault = detail::reports(inner);
  result.interior_sites = detail::reported_sites(inner, result.sites.size());
  result.tile.has_edges =
      result.tile.schedule != Schedule::Groups &&
      (result.tile.instances() > 1 || !result.assumptions.orderings.empty() || !result.congruences.empty());

  kernel = after("schedule",
                 prune(schedule(inner, edge, epilogue ? &*epilogue : nullptr, result.tile, form, folder)));
  if (tiles && result.tile.schedule != Schedule::Groups) {
    const std::map<std::uint32_t, Node> targets = find_private_atomics(kernel, form, target.shared_bytes);
    result.privatises = !targets.empty();
    if (result.privatises) kernel = after("privatise", prune(privatise(kernel, targets, form, result.tile)));
  }
  if (usage.carries != 0)
    kernel = after("carry", prune(carry(kernel, usage, form, result.tile, result.privatises)));
  kernel.fast_math = kernel.fast_math && edge.fast_math;
  if (!detail::reports(kernel)) result.sites.clear();
  result.kernel = std::move(kernel);
  return result;
}

} // namespace rill::passes
