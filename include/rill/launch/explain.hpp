#pragma once

#include <rill/launch/variants.hpp>

#include <cstdint>
#include <string>

namespace rill::launch {

namespace detail {

inline std::string describe_tile(const passes::Tile& tile) {
  const std::string shape = std::to_string(tile.rows) + " x " + std::to_string(tile.width()) + " instances";
  const std::string lanes =
      tile.lanes > 1 ? " in vectors of " + std::to_string(tile.lanes) + " lanes" : ", not widened";
  const std::string groups = ", in work-groups of " + std::to_string(tile.group_size);
  switch (tile.schedule) {
  case passes::Schedule::Plain: return "plain: one instance for each work-item" + groups;
  case passes::Schedule::Blocks: return "cpu: each thread loops over tiles of " + shape + lanes;
  case passes::Schedule::Grid: return "gpu: each work-item runs " + shape + groups;
  default: return "groups: each work-item runs " + shape + groups;
  }
}

inline std::string describe_site(const ir::FaultSite& site, const std::vector<ir::Memory>& memories) {
  if (site.kind == ir::FaultSite::Kind::Division) return "an integer division by zero";
  if (site.kind == ir::FaultSite::Kind::Check) return "check \"" + site.text + "\"";
  const std::int32_t parameter = memories[site.memory].parameter;
  const std::string owner = parameter >= 0 ? "parameter " + std::to_string(parameter + 1) : "a local array";
  if (site.kind == ir::FaultSite::Kind::Halo) return "the halo of " + owner;
  if (site.kind == ir::FaultSite::Kind::Race) return "a race on " + owner;
  if (site.kind == ir::FaultSite::Kind::Member) return "a subscript of an array inside " + owner;
  return "the subscript of " + owner + " in dimension " + std::to_string(site.detail);
}

} // namespace detail

inline std::string explain(const Variants::Choice& choice, std::int64_t instances) {
  const passes::Lowered& lowered = choice.variant->lowered;
  std::string text = "plan " + detail::describe_tile(lowered.tile) + "\n";
  if (lowered.privatises) text += "each work-group updates its own copy of a small Atomic target\n";
  if (lowered.tile.has_edges)
    text += std::to_string(choice.tiled) + " of " + std::to_string(instances) +
            " instances run in tiles; the rest run one by one\n";
  std::string checks;
  for (std::size_t site = 0; site < lowered.sites.size(); ++site) {
    const std::string name = detail::describe_site(lowered.sites[site], choice.variant->program->memories);
    if (lowered.interior_sites[site])
      checks += "checked in every instance: " + name +
                (lowered.tile.schedule == passes::Schedule::Plain
                     ? ", since this plan proves nothing\n"
                     : ", since the shapes and uniforms do not bound it\n");
    else if (choice.proved != instances)
      checks += "checked only at the edges: " + name + ", since it is proved safe in the interior\n";
  }
  return text + (checks.empty() ? "no check remains: this launch cannot fault\n" : checks);
}

} // namespace rill::launch
