#pragma once

#include <rill/launch/source.hpp>

#include <rill/core/shape.hpp>
#include <rill/launch/strided.hpp>
#include <rill/runtime/storage.hpp>

#include <utility>
#include <vector>

namespace rill::launch {

namespace detail {

using Flattened = std::vector<std::pair<const Source*, Source::Pointer>>;

inline Source::Pointer flatten(const Source::Pointer& input, Flattened& done) {
  if (input->extents.rank <= 1) return input;
  for (const auto& [original, flat] : done)
    if (original == input.get()) return flat;
  const core::Extents extents{1, {input->extents.count()}};
  if (input->kind == Source::Kind::Index) return Source::index(extents, *input->type);
  if (input->kind == Source::Kind::Memory) {
    core::Layout runs = input->elements.layout();
    core::Layout same = runs;
    merge_dimensions(runs, same);
    if (runs.extents.rank <= 1 || input->elements.is_contiguous())
      return Source::memory(input->elements.reshaped(extents), *input->type);
  }
  const bool is_map = input->kind == Source::Kind::Map;
  std::shared_ptr<Source> flat =
      std::make_shared<Source>(is_map ? input->kind : Source::Kind::Reshaped, *input->type, extents);
  if (is_map) {
    flat->routine = input->routine;
    for (const Source::Pointer& part : input->inputs) flat->inputs.push_back(flatten(part, done));
  } else {
    flat->inputs.push_back(input);
  }
  flat->storage = input->storage;
  flat->cost = input->cost;
  done.emplace_back(input.get(), flat);
  return flat;
}

} // namespace detail

RILL_DECL Source::Pointer Source::memory(Elements elements, const types::Description& type) {
  const std::shared_ptr<Source> source =
      std::make_shared<Source>(Kind::Memory, type, elements.layout().extents);
  source->storage = elements.storage().get();
  source->elements = std::move(elements);
  source->cost.buffers = 1;
  return source;
}

RILL_DECL Source::Pointer Source::constant(const void* value, const types::Description& type) {
  const std::shared_ptr<Source> source = std::make_shared<Source>(Kind::Constant, type, core::Extents{});
  for (const types::Leaf leaf : type.leaves) source->bits.push_back(dsl::emit::host_bits(leaf, value));
  return source;
}

RILL_DECL Source::Pointer Source::index(const core::Extents& extents, const types::Description& type) {
  core::validate(extents);
  return std::make_shared<Source>(Kind::Index, type, extents);
}

RILL_DECL Source::Pointer Source::flattened(const Pointer& input) {
  input->is_consumed = true;
  detail::Flattened done;
  return detail::flatten(input, done);
}

RILL_DECL Device Source::device() const {
  return storage != nullptr ? Device(storage->queue().shared_from_this()) : default_device();
}

} // namespace rill::launch
