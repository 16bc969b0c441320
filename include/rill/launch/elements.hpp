#pragma once

#include <rill/core/config.hpp>
#include <rill/core/extents.hpp>
#include <rill/launch/region.hpp>
#include <rill/runtime/device.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace rill {

/// The positions from `begin` up to, but not including, `end`.
struct Interval {
  template <std::integral Begin, std::integral End>
  constexpr Interval(Begin first, End limit)
      : begin(static_cast<std::int64_t>(first)), end(static_cast<std::int64_t>(limit)) {}

  [[nodiscard]] constexpr std::int64_t size() const { return end - begin; }

  std::int64_t begin;
  std::int64_t end;
};

namespace launch {

/// The layout of elements that follow each other in row-major order.
constexpr core::Layout contiguous_layout(const core::Extents& extents, std::int64_t size,
                                         std::int64_t offset = 0) {
  core::Layout layout{extents, offset};
  if (extents.count() == 0) return layout;
  for (std::size_t d = extents.rank; d-- > 0; size *= extents.of[d]) layout.strides[d] = size;
  return layout;
}

/// A View whose element type and rank are known only at run time: all of Buffer and View that need not be a
/// template. What does not fit throws ShapeError before anything changes.
class Elements {
public:
  Elements(std::shared_ptr<runtime::Storage> storage, const core::Layout& layout, ElementType type)
      : storage_(std::move(storage)), layout_(layout), type_(type) {}
  /// New elements, all zero.
  RILL_DECL Elements(const Device& device, const core::Extents& extents, ElementType type);

  Elements(const Elements&) = default;
  Elements& operator=(const Elements&) = default;
  /// A move leaves no elements behind.
  Elements(Elements&& other) noexcept
      : storage_(std::move(other.storage_)),
        layout_(std::exchange(other.layout_, {{other.layout_.extents.rank}})), type_(other.type_) {}
  Elements& operator=(Elements&& other) noexcept {
    Elements taken(std::move(other));
    storage_.swap(taken.storage_);
    layout_ = taken.layout_;
    type_ = taken.type_;
    return *this;
  }
  ~Elements() = default;

  [[nodiscard]] const std::shared_ptr<runtime::Storage>& storage() const { return storage_; }
  [[nodiscard]] const core::Layout& layout() const { return layout_; }
  [[nodiscard]] ElementType type() const { return type_; }
  [[nodiscard]] Region region() const { return {storage_.get(), layout_}; }
  [[nodiscard]] std::int64_t count() const { return layout_.extents.count(); }
  [[nodiscard]] std::int64_t bytes() const { return count() * type_.size; }
  [[nodiscard]] bool is_contiguous() const { return core::is_contiguous(layout_, type_.size); }
  /// Whether these are all the bytes of the storage, in any order.
  [[nodiscard]] RILL_DECL bool is_whole() const;
  /// The default device if there is no storage.
  [[nodiscard]] RILL_DECL Device device() const;

  [[nodiscard]] RILL_DECL Elements view(std::span<const Interval> intervals) const;
  [[nodiscard]] RILL_DECL Elements slice(std::int64_t dimension, std::int64_t index) const;
  [[nodiscard]] RILL_DECL Elements transposed() const;
  [[nodiscard]] RILL_DECL Elements transposed(std::int64_t first, std::int64_t second) const;
  [[nodiscard]] RILL_DECL Elements reshaped(const core::Extents& extents) const;
  [[nodiscard]] RILL_DECL Elements field(std::int64_t offset, ElementType type) const;
  /// The one element at a position.
  [[nodiscard]] RILL_DECL Elements element(const core::Coordinates& position) const;

  /// Throws unless `length` host elements are as many as `extents` holds.
  RILL_DECL static void require_length(const core::Extents& extents, std::size_t length);
  RILL_DECL void upload(const void* host, std::size_t length) const;
  RILL_DECL void download(void* host, std::size_t length) const;
  RILL_DECL void fill(const void* value) const;
  /// The source may overlap these, or be on another device.
  RILL_DECL void copy_from(const Elements& source) const;
  /// Like `copy_from`, but may take the source's memory and leave it with any contents.
  RILL_DECL void move_from(const Elements& source) const;
  /// New contiguous elements of this shape on this device: zeros, or a copy.
  [[nodiscard]] RILL_DECL Elements blank() const;
  [[nodiscard]] RILL_DECL Elements clone() const;
  /// Elements, only to be read, that keep the present contents. Nothing is copied until the originals change.
  [[nodiscard]] RILL_DECL Elements snapshot() const;

  friend bool operator==(const Elements&, const Elements&) = default;

private:
  [[nodiscard]] Elements with(const core::Layout& layout) const { return {storage_, layout, type_}; }
  [[nodiscard]] RILL_DECL std::size_t checked_dimension(std::int64_t dimension) const;

  std::shared_ptr<runtime::Storage> storage_;
  core::Layout layout_;
  ElementType type_;
};

/// Readies fresh host memory for a large download, whose time would otherwise go to page faults.
RILL_DECL void prepare_for_download(void* host, std::size_t bytes);

} // namespace launch
} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/elements.ipp>
#endif
