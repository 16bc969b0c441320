#pragma once

#include <rill/launch/memo.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace rill::launch {

RILL_DECL bool Memo::are_same(const ir::Kernel& a, const ir::Kernel& b) {
  return ir::have_same_nodes(a, b) && ir::have_same_frame(a, b) && a.printing.formats.empty() &&
         b.printing.formats.empty();
}

RILL_DECL std::shared_ptr<const ir::Kernel> Memo::find(const core::Target& target, const ir::Kernel& key) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(entries_, [&](const std::shared_ptr<const Entry>& entry) {
    return are_same(entry->key, key) && entry->target == target;
  });
  if (found == entries_.end()) return nullptr;
  std::rotate(entries_.begin(), found, found + 1);
  return {entries_.front(), &entries_.front()->trace};
}

RILL_DECL void Memo::keep(const core::Target& target, ir::Kernel key, const ir::Kernel& trace) {
  constexpr std::size_t most_entries = 32;
  constexpr ir::Id most_nodes = 1 << 14;
  if (trace.size() > most_nodes) return;
  std::shared_ptr<const Entry> entry = std::make_shared<const Entry>(Entry{target, std::move(key), trace});
  const std::lock_guard lock(mutex_);
  if (entries_.size() == most_entries) entries_.pop_back();
  entries_.insert(entries_.begin(), std::move(entry));
}

} // namespace rill::launch
