#pragma once

#include <rill/launch/elements.hpp>

#include <rill/core/error.hpp>
#include <rill/core/shape.hpp>
#include <rill/launch/overlap.hpp>
#include <rill/launch/strided.hpp>
#include <rill/runtime/storage.hpp>

#include <algorithm>
#include <bit>
#include <string>

namespace rill::launch {

namespace detail {
inline runtime::ByteRange byte_range(const core::Layout& layout, ElementType type) {
  return {layout.offset, core::end_offset(layout, type.size)};
}
} // namespace detail

RILL_DECL Elements::Elements(const Device& device, const core::Extents& extents, ElementType type)
    : type_(type) {
  core::validate(extents);
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(extents.count(), type.size, &bytes))
    throw ShapeError("the shape " + core::to_string(extents) + " overflows: with elements of " +
                     std::to_string(type.size) + " bytes it has 2^63 bytes or more");
  storage_ = std::make_shared<runtime::Storage>(device.queue(), bytes);
  layout_ = contiguous_layout(extents, type.size);
}

RILL_DECL bool Elements::is_whole() const { return storage_ && bytes() == storage_->whole().size(); }

RILL_DECL Device Elements::device() const {
  return storage_ ? Device(storage_->queue().shared_from_this()) : default_device();
}

RILL_DECL std::size_t Elements::checked_dimension(std::int64_t dimension) const {
  if (dimension < 0 || std::cmp_greater_equal(dimension, layout_.extents.rank))
    throw ShapeError("the shape " + core::to_string(layout_.extents) + " has no dimension " +
                     std::to_string(dimension) + "; dimensions count from 0");
  return static_cast<std::size_t>(dimension);
}

RILL_DECL Elements Elements::view(std::span<const Interval> intervals) const {
  core::Layout layout = layout_;
  for (std::size_t d = 0; d < intervals.size(); ++d) {
    const Interval interval = intervals[d];
    if (interval.begin < 0 || interval.end < interval.begin || interval.end > layout_.extents.of[d])
      throw ShapeError("the range {" + std::to_string(interval.begin) + ", " + std::to_string(interval.end) +
                       "} of a view does not fit dimension " + std::to_string(d) + " of the shape " +
                       core::to_string(layout_.extents) + "; it needs 0 <= begin <= end <= extent");
    layout.extents.of[d] = interval.end - interval.begin;
    layout.offset += interval.begin * layout.strides[d];
  }
  return with(layout);
}

RILL_DECL Elements Elements::slice(std::int64_t dimension, std::int64_t index) const {
  const std::size_t dropped = checked_dimension(dimension);
  if (index < 0 || index >= layout_.extents.of[dropped])
    throw ShapeError("index " + std::to_string(index) + " of a slice is out of range for dimension " +
                     std::to_string(dimension) + " of the shape " + core::to_string(layout_.extents));
  core::Layout layout{.extents = {}, .offset = layout_.offset + index * layout_.strides[dropped]};
  for (std::size_t d = 0; d < layout_.extents.rank; ++d) {
    if (d == dropped) continue;
    layout.strides[layout.extents.rank] = layout_.strides[d];
    layout.extents.of[layout.extents.rank++] = layout_.extents.of[d];
  }
  return with(layout);
}

RILL_DECL Elements Elements::transposed() const {
  core::Layout layout = layout_;
  std::ranges::reverse(std::span(layout.extents.of).first(layout.extents.rank));
  std::ranges::reverse(std::span(layout.strides).first(layout.extents.rank));
  return with(layout);
}

RILL_DECL Elements Elements::transposed(std::int64_t first, std::int64_t second) const {
  const std::size_t a = checked_dimension(first);
  const std::size_t b = checked_dimension(second);
  core::Layout layout = layout_;
  std::swap(layout.extents.of[a], layout.extents.of[b]);
  std::swap(layout.strides[a], layout.strides[b]);
  return with(layout);
}

RILL_DECL Elements Elements::reshaped(const core::Extents& extents) const {
  const auto refusal = [&](const char* cause) {
    return ShapeError("cannot reshape " + core::to_string(layout_.extents) + " to " +
                      core::to_string(extents) + ": " + cause);
  };
  if (extents.count() != count()) throw refusal("their numbers of elements differ");
  if (is_contiguous()) return with(contiguous_layout(extents, type_.size, layout_.offset));

  // Each new dimension has to lie within one evenly spaced run of the old ones.
  core::Layout runs = layout_;
  core::Layout same = layout_;
  merge_dimensions(runs, same);
  core::Layout layout{extents, layout_.offset};
  std::size_t run = runs.extents.rank - 1;
  for (std::size_t d = extents.rank; d-- > 0;) {
    if (runs.extents.of[run] == 1 && run > 0) --run;
    if (runs.extents.of[run] % extents.of[d] != 0)
      throw refusal("the view's elements are not evenly spaced; clone() it first");
    layout.strides[d] = runs.strides[run];
    runs.strides[run] *= extents.of[d];
    runs.extents.of[run] /= extents.of[d];
  }
  return with(layout);
}

RILL_DECL Elements Elements::field(std::int64_t offset, ElementType type) const {
  return {storage_, {layout_.extents, layout_.offset + offset, layout_.strides}, type};
}

RILL_DECL Elements Elements::element(const core::Coordinates& position) const {
  std::int64_t offset = layout_.offset;
  for (std::size_t d = 0; d < layout_.extents.rank; ++d) {
    if (position[d] < 0 || position[d] >= layout_.extents.of[d])
      throw ShapeError("the position " + core::to_string({layout_.extents.rank, position}) +
                       " is out of range for the shape " + core::to_string(layout_.extents));
    offset += position[d] * layout_.strides[d];
  }
  return with(contiguous_layout({1, {1}}, type_.size, offset));
}

RILL_DECL void Elements::require_length(const core::Extents& extents, std::size_t length) {
  if (std::cmp_not_equal(length, extents.count()))
    throw ShapeError("the host range has " + std::to_string(length) + " elements, but the shape " +
                     core::to_string(extents) + " has " + std::to_string(extents.count()) +
                     "; resize the range, or take a view");
}

RILL_DECL void Elements::upload(const void* host, std::size_t length) const {
  require_length(layout_.extents, length);
  if (length == 0) return;
  if (is_contiguous())
    return storage_->upload(detail::byte_range(layout_, type_), static_cast<const std::byte*>(host));
  const Elements packed = blank();
  packed.upload(host, length);
  copy_from(packed);
}

RILL_DECL void Elements::download(void* host, std::size_t length) const {
  require_length(layout_.extents, length);
  if (!is_contiguous()) return clone().download(host, length);
  if (storage_) storage_->download(detail::byte_range(layout_, type_), static_cast<std::byte*>(host));
}

RILL_DECL void Elements::fill(const void* value) const {
  if (count() == 0) return;
  const std::span<const std::byte> element(static_cast<const std::byte*>(value),
                                           static_cast<std::size_t>(type_.size));
  const runtime::ByteRange range = detail::byte_range(layout_, type_);
  if (range.size() == bytes()) {
    // The driver takes only patterns whose size is a power of two, but many elements repeat such a one.
    constexpr std::size_t longest_pattern = 128;
    const std::size_t period =
        std::min(longest_pattern,
                 std::size_t{1} << std::countr_zero(element.size() | static_cast<std::size_t>(range.begin)));
    if (std::ranges::equal(element.subspan(period), element.first(element.size() - period)))
      return storage_->fill(range, element.first(period));
  }
  fill_strided(region(), type_, element);
}

RILL_DECL void Elements::copy_from(const Elements& source) const {
  if (source.layout_.extents != layout_.extents)
    throw ShapeError("cannot copy from the shape " + core::to_string(source.layout_.extents) +
                     " to the shape " + core::to_string(layout_.extents) +
                     "; make them equal with view() or reshaped()");
  if (count() == 0 || source == *this) return;
  const bool is_local = &source.storage_->queue() == &storage_->queue();
  if (source.storage_ == storage_ && overlap(source.layout_, type_.size, layout_, type_.size))
    return copy_from(source.clone());
  if (is_contiguous() && source.is_contiguous())
    return storage_->copy_from(*source.storage_, detail::byte_range(source.layout_, type_), layout_.offset);
  if (is_local) return copy_strided(source.region(), region(), type_);
  if (!source.is_contiguous()) return copy_from(source.clone());
  const Elements arrived = blank();
  arrived.copy_from(source);
  copy_from(arrived);
}

RILL_DECL void Elements::move_from(const Elements& source) const {
  if (!(is_whole() && source.is_whole() && is_contiguous() && source.is_contiguous() &&
        storage_->try_take(*source.storage_)))
    copy_from(source);
}

RILL_DECL Elements Elements::blank() const { return {device(), layout_.extents, type_}; }

RILL_DECL Elements Elements::clone() const {
  Elements result = blank();
  result.copy_from(*this);
  return result;
}

RILL_DECL Elements Elements::snapshot() const {
  if (count() == 0) return *this;
  std::shared_ptr<runtime::Storage> kept = storage_->snapshot(detail::byte_range(layout_, type_));
  return kept ? Elements(std::move(kept), layout_, type_) : clone();
}

RILL_DECL void prepare_for_download(void* host, std::size_t bytes) {
  // Smaller blocks may come from the heap, whose pages are there already.
  constexpr std::size_t mapped_alone = std::size_t{32} << 20;
  if (bytes >= mapped_alone) runtime::touch_pages(static_cast<std::byte*>(host), bytes);
}

} // namespace rill::launch
