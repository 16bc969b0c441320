#pragma once

#include <rill/dsl/arrays.hpp>
#include <rill/dsl/combine.hpp>
#include <rill/dsl/parameters.hpp>
#include <rill/dsl/variable.hpp>
#include <rill/dsl/warp.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace rill {

namespace dsl {

/// Reductions and scans over a group of `Size` instances, of which this one is number `rank`. Operands keep
/// their order, and `op` sees only values that instances gave.
template <class T, std::size_t Size, class Op>
class Collective {
public:
  Collective(const Value<int>& rank, const Op& op) : rank_(rank), op_(op) {}

  [[nodiscard]] Value<T> fold(const Value<T>& value, bool is_scan) const {
    if constexpr (Size % core::warp_size == 0) {
      if (emit::has_warps(Size)) return by_warps(value, is_scan);
    }
    return by_chunks(value, is_scan);
  }

private:
  static constexpr int size = static_cast<int>(Size);

  static void barrier() { ir::Builder::current().synchronise(ir::Op::Barrier); }

  [[nodiscard]] Value<T> by_warps(const Value<T>& value, bool is_scan) const {
    constexpr int last_lane = core::warp_size - 1;
    constexpr int warps = size / core::warp_size;
    const Value<int> lane = rank_ & last_lane;
    const Value<int> warp = rank_ >> std::countr_zero(unsigned{core::warp_size});
    Var<T> own = emit::warp_scan(value, lane, core::warp_size, op_);
    if (warps == 1) return is_scan ? own.rill_value() : emit::warp_shuffle<T>(own, last_lane);

    const Indexer<T, 1, Mode::Update> totals =
        emit::unchecked(Shared<T, Size / core::warp_size>(Uninitialised{}));
    if_(lane == last_lane, [&] { totals[warp] = own; });
    barrier();
    const Value<T> total = totals[min(lane, warps - 1)];
    // The next pass of a loop writes the same cells.
    barrier();
    const Value<T> running = emit::warp_scan(total, lane, warps, op_);
    if (!is_scan) return emit::warp_shuffle(running, warps - 1);
    const Value<T> before = emit::warp_shuffle(running, max(warp - 1, 0));
    if_(warp > 0, [&] { own = op_(before, own.rill_value()); });
    return own;
  }

  /// One instance folds each chunk, then one folds the chunks' totals. A CPU runs a group's instances in
  /// turn, so it is fastest with a single chunk.
  [[nodiscard]] Value<T> by_chunks(const Value<T>& value, bool is_scan) const {
    const core::Target& target = ir::Builder::current().target();
    const int length = target.is_cpu && target.plan != Plan::Gpu ? size : 1 << (std::bit_width(Size) / 2);
    const int chunks = (size + length - 1) / length;
    const Indexer<T, 1, Mode::Update> cells = emit::unchecked(Shared<T, Size>(Uninitialised{}));
    const auto last_of = [&](const Value<int>& chunk) -> Value<int> {
      return min(chunk * length + length, size) - 1;
    };
    const auto scan = [&](const Value<int>& first, const Value<int>& limit, const auto& cell) {
      Var<T> total = cells[cell(first)];
      for (const Value<int>& i : range(first + 1, limit)) {
        total = op_(total.rill_value(), cells[cell(i)].rill_value());
        if (is_scan) cells[cell(i)] = total;
      }
      if (!is_scan) cells[cell(limit - 1)] = total;
    };

    cells[rank_] = value;
    barrier();
    if_(rank_ < chunks,
        [&] { scan(rank_ * length, last_of(rank_) + 1, [](const Value<int>& i) { return i; }); });
    barrier();
    if (chunks > 1) {
      if_(rank_ == 0, [&] { scan(0, chunks, last_of); });
      barrier();
    }
    Var<T> result = cells[is_scan ? rank_ : Value<int>(size - 1)];
    if (is_scan && chunks > 1) {
      const Value<int> chunk = rank_ / length;
      if_((chunk > 0) & (rank_ != last_of(chunk)),
          [&] { result = op_(cells[chunk * length - 1].rill_value(), result.rill_value()); });
    }
    // The next pass of a loop writes the same cells.
    barrier();
    return result;
  }

  Value<int> rank_;
  const Op& op_;
};

/// The type in which `op` folds a T: T, unless `op` promotes it as Sum does a `bool` or a byte.
template <class T, class Op>
using Folded = TypeOf<std::invoke_result_t<const Op&, Value<T>, Value<T>>>;

} // namespace dsl

/// The instance's group, of extents `E...`. The domain must be a multiple of them, and every instance of the
/// group must reach each barrier, reduction and scan.
template <std::size_t... E>
class Group : public KernelObject {
  static constexpr std::size_t rank = sizeof...(E);
  static_assert(
      rank >= 1 && rank <= core::max_rank && ((E > 0) && ...),
      "rill: a Group needs one positive extent for each dimension of the domain, as in Group<16, 16>");

public:
  explicit Group(dsl::Unset /*seed*/) {
    ir::Builder::current().set_group({rank, {static_cast<std::int64_t>(E)...}});
  }

  /// The number of instances, on the host.
  static constexpr int size() { return static_cast<int>((E * ...)); }

  /// The group's position among groups.
  template <class I = int>
  [[nodiscard]] dsl::Position<I, rank> id() const {
    return dsl::Position<I, rank>([](ir::Builder& builder, std::size_t dimension, core::Type type) {
      return builder.group_position(dimension, type);
    });
  }

  /// The instance's position within the group.
  [[nodiscard]] dsl::Position<int, rank> local() const {
    return dsl::Position<int, rank>([](ir::Builder& builder, std::size_t dimension, core::Type /*type*/) {
      return builder.local_position(dimension);
    });
  }

  /// The instance's row-major number within the group.
  [[nodiscard]] Value<int> local_index() const {
    constexpr std::array<std::int64_t, rank> extents{E...};
    ir::Builder& builder = ir::Builder::current();
    ir::Ref number = builder.local_position(0);
    for (std::size_t d = 1; d < rank; ++d) {
      number = builder.apply(ir::Op::Mul, number, builder.constant(core::Type::I32, extents[d]));
      number = builder.apply(ir::Op::Add, number, builder.local_position(d));
    }
    return dsl::emit::wrap<int>(number);
  }

  /// Waits for the whole group, and makes its writes to Shared visible.
  void barrier() const { ir::Builder::current().synchronise(ir::Op::Barrier); }

  /// Folds the group's values in row-major order, and gives every instance the result.
  template <class X, class Op = Sum>
  [[nodiscard]] auto reduce(const X& value, const Op& op = {}) const {
    return fold(value, op, false);
  }

  /// The fold of the values up to and including this instance's.
  template <class X, class Op = Sum>
  [[nodiscard]] auto scan(const X& value, const Op& op = {}) const {
    return fold(value, op, true);
  }

private:
  template <class X, class Op>
  [[nodiscard]] auto fold(const X& value, const Op& op, bool is_scan) const {
    using T = dsl::Folded<dsl::Natural<X>, Op>;
    return dsl::Collective<T, (E * ...), Op>(local_index(), op).fold(dsl::emit::accept<T>(value), is_scan);
  }
};

} // namespace rill
