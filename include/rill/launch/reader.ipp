#pragma once

#include <rill/launch/reader.hpp>

#include <rill/core/rounding.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

namespace rill::launch {

namespace detail {

using Index = std::array<ir::Ref, core::max_rank>;

/// A dividend under 2^31 is divided by a product and a shift, which lanes and GPUs do far faster.
inline bool divides_by_product(const Source& source) {
  return source.kind == Source::Kind::Reshaped && index_type(source.extents.count()) == core::Type::I32;
}

/// Calls `take` with each host number with which a node finds positions: the inner extents, and then a factor
/// and a shift for each if it divides by products. They are arguments, so that all shapes share a program.
template <class Take>
void for_numbers_needed(const Source& source, const Take& take) {
  if (source.kind != Source::Kind::Index && source.kind != Source::Kind::Reshaped) return;
  const core::Extents& extents =
      source.kind == Source::Kind::Reshaped ? source.inputs[0]->extents : source.extents;
  for (std::size_t d = 1; d < extents.rank; ++d) take(index_type(source.extents.count()), extents.of[d]);
  for (std::size_t d = 1; d < extents.rank && divides_by_product(source); ++d) {
    const std::int64_t divisor = std::clamp<std::int64_t>(extents.of[d], 1, std::int64_t{1} << 31);
    const int shift = 31 + static_cast<int>(std::bit_width(static_cast<std::uint64_t>(divisor - 1)));
    take(core::Type::U32, core::divide_up(std::int64_t{1} << shift, divisor));
    take(core::Type::U64, shift);
  }
}

inline ir::Ref scaled_down(ir::Builder& builder, ir::Ref dividend, ir::Ref factor, ir::Ref shift) {
  using core::Type;
  const ir::Ref wide = builder.convert(Type::U64, builder.convert(Type::U32, dividend));
  const ir::Ref product = builder.apply(ir::Op::Mul, wide, builder.convert(Type::U64, factor));
  return builder.convert(Type::I32, builder.apply(ir::Op::Shr, product, shift));
}

/// Neither is negative, and the divisor is not 0 wherever the result matters.
inline ir::Ref quotient(ir::Builder& builder, ir::Ref dividend, ir::Ref divisor) {
  const core::Type type = builder.type_of(dividend);
  const core::Type natural = core::unsigned_type(type);
  const ir::Ref safe =
      builder.apply(ir::Op::Max, builder.convert(natural, divisor), builder.constant(natural, 1));
  return builder.convert(type, builder.apply(ir::Op::Div, builder.convert(natural, dividend), safe));
}

/// floor(index * from / to). The ratio is a literal, since a kernel seldom sees many and division is slow.
inline ir::Ref scaled(ir::Builder& builder, ir::Ref index, std::int64_t from, std::int64_t to) {
  if (from == to || to == 0) return index;
  if (from == 1) return builder.constant(core::Type::I32, 0);
  const std::int64_t common = std::gcd(from, to);
  const core::Type type = index_type(from / common * to);
  index = builder.convert(type, index);
  if (from != common) index = builder.apply(ir::Op::Mul, index, builder.literal(type, from / common));
  return to == common ? index : quotient(builder, index, builder.literal(type, to / common));
}

/// The position that an edge policy reads in place of `index`, which is outside [0, extent).
inline ir::Ref folded(ir::Builder& builder, ir::Edge edge, ir::Ref index, ir::Ref extent, bool is_signed) {
  using ir::Op;
  const core::Type type = builder.type_of(index);
  const ir::Ref zero = builder.constant(type, 0);
  if (edge != ir::Edge::Clamp && edge != ir::Edge::Wrap && edge != ir::Edge::Mirror) return zero;
  const ir::Ref one = builder.constant(type, 1);
  const ir::Ref last = builder.apply(Op::Sub, extent, one);
  const ir::Ref before =
      is_signed ? builder.apply(Op::Less, index, zero) : builder.constant(core::Type::Bool, 0);
  if (edge == ir::Edge::Clamp) return builder.apply(Op::Select, before, zero, last);
  const ir::Ref distance = builder.apply(Op::Select, before, builder.apply(Op::Not, index), index);
  const ir::Ref period = quotient(builder, distance, extent);
  const ir::Ref rest = builder.apply(Op::Sub, distance, builder.apply(Op::Mul, period, extent));
  const ir::Ref backwards =
      edge == ir::Edge::Wrap ? before : builder.apply(Op::Equal, builder.apply(Op::And, period, one), one);
  return builder.apply(Op::Select, backwards, builder.apply(Op::Sub, last, rest), rest);
}

} // namespace detail

RILL_DECL Reader::Reader(Source::Pointer source, bool is_own) : source_(std::move(source)), is_own_(is_own) {
  source_->is_consumed.store(true, std::memory_order_relaxed);
  std::vector<std::pair<const Source*, bool>> seen;
  collect(*source_, is_own, seen);
}

RILL_DECL void Reader::collect(const Source& source, bool is_own,
                               std::vector<std::pair<const Source*, bool>>& seen) {
  if (source.kind != Source::Kind::Memory && source.inputs.size() + source.extents.rank != 0) {
    if (std::ranges::find(seen, std::pair(&source, is_own)) != seen.end()) return;
    seen.emplace_back(&source, is_own);
  }
  const bool reads_own = is_own && source.kind == Source::Kind::Memory && source.extents.rank != 0;
  if (source.kind != Source::Kind::Map && find(source, reads_own) == nullptr)
    needs_.push_back({&source, reads_own});
  for (const Source::Pointer& input : source.inputs)
    collect(*input, is_own && source.kind == Source::Kind::Map, seen);
}

RILL_DECL const Reader::Need* Reader::find(const Source& source, bool is_own) const {
  // Two single values may be the same in one launch and differ in the next, which should not change the
  // program.
  const bool may_share = source.kind == Source::Kind::Memory && source.extents.rank != 0;
  for (const Need& need : needs_)
    if (need.is_own == is_own &&
        (need.source == &source || (may_share && need.source->elements == source.elements)))
      return &need;
  return nullptr;
}

RILL_DECL void Reader::survey(Call& call) {
  call.offer(source_->storage);
  if (is_own_ && source_->extents.rank != 0) call.require_domain(source_->extents);
}

RILL_DECL void Reader::supply(Call& call) {
  for (const Need& need : needs_) {
    const Source& source = *need.source;
    if (source.kind == Source::Kind::Memory) call.buffers.push_back(source.elements.region());
    call.arguments.insert(call.arguments.end(), source.bits.begin(), source.bits.end());
    detail::for_numbers_needed(
        source, [&](core::Type /*type*/, std::int64_t number) { call.arguments.push_back(number); });
  }
}

RILL_DECL void Reader::declare(std::int32_t parameter) {
  ir::Builder& builder = ir::Builder::current();
  for (Need& need : needs_) {
    const Source& source = *need.source;
    need.leaves.clear();
    if (source.kind == Source::Kind::Memory) {
      ir::Memory memory = dsl::emit::memory_of(
          *source.type, need.is_own ? ir::Access::Stream : ir::Access::Gather, source.extents.rank);
      memory.parameter = parameter;
      need.memory = builder.add_memory(memory);
      if (source.extents.rank != 0) continue;
      need.leaves.resize(source.type->leaves.size());
      dsl::emit::load(*source.type, dsl::Slot{builder.whole(need.memory), 0}, need.leaves.data());
    }
    for (std::size_t i = 0; i < source.bits.size(); ++i)
      need.leaves.push_back(builder.argument(source.type->leaves[i].type));
    detail::for_numbers_needed(source, [&](core::Type type, std::int64_t /*number*/) {
      need.leaves.push_back(builder.argument(type));
    });
  }
}

RILL_DECL void Reader::read(std::span<const ir::Ref> index, ir::Ref* leaves) const {
  Visit visit{index};
  compute_anew(*source_, visit, leaves);
}

RILL_DECL std::size_t Reader::compute(const Source& source, Visit& visit) const {
  for (const auto& [known, place] : visit.known)
    if (known == &source) return place;
  std::vector<ir::Ref> leaves(source.type->leaves.size());
  compute_anew(source, visit, leaves.data());
  visit.known.emplace_back(&source, visit.leaves.size());
  visit.leaves.insert(visit.leaves.end(), leaves.begin(), leaves.end());
  return visit.known.back().second;
}

RILL_DECL void Reader::compute_anew(const Source& source, Visit& visit, ir::Ref* leaves) const {
  using ir::Op;
  ir::Builder& builder = ir::Builder::current();
  if (source.kind == Source::Kind::Map) {
    std::vector<ir::Ref> arguments;
    for (const Source::Pointer& input : source.inputs) {
      const std::size_t place = compute(*input, visit);
      for (std::size_t i = 0; i < input->type->leaves.size(); ++i)
        arguments.push_back(visit.leaves[place + i]);
    }
    return source.routine(arguments, leaves);
  }

  const std::size_t rank = source.extents.rank;
  const Need& need = *find(source, source.kind == Source::Kind::Memory && rank != 0 && visit.index.empty());
  if (rank == 0) {
    std::ranges::copy(need.leaves, leaves);
    return;
  }
  if (source.kind == Source::Kind::Memory) {
    ir::Ref element = need.is_own ? builder.own(need.memory) : builder.whole(need.memory);
    for (const ir::Ref subscript : visit.index)
      element = builder.subscript(element, subscript, ir::flag::unchecked);
    return dsl::emit::load(*source.type, dsl::Slot{element, 0}, leaves);
  }

  const core::Type type = index_type(source.extents.count());
  detail::Index index{};
  for (std::size_t d = 0; d < rank; ++d)
    index[d] = visit.index.empty() ? builder.position(d, type) : builder.convert(type, visit.index[d]);
  if (source.kind == Source::Kind::Index) {
    for (std::size_t d = 1; d < rank; ++d)
      index[0] = builder.apply(Op::Add, builder.apply(Op::Mul, index[0], need.leaves[d - 1]), index[d]);
    *leaves = dsl::emit::convert_leaf(index[0], {type}, source.type->leaves[0]);
    return;
  }

  const Source& input = *source.inputs[0];
  for (std::size_t d = input.extents.rank; d-- > 0;) {
    if (source.kind == Source::Kind::Resized) {
      index[d] = detail::scaled(builder, index[d], input.extents.of[d], source.extents.of[d]);
    } else if (d > 0) {
      const std::size_t factor = input.extents.rank - 1 + 2 * (d - 1);
      const ir::Ref rest =
          detail::divides_by_product(source)
              ? detail::scaled_down(builder, index[0], need.leaves[factor], need.leaves[factor + 1])
              : detail::quotient(builder, index[0], need.leaves[d - 1]);
      index[d] = builder.apply(Op::Sub, index[0], builder.apply(Op::Mul, rest, need.leaves[d - 1]));
      index[0] = rest;
    }
  }
  Visit elsewhere{std::span(index).first(input.extents.rank)};
  compute_anew(input, elsewhere, leaves);
}

RILL_DECL GatherReader::GatherReader(Source::Pointer source, ir::Edge edge)
    : Reader(std::move(source), false), edge_(edge) {}

RILL_DECL void GatherReader::supply(Call& call) {
  if (source().kind == Source::Kind::Memory) return call.buffers.push_back(source().elements.region());
  Reader::supply(call);
  if (edge_ != ir::Edge::Unchecked)
    word_.emplace(Device(call.placement.queue->shared_from_this()), core::Extents{}, element_type<int>);
  call.buffers.push_back({word_ ? word_->storage().get() : nullptr, {source().extents}});
}

RILL_DECL dsl::Cursor GatherReader::seed(std::int32_t parameter) {
  const bool is_stored = source().kind == Source::Kind::Memory;
  if (!is_stored) declare(parameter);
  ir::Memory memory = dsl::emit::memory_of(is_stored ? *source().type : types::description<int>,
                                           ir::Access::Gather, source().extents.rank, edge_);
  memory.parameter = parameter;
  outline_ = ir::Builder::current().add_memory(memory);
  return is_stored ? dsl::Cursor::whole(outline_) : dsl::Cursor{.computed = this};
}

RILL_DECL ir::Ref GatherReader::extent(std::size_t dimension, core::Type type) const {
  return ir::Builder::current().extent(outline_, dimension, type);
}

RILL_DECL void GatherReader::read(std::span<const ir::Ref> index, ir::Ref* leaves) const {
  using core::Type;
  using ir::Op;
  if (edge_ == ir::Edge::Unchecked) return Reader::read(index, leaves);
  ir::Builder& builder = ir::Builder::current();
  const Source& read = source();
  const bool is_empty = read.extents.count() == 0;
  detail::Index safe{};
  ir::Ref probe = builder.whole(outline_);
  ir::Ref is_inside = builder.constant(Type::Bool, 1);
  for (std::size_t d = 0; d < index.size(); ++d) {
    const Type given = builder.type_of(index[d]);
    const Type type = core::size_of(given) == 8 ? Type::I64 : index_type(read.extents.of[d]);
    const ir::Ref position = builder.convert(type, index[d]);
    const ir::Ref limit = extent(d, type);
    const ir::Ref fits = builder.apply(Op::InRange, position, limit);
    safe[d] = builder.apply(Op::Select, fits, position,
                            detail::folded(builder, edge_, position, limit, core::is_signed(given)));
    is_inside = builder.apply(Op::And, is_inside, fits);
    probe = builder.subscript(probe, index[d]);
  }
  if (!is_empty) Reader::read(std::span(safe).first(index.size()), leaves);
  if (!is_empty && edge_ != ir::Edge::Checked && edge_ != ir::Edge::Zero) return;

  // A zero that faults where it is used, if the edge says so. The load itself folds away.
  const ir::Ref zero =
      builder.apply(Op::And, builder.load(probe, Type::I32, 0), builder.constant(Type::I32, 0));
  for (const types::Leaf leaf : read.type->leaves) {
    const ir::Ref outside = dsl::emit::convert_leaf(zero, {Type::I32}, leaf);
    *leaves = is_empty ? outside : builder.apply(Op::Select, is_inside, *leaves, outside);
    ++leaves;
  }
}

} // namespace rill::launch
