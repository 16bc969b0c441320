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

  core::Target target;
  /// The selected one comes first.
  std::list<Entry> entries;

  // Kept between launches so that a launch allocates nothing.
  passes::Form form;
  passes::Facts facts;
  std::vector<const core::Layout*> layouts;
  Variants::Choice choice;
  Dispatch dispatch;
};

RILL_DECL Planner::Planner(const core::Target& target) : state_(std::make_unique<State>()) {
  state_->target = target;
}
RILL_DECL Planner::~Planner() = default;

RILL_DECL std::span<const BufferUse> Planner::select(const ir::Kernel& trace) {
  std::list<State::Entry>& entries = state_->entries;
  state_->facts.trace = &trace;
  state_->choice = {};
  for (std::list<State::Entry>::iterator entry = entries.begin(); entry != entries.end(); ++entry) {
    const Structure::Match match = entry->structure.match(trace);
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
  using passes::ParameterKind;
  State& state = *state_;
  State::Entry& entry = state.entries.front();
  passes::Facts& facts = state.facts;
  state.layouts.clear();
  const core::Layout* next = values.layouts.data();
  for (const ir::Memory& memory : entry.kernel.memories)
    state.layouts.push_back(memory.is_buffer() ? next++ : nullptr);
  facts.form = &state.form;
  facts.layouts = state.layouts;
  facts.arguments = values.arguments;
  facts[ParameterKind::FaultSlot][0] = values.fault_slot;
  find_form(entry.usage, values, state.target.plan, state.form, facts);

  std::list<Variants>::iterator variants = std::ranges::find(entry.forms, state.form, &Variants::form);
  if (variants == entry.forms.end()) variants = entry.forms.emplace(entry.forms.begin(), state.form);
  state.choice = variants->choose(entry.kernel, entry.usage, facts, state.target);
  if (state.choice.variant == nullptr)
    throw InternalError("a program does not fit the launch that it was made for");
  const Variant& variant = *state.choice.variant;
  facts[ParameterKind::Launched][0] =
      passes::groups_to_launch(facts, variant.lowered.privatises, state.target);

  Dispatch& dispatch = state.dispatch;
  dispatch.slots = passes::limit_to_slots(facts, entry.usage, variant.lowered.tile);
  if (dispatch.program != variant.program) dispatch.program = variant.program;
  dispatch.groups = static_cast<std::size_t>(facts[ParameterKind::Launched][0]);
  dispatch.may_fault = !variant.lowered.sites.empty() &&
                       (variant.lowered.interior_may_fault || state.choice.proved != facts.instances());
  // Each value is copied as 8 bytes, of which the next overwrites the excess.
  dispatch.scalars.resize(variant.scalar_bytes + 8);
  std::byte* place = dispatch.scalars.data();
  for (const ir::Parameter& scalar : variant.scalars) {
    const std::int64_t bits = facts.value(scalar);
    std::memcpy(place, &bits, sizeof bits);
    place += core::size_of(scalar.type);
  }
  dispatch.scalars.resize(variant.scalar_bytes);
  return dispatch;
}

RILL_DECL std::string Planner::explain() const {
  return state_->choice.variant == nullptr ? "nothing runs\n"
                                           : launch::explain(state_->choice, state_->facts.instances());
}

} // namespace rill::launch
