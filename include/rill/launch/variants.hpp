#pragma once

// The programs made for one kernel and one form of launch. Any of them is right for any such launch, but
// each was tuned to the launch that it was made for. Another is made only once enough work has run on
// launches that differ from that one to repay the build.

#include <rill/codegen/opencl.hpp>
#include <rill/launch/planner.hpp>
#include <rill/passes/pipeline.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace rill::launch {

struct Variant {
  /// Without its kernel.
  passes::Lowered lowered;
  std::vector<ir::Parameter> scalars;
  std::size_t scalar_bytes = 0;
  std::shared_ptr<Program> program;
  /// The domain for which it was last found to be the best.
  core::Coordinates suits{};

  /// The parameters that the interior depends on.
  std::vector<ir::Parameter> assumed{};
  /// The last interior, and the domain and the values of those parameters that gave it.
  passes::Box interior{};
  std::vector<std::int64_t> inputs{};
};

class Variants {
public:
  explicit Variants(passes::Form made_for) : form(std::move(made_for)) {}

  struct Choice {
    const Variant* variant = nullptr;
    /// Instances that the interior version runs, and instances for which its assumptions hold.
    std::int64_t tiled = -1;
    std::int64_t proved = 0;
    bool is_aligned = false;
  };

  /// Lays the launch out in `facts` for the variant that it gives.
  Choice choose(const ir::Kernel& kernel, const passes::Usage& usage, passes::Facts& facts,
                const core::Target& target) {
    reviewing_ = nullptr;
    has_just_made_ = false;
    if (usage.carries != 0) return choose_for_reduction(kernel, usage, facts, target);
    const std::int64_t instances = facts.instances();
    const auto is_good = [&](const Choice& choice) { return choice.tiled >= instances - instances / 4; };
    Choice best;
    std::size_t tried = 0;
    for (; tried < all_.size() && !is_good(best); ++tried)
      if (const Choice choice = fit(*all_[tried], facts, target); choice.tiled > best.tiled) best = choice;

    if (best.variant != nullptr) {
      Review& review = is_good(best) ? tuning_ : coverage_;
      // A Group's tile does not depend on the domain.
      const bool may_gain =
          kernel.group.rank == 0 && best.variant->suits != facts[passes::ParameterKind::Domain];
      if (!is_good(best) || may_gain) reviewing_ = &review;
      if (!falls_due(*best.variant, facts))
        return tried == 1 ? best : fit(promote(best.variant), facts, target);
      review = {0, std::max(2 * review.due, Review{}.due)};
    }
    return fit(make(kernel, usage, facts, target), facts, target);
  }

  /// Whether the last choice holds, as it was laid out, for another launch with the same domain and layouts.
  bool still_holds(const Choice& last, const passes::Facts& facts) {
    const Variant& variant = *last.variant;
    if (has_just_made_ || &variant != all_.front().get() || !last.is_aligned || !is_aligned(variant, facts))
      return false;
    const std::int64_t* input = variant.inputs.data() + core::max_rank;
    for (const ir::Parameter& parameter : variant.assumed)
      if (facts.value(parameter) != *input++) return false;
    return !falls_due(variant, facts);
  }

  passes::Form form;

private:
  static constexpr std::size_t most_variants = 16;
  static constexpr double small_effort = 2e5;

  /// Each review that falls due doubles the wait for the next, so launches of ever new shapes pay little.
  struct Review {
    double effort = 0;
    double due = 4e8;
  };

  bool falls_due(const Variant& variant, const passes::Facts& facts) {
    if (reviewing_ == nullptr) return false;
    reviewing_->effort += static_cast<double>(facts.instances()) * variant.lowered.tile.effort;
    return reviewing_->effort >= reviewing_->due;
  }

  static bool is_aligned(const Variant& variant, const passes::Facts& facts) {
    return std::ranges::all_of(variant.lowered.congruences, [&](const passes::Congruence& one) {
      return one.actual(facts) == one.residue;
    });
  }

  /// The order of a float sum follows the tile, so earlier launches must have no say in it.
  Choice choose_for_reduction(const ir::Kernel& kernel, const passes::Usage& usage, passes::Facts& facts,
                              const core::Target& target) {
    for (const std::unique_ptr<Variant>& variant : all_) {
      if (variant->lowered.follows_domain && variant->suits != facts[passes::ParameterKind::Domain]) continue;
      if (const Choice choice = fit(*variant, facts, target); choice.is_aligned) return choice;
    }
    return fit(make(kernel, usage, facts, target), facts, target);
  }

  Variant& promote(const Variant* variant) {
    const auto place = std::ranges::find(all_, variant, &std::unique_ptr<Variant>::get);
    std::rotate(all_.begin(), place, place + 1);
    return *all_.front();
  }

  Choice fit(Variant& variant, passes::Facts& facts, const core::Target& target) {
    const passes::Lowered& lowered = variant.lowered;
    const core::Coordinates& domain = facts[passes::ParameterKind::Domain];
    inputs_.assign(domain.begin(), domain.end());
    for (const ir::Parameter& parameter : variant.assumed) inputs_.push_back(facts.value(parameter));
    if (inputs_ != variant.inputs) {
      variant.interior = lowered.assumptions.interior(facts, ranges_);
      variant.inputs = inputs_;
    }
    Choice choice{&variant, passes::lay_out(facts, lowered.tile, variant.interior, target),
                  variant.interior.count(form.rank)};
    choice.is_aligned = is_aligned(variant, facts);
    if (!choice.is_aligned) choice.tiled = passes::lay_out(facts, lowered.tile, {}, target);
    return lowered.tile.has_edges || choice.tiled == facts.instances() ? choice : Choice{};
  }

  Variant& make(const ir::Kernel& kernel, const passes::Usage& usage, const passes::Facts& facts,
                const core::Target& target) {
    passes::Lowered lowered = passes::lower(kernel, usage, facts, target, true);
    core::Coordinates suits = facts[passes::ParameterKind::Domain];
    // A small first launch cannot repay a costly build. It suits no domain, so a review will replace it.
    const double effort = lowered.tile.effort;
    if (target.may_start_untiled && all_.empty() && lowered.is_costly && kernel.group.rank == 0 &&
        usage.carries == 0 && static_cast<double>(facts.instances()) * effort < small_effort) {
      lowered = passes::lower(kernel, usage, facts, target, false);
      lowered.tile.effort = effort;
      suits = {};
      tuning_.due = 100 * small_effort;
    }
    codegen::Printed printed = codegen::print(
        lowered.kernel, target, {Program::entry_point, lowered.tile.group_size, form.shares_memory});
    const bool fast_math = std::exchange(lowered.kernel, {}).fast_math;
    std::shared_ptr<Program> program;
    for (const std::unique_ptr<Variant>& old : all_)
      if (old->program->source == printed.source) program = old->program;
    if (!program) {
      program = std::make_shared<Program>(Program{std::move(printed.source),
                                                  fast_math,
                                                  {},
                                                  lowered.sites,
                                                  kernel.memories,
                                                  printed.signature.scalars_in_buffer,
                                                  lowered.tile.group_size,
                                                  nullptr});
      for (const std::uint32_t slot : printed.signature.buffers)
        program->buffers.push_back(static_cast<std::size_t>(
            std::count_if(kernel.memories.begin(), kernel.memories.begin() + slot,
                          [](const ir::Memory& memory) { return memory.is_buffer(); })));
    }
    if (all_.size() == most_variants) all_.pop_back();
    all_.insert(all_.begin(), std::make_unique<Variant>(
                                  Variant{std::move(lowered), std::move(printed.signature.scalars),
                                          printed.signature.scalar_bytes, std::move(program), suits}));
    has_just_made_ = true;
    Variant& made = *all_.front();
    for (const ir::Node& node : made.lowered.assumptions.slice)
      if (node.op == ir::Op::Parameter) made.assumed.push_back(ir::Parameter::of(node));
    return made;
  }

  /// The most recently used comes first.
  std::vector<std::unique_ptr<Variant>> all_;
  Review tuning_;
  Review coverage_;
  /// The one that launches like the last count towards, if any.
  Review* reviewing_ = nullptr;
  /// So the last choice has not yet been judged.
  bool has_just_made_ = false;
  passes::Ranges ranges_;
  std::vector<std::int64_t> inputs_;
};

} // namespace rill::launch
