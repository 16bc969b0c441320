#pragma once

#include <rill/core/error.hpp>
#include <rill/core/recycled.hpp>
#include <rill/ir/builder.hpp>
#include <rill/launch/launcher.hpp>
#include <rill/launch/retry.hpp>
#include <rill/passes/usage.hpp>

#include <algorithm>
#include <cstring>
#include <forward_list>
#include <mutex>
#include <utility>
#include <vector>

namespace rill::launch {

struct Sites::Site {
  const char* file;
  std::uint32_t line;
  Site* next;
  KernelState state;
};

RILL_DECL KernelState& Sites::at(const std::source_location& where) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  for (Site* site = first_; site != nullptr; site = site->next)
    if (site->line == where.line() &&
        (site->file == where.file_name() || std::strcmp(site->file, where.file_name()) == 0))
      return site->state;
  first_ = new Site{where.file_name(), where.line(), first_, {where.file_name(), where.line()}};
  return first_->state;
}

struct Launcher::Frozen {
  std::mutex mutex;
  std::forward_list<std::pair<core::Target, ir::Kernel>> traces;
};

template <class Use>
void Launcher::with_trace(const core::Target& target, const Body& body, const Use& use) const {
  const auto trace = [&](ir::Builder& builder) -> const ir::Kernel& {
    builder.set_domain_rank(std::max({domain_rank_, domain_.rank, std::size_t{1}}));
    body.trace(body.context);
    return builder.finish();
  };
  if (frozen_ == nullptr) {
    ir::Builder builder(target, fast_math_);
    return use(trace(builder));
  }
  const auto find_or_trace = [&]() -> const ir::Kernel& {
    const std::lock_guard<std::mutex> lock(frozen_->mutex);
    for (const auto& [known, kernel] : frozen_->traces)
      if (known == target) return kernel;
    ir::Builder builder(target, fast_math_);
    return frozen_->traces.emplace_front(target, trace(builder)).second;
  };
  use(find_or_trace());
}

RILL_DECL void Launcher::set_domain(const core::Extents& domain) {
  if (domain_rank_ != 0 && domain.rank != domain_rank_)
    throw ShapeError("over was given the shape " + core::to_string(domain) +
                     " but the kernel's parameters have rank " + std::to_string(domain_rank_) +
                     "; give it one extent for each of their dimensions");
  domain_ = domain;
}

RILL_DECL void Launcher::freeze(const Body& blank) {
  if (frozen_ != nullptr) return;
  frozen_ = std::make_shared<Frozen>();
  with_trace(*place(nullptr).target, blank, [](const ir::Kernel& /*trace*/) {});
}

RILL_DECL std::string Launcher::perform(Action action, const Body& body) const {
  const core::Recycled<Call> held;
  Call& call = *held;
  call.required = call.domain = domain_;
  for (Binding* binding : body.bindings) binding->survey(call);
  call.placement = place(call.storage);
  for (Binding* binding : body.bindings) binding->supply(call);

  std::string text;
  with_trace(*call.placement.target, body, [&](const ir::Kernel& trace) {
    const Launch launch{call.placement, &trace,      call.buffers, call.arguments,
                        call.required,  &call.slots, window_};
    if (action == Action::Run)
      execute_with_room(*state_, launch, call, body.bindings);
    else
      text = action == Action::Source ? state_->source(launch) : state_->explain(launch);
  });
  if (action == Action::Run)
    for (Binding* binding : body.bindings) binding->finish(call);
  return text;
}

RILL_DECL std::string Launcher::source(const Body& blank) const {
  std::string text = state_->last_source();
  if (!text.empty()) return text;
  const Placement placement = place(nullptr);
  with_trace(*placement.target, blank, [&](const ir::Kernel& trace) {
    const auto typical_extent = [](std::size_t rank) {
      return std::int64_t{1} << (20 / std::max<std::size_t>(rank, 1));
    };
    core::Extents domain = domain_;
    if (domain.rank == 0) {
      domain.rank = std::max<std::size_t>(domain_rank_, 1);
      for (std::size_t d = 0; d < domain.rank; ++d) {
        const std::int64_t group = trace.group.rank == 0 ? 1 : trace.group.of[d];
        domain.of[d] = (typical_extent(domain.rank) + group - 1) / group * group;
      }
    }
    std::vector<Region> buffers;
    for (const ir::Memory& memory : trace.memories) {
      const bool is_printed_to =
          !trace.printing.formats.empty() && &memory == &trace.memories[trace.printing.memory];
      if (!memory.is_buffer() || is_printed_to) continue;
      core::Layout layout{{memory.rank}};
      std::int64_t stride = memory.size;
      for (std::size_t d = memory.rank; d-- > 0;) {
        layout.extents.of[d] =
            memory.follows_domain() && d < domain.rank ? domain.of[d] : typical_extent(memory.rank);
        layout.strides[d] = stride;
        stride *= layout.extents.of[d];
      }
      buffers.push_back({nullptr, layout});
    }
    const std::ptrdiff_t scalars = std::ranges::count(trace.nodes, ir::Op::Argument, &ir::Node::op);
    const std::vector<std::int64_t> arguments(static_cast<std::size_t>(scalars), 1);
    text = state_->source({placement, &trace, buffers, arguments, domain});
  });
  return text;
}

RILL_DECL std::vector<bool> Launcher::overwritten(const core::Target& target, const Body& blank) const {
  std::vector<bool> found(blank.bindings.size());
  with_trace(target, blank, [&](const ir::Kernel& trace) {
    const passes::Usage usage = passes::find_usage(passes::prune(trace));
    for (std::size_t slot = 0; slot < trace.memories.size(); ++slot)
      if (usage.memories[slot].is_overwritten && trace.memories[slot].parameter >= 0)
        found[static_cast<std::size_t>(trace.memories[slot].parameter)] = true;
  });
  return found;
}

} // namespace rill::launch
