#pragma once

#include <rill/launch/explain.hpp>
#include <rill/launch/form.hpp>
#include <rill/launch/planner.hpp>
#include <rill/launch/structure.hpp>
#include <rill/launch/variants.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <list>

namespace rill::launch {

static_assert(std::endian::native == std::endian::little, "rill: only little-endian hosts are supported");

struct Planner::State {
  /// All that is known of one structure of trace.
  struct Entry {
    Structure structure;
    ir::Kernel kernel{};
    passes::Usage usage{};
    std::vector<BufferUse> uses{};
    std::list<Variants> forms{};
  };
  static constexpr std::size_t most_entries = 256;

  void analyse(Entry& entry) const {
    entry.kernel = entry.structure.kernel();
    ir::verify(entry.kernel, "tracing");
    entry.usage = passes::find_usage(entry.kernel);
    passes::check_barriers(entry.kernel);
    passes::check_target(entry.kernel, entry.usage, target);
    entry.uses.clear();
    entry.forms.clear();
    for (std::size_t slot = 0; slot < entry.kernel.memories.size(); ++slot)
      if (const passes::MemoryUsage& use = entry.usage.memories[slot];
          entry.kernel.memories[slot].is_buffer())
        entry.uses.push_back({entry.kernel.memories[slot], use.is_read, use.is_written, use.is_overwritten,
                              entry.kernel.memories[slot].access == ir::Access::Stream && !use.has_members});
  }

  /// Most launches differ from the one before in nothing but their buffers' contents and their scalars.
  [[nodiscard]] bool has_last_shapes(const LaunchValues& values) const {
    return variants != nullptr && values.domain == domain && values.shares_memory == form.shares_memory &&
           std::ranges::equal(values.layouts, layouts);
  }

  void pack(const ir::Parameter& scalar, std::size_t offset) {
    const std::int64_t bits = facts.value(scalar);
    std::memcpy(&dispatch.scalars[offset], &bits, static_cast<std::size_t>(core::size_of(scalar.type)));
  }

  void plan(const LaunchValues& values) {
    using passes::ParameterKind;
    Entry& entry = entries.front();
    variants = nullptr;
    domain = values.domain;
    layouts.assign(values.layouts.begin(), values.layouts.end());
    layout_of.clear();
    const core::Layout* next = layouts.data();
    for (const ir::Memory& memory : entry.kernel.memories)
      layout_of.push_back(memory.is_buffer() ? next++ : nullptr);
    facts.form = &form;
    facts.layouts = layout_of;
    find_form(entry.usage, values, target.plan, form, facts);

    std::list<Variants>::iterator found = std::ranges::find(entry.forms, form, &Variants::form);
    if (found == entry.forms.end()) found = entry.forms.emplace(entry.forms.begin(), form);
    choice = found->choose(entry.kernel, entry.usage, facts, target);
    if (choice.variant == nullptr)
      throw InternalError("a program does not fit the launch that it was made for");
    const Variant& variant = *choice.variant;
    facts[ParameterKind::Launched][0] = passes::groups_to_launch(facts, variant.lowered.privatises, target);

    dispatch.slots = passes::limit_to_slots(facts, entry.usage, variant.lowered.tile);
    if (dispatch.program != variant.program) dispatch.program = variant.program;
    dispatch.groups = static_cast<std::size_t>(facts[ParameterKind::Launched][0]);
    dispatch.may_fault = !variant.lowered.sites.empty() &&
                         (variant.lowered.interior_may_fault || choice.proved != facts.instances());
    dispatch.scalars.resize(variant.scalar_bytes);
    loose_scalars.clear();
    std::size_t offset = 0;
    for (const ir::Parameter& scalar : variant.scalars) {
      if (scalar.kind == ParameterKind::Argument || scalar.kind == ParameterKind::Literal ||
          scalar.kind == ParameterKind::FaultSlot)
        loose_scalars.emplace_back(scalar, offset);
      else
        pack(scalar, offset);
      offset += static_cast<std::size_t>(core::size_of(scalar.type));
    }
    variants = &*found;
  }

  core::Target target;
  /// The selected one comes first.
  std::list<Entry> entries;

  // The last plan. `variants` is null unless it is complete, and for the selected entry.
  Variants* variants = nullptr;
  core::Extents domain;
  std::vector<core::Layout> layouts;
  passes::Form form;
  passes::Facts facts;
  std::vector<const core::Layout*> layout_of;
  Variants::Choice choice;
  Dispatch dispatch;
  /// The scalars that do not follow from the shapes, each with its offset.
  std::vector<std::pair<ir::Parameter, std::size_t>> loose_scalars;
};

RILL_DECL Planner::Planner(const core::Target& target) : state_(std::make_unique<State>()) {
  state_->target = target;
}
RILL_DECL Planner::~Planner() = default;

RILL_DECL std::span<const BufferUse> Planner::select(const ir::Kernel& trace) {
  std::list<State::Entry>& entries = state_->entries;
  state_->facts.trace = &trace;
  for (std::list<State::Entry>::iterator entry = entries.begin(); entry != entries.end(); ++entry) {
    const Structure::Match match = entry->structure.match(trace);
    if (match == Structure::Match::Same && entry == entries.begin()) return entry->uses;
    state_->variants = nullptr;
    if (match == Structure::Match::Different) continue;
    if (match == Structure::Match::NewLiterals) {
      entry->structure.admit(trace);
      state_->analyse(*entry);
    }
    entries.splice(entries.begin(), entries, entry);
    return entry->uses;
  }
  State::Entry entry{Structure(trace)};
  state_->analyse(entry);
  if (entries.size() == State::most_entries) entries.pop_back();
  entries.push_front(std::move(entry));
  return entries.front().uses;
}

RILL_DECL void Planner::check(const LaunchValues& values) const {
  const State::Entry& entry = state_->entries.front();
  const core::Extents& group = entry.kernel.group;
  const auto overflows = [](const core::Extents& extents, passes::Dimensions narrow) {
    for (std::size_t d = 0; d < extents.rank; ++d)
      if ((narrow & passes::only(d)) != 0 && extents.of[d] > std::numeric_limits<std::int32_t>::max())
        return true;
    return false;
  };
  for (std::size_t d = 0; d < group.rank; ++d)
    if (group.rank != values.domain.rank || values.domain.of[d] % group.of[d] != 0)
      throw ShapeError("the domain " + core::to_string(values.domain) +
                       " is not a multiple of the Group's extents " + core::to_string(group) +
                       "; pad it, or pass a larger domain to over()");
  if (overflows(values.domain, entry.usage.narrow_positions))
    throw ShapeError("a position in the domain " + core::to_string(values.domain) +
                     " would overflow an int; use indexof<std::int64_t>(s) or Instance<N, std::int64_t>");
  std::size_t buffer = 0;
  for (std::size_t slot = 0; slot < entry.kernel.memories.size(); ++slot) {
    const ir::Memory& memory = entry.kernel.memories[slot];
    if (!memory.is_buffer()) continue;
    const core::Extents& extents = values.layouts[buffer++].extents;
    if (overflows(extents, entry.usage.memories[slot].narrow_extents))
      throw ShapeError("an extent of parameter " + std::to_string(memory.parameter + 1) + ", of shape " +
                       core::to_string(extents) + ", would overflow an int; use extent<std::int64_t>(d)");
  }
}

RILL_DECL const Dispatch& Planner::dispatch(const LaunchValues& values) {
  State& state = *state_;
  passes::Facts& facts = state.facts;
  facts.arguments = values.arguments;
  facts[passes::ParameterKind::FaultSlot][0] = values.fault_slot;
  if (!state.has_last_shapes(values) || !state.variants->still_holds(state.choice, facts)) state.plan(values);
  for (const auto& [scalar, offset] : state.loose_scalars) state.pack(scalar, offset);
  return state.dispatch;
}

RILL_DECL std::string Planner::explain() const {
  return launch::explain(state_->choice, state_->facts.instances());
}

} // namespace rill::launch
