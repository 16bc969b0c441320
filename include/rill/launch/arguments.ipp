#pragma once

#include <rill/core/error.hpp>
#include <rill/core/shape.hpp>
#include <rill/launch/arguments.hpp>
#include <rill/launch/elements.hpp>
#include <rill/launch/execute.hpp>
#include <rill/launch/messages.hpp>
#include <rill/launch/overlap.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <string>
#include <utility>

namespace rill::launch {

struct Arguments::StandIn {
  Elements original;
  Elements temporary;
  bool is_written;
};

RILL_DECL Arguments::Arguments() = default;
RILL_DECL Arguments::~Arguments() = default;
RILL_DECL void Arguments::drop_temporaries() { stand_ins_.clear(); }

RILL_DECL void Arguments::check(const Launch& launch, std::span<const BufferUse> uses, const char* file,
                                std::uint32_t line) {
  if (uses.size() != launch.buffers.size()) throw InternalError("a launch's buffers do not match its trace");
  uses_ = uses;
  queue_ = launch.placement.queue;
  file_ = file;
  line_ = line;
  storages_.resize(uses.size());
  layouts_.resize(uses.size());
  for (std::size_t i = 0; i < uses.size(); ++i) {
    storages_[i] = launch.buffers[i].storage;
    layouts_[i] = launch.buffers[i].layout;
    if (storages_[i] != nullptr && &storages_[i]->queue() != queue_)
      throw DeviceError(kernel_name(file_, line_) + " runs on " + queue_->traits().name + ", but " +
                        memory_name(uses[i].memory) + " is on another device or queue, " +
                        storages_[i]->queue().traits().name + "; copy() it to a buffer on the first");
  }
  find_domain(launch.domain);
  find_sharing();
}

RILL_DECL void Arguments::find_domain(const core::Extents& given) {
  domain_ = given;
  const auto describe = [&](std::size_t i) {
    return memory_name(uses_[i].memory) + " has the shape " + core::to_string(layouts_[i].extents);
  };
  std::size_t giver = 0;
  for (std::size_t i = 0; i < uses_.size(); ++i) {
    const ir::Memory& memory = uses_[i].memory;
    if (!memory.follows_domain() || memory.rank == 0) continue;
    core::Extents extents = layouts_[i].extents;
    if (memory.access == ir::Access::Row) extents.of[--extents.rank] = 0;
    if (domain_.rank == 0) {
      domain_ = extents;
      giver = i;
    } else if (extents != domain_) {
      throw ShapeError(
          "the shapes given to " + kernel_name(file_, line_) +
          " differ: " + (given.rank != 0 ? "the domain is " + core::to_string(given) : describe(giver)) +
          ", but " + describe(i) + "; make them agree with a view or resized(), or use a Gather or Scatter");
    }
  }
  if (domain_.rank == 0)
    throw ShapeError("no argument gives " + kernel_name(file_, line_) +
                     " a domain; launch it with over(Shape{...})");
  core::validate(domain_);
}

RILL_DECL void Arguments::find_sharing() {
  shares_memory_ = false;
  for (std::size_t a = 0; a < uses_.size(); ++a) {
    if (uses_[a].memory.is_read_only() || storages_[a] == nullptr) continue;
    for (std::size_t b = 0; b < uses_.size(); ++b) {
      if (b == a || storages_[b] != storages_[a]) continue;
      shares_memory_ = true;
      if (b > a && !uses_[b].memory.is_read_only() && overlap(a, b))
        throw ShapeError(memory_name(uses_[a].memory) + ", of shape " + core::to_string(layouts_[a].extents) +
                         ", and " + memory_name(uses_[b].memory) + ", of shape " +
                         core::to_string(layouts_[b].extents) + ", overlap, and " +
                         kernel_name(file_, line_) +
                         " may write both; pass different buffers, or views with no element in common");
    }
  }
}

RILL_DECL bool Arguments::is_alone(std::size_t buffer) const {
  return !shares_memory_ || std::ranges::count(storages_, storages_[buffer]) == 1;
}

RILL_DECL bool Arguments::overlap(std::size_t a, std::size_t b) const {
  return storages_[a] == storages_[b] &&
         launch::overlap(layouts_[a], uses_[a].memory.size, layouts_[b], uses_[b].memory.size);
}

RILL_DECL bool Arguments::sees(std::size_t reader, std::size_t writer) const {
  const ir::Memory& read = uses_[reader].memory;
  const ir::Memory& written = uses_[writer].memory;
  if (!read.is_read_only() || !uses_[reader].is_read) return false;
  const bool is_own_element = uses_[reader].is_read_first && written.access <= ir::Access::InOut &&
                              layouts_[reader] == layouts_[writer] && read.size == written.size;
  return !is_own_element && overlap(reader, writer);
}

RILL_DECL Elements Arguments::elements(std::size_t buffer) const {
  // Not an owner: the caller keeps the arguments alive.
  return {std::shared_ptr<runtime::Storage>(std::shared_ptr<void>(), storages_[buffer]),
          layouts_[buffer],
          {uses_[buffer].memory.size, uses_[buffer].memory.alignment}};
}

RILL_DECL void Arguments::stand_in(std::size_t buffer, Elements temporary) {
  stand_ins_.push_back({elements(buffer), std::move(temporary), uses_[buffer].is_written});
  storages_[buffer] = stand_ins_.back().temporary.storage().get();
  layouts_[buffer] = stand_ins_.back().temporary.layout();
}

RILL_DECL void Arguments::separate_from(std::size_t writer) {
  std::int64_t bytes_seen = 0;
  for (std::size_t reader = 0; reader < uses_.size(); ++reader)
    if (sees(reader, writer)) bytes_seen += elements(reader).bytes();
  if (bytes_seen == 0) return;

  // Either side can move to a temporary. Move the one that costs fewer bytes of copying.
  const Elements written = elements(writer);
  if (uses_[writer].is_overwritten && (written.is_whole() || written.bytes() < bytes_seen))
    return stand_in(writer, written.blank());
  if (2 * written.bytes() < bytes_seen) return stand_in(writer, written.clone());
  for (std::size_t reader = 0; reader < uses_.size(); ++reader) {
    if (!sees(reader, writer)) continue;
    const Elements read = elements(reader);
    const auto twin = std::ranges::find(stand_ins_, read, &StandIn::original);
    stand_in(reader, twin != stand_ins_.end() && !twin->is_written ? twin->temporary : read.clone());
  }
}

RILL_DECL void Arguments::separate() {
  if (shares_memory_) {
    for (std::size_t writer = 0; writer < uses_.size(); ++writer)
      if (uses_[writer].is_written) separate_from(writer);
    if (!stand_ins_.empty()) find_sharing();
  }
  for (std::size_t i = 0; i < uses_.size(); ++i) {
    if (layouts_[i].extents.count() != 0) continue;
    // A kernel may aim a refused subscript at the first element, so there has to be one.
    const Elements spare(Device(queue_->shared_from_this()), {.rank = 1, .of = {1}}, elements(i).type());
    stand_ins_.push_back({spare, spare, false});
    storages_[i] = spare.storage().get();
    layouts_[i].offset = 0;
  }
}

RILL_DECL void Arguments::write_back() {
  for (const StandIn& stand_in : stand_ins_)
    if (stand_in.is_written) stand_in.original.move_from(stand_in.temporary);
}

} // namespace rill::launch
