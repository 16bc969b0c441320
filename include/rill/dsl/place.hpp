#pragma once

#include <rill/dsl/value.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill::dsl {

template <class T, Mode M, bool HasEffect = false>
class Place;

/// Where a value is kept: in variables or in memory. One with arrays is always in memory.
template <class T>
struct Location {
  std::array<Slot, types::leaf_count<T>> slots;
  [[no_unique_address]] std::conditional_t<is_scalar<T>, Choice, Unset> choice;

  static Location at(Slot start) {
    Location result;
    emit::locate(types::description<T>, start, result.slots.data());
    return result;
  }

  [[nodiscard]] Value<T> load() const {
    if constexpr (is_scalar<T>) {
      if (choice.count != 0) return emit::wrap<T>(emit::load(types::description<T>, choice));
    }
    Value<T> result{Unset{}};
    emit::load(types::description<T>, slots.data(), result.rill_leaves.data());
    return result;
  }

  const Value<T>& store(const Value<T>& value) const {
    if constexpr (is_scalar<T>) {
      if (choice.count != 0) {
        emit::store(types::description<T>, choice, value.rill_leaves[0]);
        return value;
      }
    }
    emit::store(types::description<T>, slots.data(), value.rill_leaves.data());
    return value;
  }
};

/// Gives the parts of a Location as Places.
template <class T, Mode M>
struct WritableParts {
  const Location<T>& whole;
  /// What the Location held when it was read, if that is no longer sure to be what it holds.
  const Value<T>* earlier = nullptr;

  template <class Part>
  [[nodiscard]] Place<Part, M> rill_part(std::size_t first, std::size_t offset) const {
    Location<Part> part;
    for (std::size_t i = 0; i < part.slots.size(); ++i) part.slots[i] = whole.slots[first + i];
    if (earlier != nullptr) return {part, earlier->template rill_part<Part>(first, offset)};
    return Place<Part, M>(part);
  }

  template <class Swizzle>
  [[nodiscard]] auto rill_swizzle(Swizzle swizzle) const {
    using Part = typename Swizzle::template Of<T>::Type;
    if constexpr (Swizzle::repeats()) {
      static_assert(is_readable<M>,
                    "rill: a swizzle that repeats a component cannot be written; name each component once");
      return (earlier != nullptr ? *earlier : whole.load()).rill_swizzle(swizzle);
    } else {
      Location<Part> part;
      for (std::size_t i = 0; i < Swizzle::length; ++i) part.slots[i] = whole.slots[Swizzle::at(i)];
      return earlier != nullptr ? Place<Part, M>(part, earlier->rill_swizzle(swizzle)) : Place<Part, M>(part);
    }
  }

  template <class Index>
  [[nodiscard]] Place<Item<T>, M> rill_at(const Index& index) const {
    using Part = Item<T>;
    if (emit::is_known_item<T>(index))
      return rill_part<Part>(emit::known_item(index) * types::leaf_count<Part>, 0);
    const Location<Part> part = locate(emit::subscript(index));
    return earlier != nullptr ? Place<Part, M>(part, earlier->rill_at(index)) : Place<Part, M>(part);
  }

  [[nodiscard]] auto locate(Ref subscript) const {
    using Part = Item<T>;
    constexpr std::size_t count = types::Structure<T>::items;
    if constexpr (is_vector<T>) {
      Location<Part> part{{}, {count, subscript}};
      for (std::size_t i = 0; i < count; ++i) part.choice.slots[i] = whole.slots[i];
      return part;
    } else {
      const Slot start{whole.slots[0].ref, whole.slots[0].offset - types::leaves<T>[0].offset};
      return Location<Part>::at(emit::locate_item(types::description<Part>, count, start, subscript));
    }
  }
};

/// An element or a part of one that can be written. It is read when it is made, and can be assigned only
/// while it has no name, so `auto t = a[i]` is a value like any other.
template <class T, Mode M, bool HasEffect>
class Place : public Members<T, Place<T, M, HasEffect>, true> {
public:
  static constexpr bool rill_readable = is_readable<M>;
  static constexpr bool rill_writable = true;
  static constexpr bool rill_effect = HasEffect;

  explicit Place(const Location<T>& location)
      : rill_location_(location), rill_snapshot_(is_readable<M> ? location.load() : Value<T>(Unset{})) {}
  Place(const Location<T>& location, const Value<T>& earlier)
      : rill_location_(location), rill_snapshot_(earlier), rill_stores_(0) {}
  Place(const Place&) = default;
  ~Place() = default;

  Effect<T> operator=(const Place& other) && { return rill_location_.store(other.rill_value()); }
  template <class X = Value<T>>
    requires(!host<X>)
  Effect<T> operator=(const X& x) && {
    return rill_location_.store(emit::accept<T>(x));
  }
  template <host X>
  Effect<T> operator=(X x) && {
    return rill_location_.store(emit::accept<T>(x));
  }
  template <class X>
  Effect<T> operator=(const X& /*x*/) const& {
    emit::allow_write<Mode::Value, X>();
    return rill_snapshot_;
  }

  [[nodiscard]] const Value<T>& rill_value() const {
    emit::allow_read<M>();
    return rill_snapshot_;
  }
  [[nodiscard]] const Value<T>& rill_parts() const& { return rill_value(); }
  [[nodiscard]] WritableParts<T, M> rill_parts() && {
    // A helper may return an element that it has overwritten since.
    const bool is_stale = is_readable<M> && rill_stores_ != emit::store_count();
    return {rill_location_, is_stale ? &rill_snapshot_ : nullptr};
  }

private:
  Location<T> rill_location_;
  Value<T> rill_snapshot_;
  std::uint64_t rill_stores_ = emit::store_count();
};

} // namespace rill::dsl
