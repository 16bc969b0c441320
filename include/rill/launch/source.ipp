#pragma once

#include <rill/launch/source.hpp>

#include <rill/core/shape.hpp>
#include <rill/launch/strided.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace rill::launch {

namespace detail {

/// Copies a graph of maps onto new extents, with what `leaf` makes of its other nodes. Null if one of those
/// is.
template <class Leaf>
Source::Pointer rebuilt(const Source::Pointer& input, const core::Extents& extents, const Leaf& leaf,
                        std::vector<std::pair<const Source*, Source::Pointer>>& done) {
  if (input->extents.rank == 0) return input;
  for (const auto& [original, copy] : done)
    if (original == input.get()) return copy;
  if (input->kind != Source::Kind::Map) return leaf(*input);
  std::shared_ptr<Source> copy = std::make_shared<Source>(input->kind, *input->type, extents);
  for (const Source::Pointer& part : input->inputs)
    if (copy->inputs.emplace_back(rebuilt(part, extents, leaf, done)) == nullptr) return nullptr;
  copy->routine = input->routine;
  copy->storage = input->storage;
  copy->cost = input->cost;
  copy->run = input->run;
  done.emplace_back(input.get(), copy);
  return copy;
}

/// `barren` keeps the search linear in a graph whose parts are used twice.
inline const Source* first_buffer(const Source& source, std::vector<const Source*>& barren) {
  if (source.storage == nullptr || source.extents.rank == 0 || std::ranges::count(barren, &source) != 0)
    return nullptr;
  if (source.kind == Source::Kind::Memory) return &source;
  for (const Source::Pointer& input : source.inputs)
    if (const Source* found = first_buffer(*input, barren)) return found;
  barren.push_back(&source);
  return nullptr;
}

inline bool is_evenly_spaced(const Elements& elements) {
  core::Layout runs = elements.layout();
  core::Layout same = runs;
  merge_dimensions(runs, same);
  return runs.extents.rank <= 1 || elements.is_contiguous();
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

RILL_DECL Source::Pointer Source::index(const core::Extents& extents, const types::Description& type,
                                        std::int64_t run) {
  core::validate(extents);
  const std::shared_ptr<Source> source = std::make_shared<Source>(Kind::Index, type, extents);
  source->run = run;
  return source;
}

RILL_DECL Source::Pointer Source::reshaped(const Pointer& input, const core::Extents& extents) {
  if (input->extents == extents) return input;
  const auto leaf = [&](const Source& source) -> Pointer {
    if (source.kind == Kind::Index) return index(extents, *source.type, source.run);
    if (source.kind != Kind::Memory || !detail::is_evenly_spaced(source.elements)) return nullptr;
    return memory(source.elements.reshaped(extents), *source.type);
  };
  std::vector<std::pair<const Source*, Pointer>> done;
  return detail::rebuilt(input, extents, leaf, done);
}

RILL_DECL Source::Pointer Source::transposed(const Pointer& input, std::size_t first, std::size_t second) {
  core::Extents extents = input->extents;
  std::swap(extents.of[first], extents.of[second]);
  const auto leaf = [&](const Source& source) -> Pointer {
    if (source.kind != Kind::Memory) return nullptr;
    return memory(
        source.elements.transposed(static_cast<std::int64_t>(first), static_cast<std::int64_t>(second)),
        *source.type);
  };
  std::vector<std::pair<const Source*, Pointer>> done;
  return detail::rebuilt(input, extents, leaf, done);
}

RILL_DECL Source::Pointer Source::flattened(const Pointer& input) {
  input->is_consumed = true;
  const core::Extents extents{1, {input->extents.count()}};
  if (Pointer direct = reshaped(input, extents)) return direct;
  const std::shared_ptr<Source> flat = std::make_shared<Source>(Kind::Reshaped, *input->type, extents);
  flat->inputs.push_back(input);
  flat->storage = input->storage;
  flat->cost = input->cost;
  return flat;
}

RILL_DECL const Source* Source::first_buffer() const {
  std::vector<const Source*> barren;
  return detail::first_buffer(*this, barren);
}

RILL_DECL Device Source::device() const {
  return storage != nullptr ? Device(storage->queue().shared_from_this()) : default_device();
}

} // namespace rill::launch
