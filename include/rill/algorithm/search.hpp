#pragma once

#include <rill/launch/kernel.hpp>
#include <rill/launch/lazy.hpp>

#include <cstdint>
#include <source_location>
#include <type_traits>

namespace rill {

namespace ordering {

/// The order that `sort` makes: NaN comes last.
struct Ascending {
  template <class T>
  Value<bool> operator()(const Value<T>& a, const Value<T>& b) const {
    if constexpr (std::is_integral_v<T>)
      return a < b;
    else
      return (a == a) & !(b <= a);
  }
};

/// Every instance takes the same number of steps, so that they can run in lanes.
template <class Index, class T, std::size_t N, class Less>
void search(const Lazy<T, 1>& sorted, const Lazy<T, N>& wanted, Buffer<std::int64_t, N>& result, Less& less,
            const std::source_location& where) {
  kernel(
      [&](Out<std::int64_t, N> position, Gather<T, 1, dsl::Unchecked> items, Stream<T, N> sought) {
        const auto precedes = [&](const Value<Index>& index) -> Value<bool> {
          return dsl::emit::convert<bool>(less(Value<T>(items[index]), Value<T>(sought)));
        };
        Var<Index> first = 0;
        Var<Index> count = items.template extent<Index>(0);
        while_([&] { return count > 1; },
               [&] {
                 const Value<Index> part = count >> 1;
                 first = select(precedes(first + part - 1), first + part, first);
                 count -= part;
               });
        position = select(precedes(first), first + 1, first);
      },
      where)(result, sorted, wanted);
}

} // namespace ordering

/// For each element of `stream`, the number of elements of `sorted` that are less: the first position at
/// which it could be inserted. `sorted` is in the order of `sort`, or of `less`, and is read in row-major
/// order.
template <any_stream Sorted, any_stream S, class Less = ordering::Ascending>
[[nodiscard]] Buffer<std::int64_t, S::rank>
lower_bound(const Sorted& sorted, const S& stream, Less less = {},
            const std::source_location& where = std::source_location::current()) {
  using T = ElementOf<S>;
  static_assert(std::is_same_v<ElementOf<Sorted>, T>,
                "rill: lower_bound needs two streams of one element type; map one through cast<T>(v)");
  static_assert(
      types::scalar<T> || !std::is_same_v<Less, ordering::Ascending>,
      "rill: only numbers have an order of their own; pass the comparator that sorted these elements");
  const Lazy<T, 1> items = launch::in_order(sorted);
  const Lazy<T, S::rank> wanted(launch::source_of(stream));
  Buffer<std::int64_t, S::rank> result(stream.shape(),
                                       items.source()->storage != nullptr ? items.device() : wanted.device());
  if (items.empty()) return result;
  if (launch::index_type(items.size()) == core::Type::I32)
    ordering::search<int>(items, wanted, result, less, where);
  else
    ordering::search<std::int64_t>(items, wanted, result, less, where);
  return result;
}

/// Wins over std::lower_bound, which a comparator such as std::greater brings in for two streams of one type.
template <template <class, std::size_t> class Kind, class T, std::size_t N, class Less>
  requires any_stream<Kind<T, N>>
[[nodiscard]] Buffer<std::int64_t, N>
lower_bound(const Kind<T, N>& sorted, const Kind<T, N>& stream, Less less,
            const std::source_location& where = std::source_location::current()) {
  return rill::lower_bound<Kind<T, N>, Kind<T, N>, Less>(sorted, stream, less, where);
}

} // namespace rill
