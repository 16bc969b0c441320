#pragma once

#include <rill/launch/fusion.hpp>

#include <rill/core/error.hpp>
#include <rill/launch/draft.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <utility>

namespace rill::launch {

namespace detail {

/// A longer chain is split, which bounds the time to build its kernel and the memory that it keeps alive.
inline constexpr Source::Cost largest_lazy{.steps = 128, .operations = 8000, .buffers = 32};
/// A loop that extends a chain and consumes it in each pass needs a program for each length up to this one.
inline constexpr std::int64_t most_generations = 6;
/// Fewer elements take less time than tracing a run of them does.
inline constexpr std::int64_t least_in_runs = 1 << 16;

inline bool is_too_large(const Source::Cost& cost) {
  return cost.steps > largest_lazy.steps || cost.operations > largest_lazy.operations ||
         cost.buffers > largest_lazy.buffers;
}

inline void add_cost(Source::Cost& total, const Source::Cost& more) {
  total = {total.steps + more.steps, total.operations + more.operations, total.buffers + more.buffers};
}

/// Counts once what a kernel would compute once.
inline void add_distinct(const Source& source, std::vector<const Source*>& seen, Source::Cost& total) {
  const auto is_same = [&](const Source* other) {
    return other == &source || (source.kind == Source::Kind::Memory && other->kind == source.kind &&
                                other->elements == source.elements);
  };
  if (std::ranges::any_of(seen, is_same)) return;
  seen.push_back(&source);
  if (source.kind != Source::Kind::Map) return add_cost(total, source.cost);
  add_cost(total, {1, source.routine.size(), 0});
  for (const Source::Pointer& input : source.inputs) add_distinct(*input, seen, total);
}

inline void find_cost(Source& source) {
  source.cost = {1, source.routine.size(), 0};
  for (const Source::Pointer& input : source.inputs) add_cost(source.cost, input->cost);
  if (!is_too_large(source.cost) || source.kind != Source::Kind::Map) return;
  std::vector<const Source*> seen;
  add_distinct(source, seen, source.cost = {});
}

/// Completes a node whose inputs are set, and evaluates those that it should not compute itself.
inline Source::Pointer finished(std::shared_ptr<Source> source) {
  const auto find_storage = [&] {
    source->storage = nullptr;
    for (const Source::Pointer& input : source->inputs)
      if (source->storage == nullptr) source->storage = input->storage;
  };
  const auto settle = [&](const Source::Pointer input) {
    const Elements kept(source->device(), input->extents, {input->type->size, input->type->alignment});
    Fusion::evaluate(input, kept);
    std::ranges::replace(source->inputs, input, Source::memory(kept, *input->type));
    find_storage();
  };
  find_storage();
  for (const Source::Pointer& input : source->inputs) {
    // Single values feed many kernels, whose programs should not depend on how each was computed.
    const bool is_nested_value = source->extents.rank == 0 && input->kind == Source::Kind::Map;
    if (is_nested_value || (input->generations >= most_generations && input->is_consumed)) settle(input);
    const bool is_extended = input->is_consumed && !input->inputs.empty();
    source->generations = std::max(source->generations, input->generations + (is_extended ? 1 : 0));
  }
  for (find_cost(*source); is_too_large(source->cost); find_cost(*source)) {
    const Source::Pointer& largest = *std::ranges::max_element(
        source->inputs, {}, [](const Source::Pointer& input) { return input->cost.operations; });
    if (largest->cost.operations == 0) break;
    settle(largest);
  }
  return source;
}

/// Traces the store of one element of a source.
inline void copy_element(const Reader& reader, std::span<const ir::Ref> index, dsl::Slot place) {
  const types::Description& type = *reader.source().type;
  std::vector<ir::Ref> leaves(type.leaves.size());
  reader.read(index, leaves.data());
  std::vector<dsl::Slot> slots(leaves.size());
  dsl::emit::locate(type, place, slots.data());
  dsl::emit::store(type, slots.data(), leaves.data());
}

inline bool suits_runs(const Source& source, const Elements& target) {
  if (source.run <= 1 || target.count() < least_in_runs || source.type->size > 8 || !target.is_contiguous())
    return false;
  // An update in place needs no second buffer, as long as each instance has one element.
  std::vector<const Source*> parts;
  Source::Cost cost;
  add_distinct(source, parts, cost);
  return std::ranges::none_of(parts, [&](const Source* part) {
    return part->kind == Source::Kind::Memory && part->storage == target.storage().get();
  });
}

/// Evaluates a part of a flat source into contiguous elements, a run of them in each instance.
inline void evaluate_runs(const Source::Pointer& source, const Elements& target, Interval part,
                          std::int64_t run) {
  if (part.size() == 0) return;
  const std::int64_t size = source->type->size;
  types::Description joined = *source->type;
  joined.size *= run;
  joined.data_size *= run;
  const core::Extents domain{1, {part.size() / run}};
  const Elements written(target.storage(),
                         contiguous_layout(domain, joined.size, target.layout().offset + part.begin * size),
                         {joined.size, joined.alignment});
  Draft draft(target.storage().get());
  ir::Builder& builder = draft.builder();
  Reader reader(source, false);
  draft.add(reader);
  const ir::Ref place = builder.own(draft.add(written, joined, ir::Access::Out));
  const core::Type type = index_type(target.count());
  const auto exactly = [&](ir::Op op, ir::Ref a, std::int64_t b) {
    return builder.apply(op, a, builder.constant(type, b), {}, ir::flag::exact);
  };
  const ir::Ref number =
      builder.apply(ir::Op::Add, builder.position(0, type), draft.argument(type, part.begin / run));
  const ir::Ref first = exactly(ir::Op::Mul, number, run);
  for (std::int64_t k = 0; k < run; ++k)
    copy_element(reader, std::array{exactly(ir::Op::Add, first, k)}, {place, k * size});
  static KernelState& state = *new KernelState(__FILE__, __LINE__);
  draft.run(state, domain);
}

} // namespace detail

RILL_DECL Source::Pointer Fusion::map(dsl::Routine routine, const types::Description& type,
                                      std::vector<Pointer> inputs) {
  core::Extents extents;
  for (const Pointer& input : inputs) {
    if (extents.rank == 0) extents = input->extents;
    if (input->extents.rank != 0 && input->extents != extents)
      throw ShapeError("cannot combine streams of the shapes " + core::to_string(extents) + " and " +
                       core::to_string(input->extents) + "; make them agree with a view or resized()");
  }
  std::shared_ptr<Source> source = std::make_shared<Source>(Source::Kind::Map, type, extents);
  source->routine = std::move(routine);
  // A message should name the element, and not its run.
  if (source->routine.may_report()) source->run = 0;
  for (const Pointer& input : inputs)
    source->run = source->run == 0 || input->run == 0 ? 0 : std::max(source->run, input->run);
  source->inputs = std::move(inputs);
  return detail::finished(std::move(source));
}

RILL_DECL Source::Pointer Fusion::resized(Pointer input, const core::Extents& extents) {
  if (input->extents == extents) return input;
  const auto refusal = [&](const char* cause) {
    return ShapeError("cannot resize " + core::to_string(input->extents) + " to " + core::to_string(extents) +
                      ": " + cause);
  };
  if (input->extents.count() == 0 && extents.count() != 0) throw refusal("there is no element to repeat");
  for (std::size_t d = 0; d < extents.rank && extents.count() != 0; ++d) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(
            extents.of[d], input->extents.of[d] / std::gcd(extents.of[d], input->extents.of[d]), &product))
      throw refusal("the product of the two extents overflows 63 bits");
  }
  std::shared_ptr<Source> source = std::make_shared<Source>(Source::Kind::Resized, *input->type, extents);
  source->run = std::min<std::int64_t>(input->run, 1);
  source->inputs.push_back(std::move(input));
  return detail::finished(std::move(source));
}

RILL_DECL Source::Pointer Fusion::reshaped(const Pointer& input, const core::Extents& extents) {
  if (input->extents.count() != extents.count())
    throw ShapeError("cannot reshape " + core::to_string(input->extents) + " to " + core::to_string(extents) +
                     ": their numbers of elements differ");
  if (Pointer direct = Source::reshaped(input, extents)) return direct;
  return Source::memory(evaluate(input).reshaped(extents), *input->type);
}

RILL_DECL void Fusion::evaluate(const Pointer& source, const Elements& target) {
  const core::Extents& extents = target.layout().extents;
  if (source->extents != extents)
    throw ShapeError("cannot copy from the shape " + core::to_string(source->extents) + " to the shape " +
                     core::to_string(extents) + "; make them equal with view() or resized()");
  if (source->kind == Source::Kind::Memory) return target.copy_from(source->elements);
  if (detail::suits_runs(*source, target)) {
    source->is_consumed = true;
    if (const Pointer flat = Source::reshaped(source, {1, {extents.count()}})) {
      const std::int64_t whole = extents.count() / source->run * source->run;
      detail::evaluate_runs(flat, target, {0, whole}, source->run);
      return detail::evaluate_runs(flat, target, {whole, extents.count()}, 1);
    }
  }
  static KernelState& state = *new KernelState(__FILE__, __LINE__);
  const Elements written = extents.rank == 0 ? target.reshaped({1, {1}}) : target;
  Draft draft(target.storage().get());
  draft.builder().set_domain_rank(written.layout().extents.rank);
  Reader reader(source, true);
  draft.add(reader);
  const std::uint32_t out = draft.add(written, *source->type, ir::Access::Out);
  detail::copy_element(reader, {}, {draft.builder().own(out), 0});
  draft.run(state, written.layout().extents);
}

RILL_DECL Elements Fusion::evaluate(const Pointer& source) {
  Elements result = Draft::scratch(source->device(), source->extents, *source->type);
  evaluate(source, result);
  return result;
}

RILL_DECL void Fusion::download(const Pointer& source, void* host) {
  if (source->kind != Source::Kind::Constant) {
    const Elements elements = source->kind == Source::Kind::Memory ? source->elements : evaluate(source);
    return elements.download(host, static_cast<std::size_t>(elements.count()));
  }
  for (std::size_t i = 0; i < source->bits.size(); ++i) {
    const types::Leaf leaf = source->type->leaves[i];
    std::memcpy(static_cast<std::byte*>(host) + leaf.offset, &source->bits[i],
                static_cast<std::size_t>(core::size_of(leaf.type)));
  }
}

} // namespace rill::launch
