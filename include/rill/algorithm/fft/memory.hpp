#pragma once

// Where a transform's points and twiddle factors are kept.

#include <rill/algorithm/fft/complex.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

namespace rill::fourier {

/// The position `digit * step + offset`. Twiddle factors are tabled by digit and by offset, and not for each
/// position.
struct Spot {
  Index digit{};
  std::int64_t step = 1;
  std::int64_t offset = 0;

  [[nodiscard]] Index index() const { return digit * step + offset; }
};

/// Points that a kernel reads or writes.
class Sequence {
public:
  [[nodiscard]] virtual Complex get(const Spot& spot) const = 0;
  virtual void set(const Spot& spot, const Complex& value) const = 0;

protected:
  ~Sequence() = default;
};

/// A memory of the kernel with real or complex elements. Subscripts are trusted.
class Cells {
public:
  Cells(ir::Access access, core::Type type, bool is_complex, const core::Extents& extents)
      : type_(type), is_complex_(is_complex) {
    const std::int64_t scalar = core::size_of(type);
    const std::int64_t size = is_complex ? 2 * scalar : scalar;
    const std::uint8_t rank = static_cast<std::uint8_t>(extents.rank);
    ir::Builder& builder = ir::Builder::current();
    whole_ = builder.whole(builder.add_memory(
        {access, ir::Edge::Unchecked, rank, -1, size, scalar, size, extents.of}, ir::flag::uninitialised));
  }

  /// The address is computed outside the condition, where neighbouring accesses can share the work.
  [[nodiscard]] Complex read(std::span<const Index> position, const Condition& condition = {}) const {
    ir::Builder& builder = ir::Builder::current();
    const Ref place = element(position);
    return zero_unless(condition, type_, [&] {
      return Complex{{builder.load(place, type_, 0)},
                     {is_complex_ ? builder.load(place, type_, core::size_of(type_)) : Ref{}}};
    });
  }
  [[nodiscard]] Complex read(std::initializer_list<Index> position) const {
    return read(std::span(position));
  }

  void write(std::initializer_list<Index> position, const Complex& value,
             const Condition& condition = {}) const {
    ir::Builder& builder = ir::Builder::current();
    const Ref place = element(position);
    when(condition, [&] {
      builder.store(place, 0, node_of(value.re, type_));
      if (is_complex_) builder.store(place, core::size_of(type_), node_of(value.im, type_));
    });
  }

private:
  [[nodiscard]] Ref element(std::span<const Index> position) const {
    Ref place = whole_;
    for (const Index& index : position)
      place = ir::Builder::current().subscript(place, index.ref(), ir::flag::unchecked);
    return place;
  }

  core::Type type_;
  bool is_complex_;
  Ref whole_;
};

/// An Array or Shared of points. Real and imaginary parts lie apart, so SIMD lanes need no shuffles.
class Scratch final : public Sequence {
public:
  Scratch(ir::Access access, core::Type type, std::int64_t length)
      : re_(access, type, false, {1, {length}}), im_(access, type, false, {1, {length}}) {}

  [[nodiscard]] Complex get(const Spot& spot) const override {
    const Index at = spot.index();
    return {re_.read({at}).re, im_.read({at}).re};
  }
  void set(const Spot& spot, const Complex& value) const override {
    const Index at = spot.index();
    re_.write({at}, {value.re});
    im_.write({at}, {value.im});
  }

private:
  Cells re_;
  Cells im_;
};

/// The roots of unity that one kernel reads. The host computes each as the kernel's trace first asks for it.
class RootTable {
public:
  /// root(p * (digit * step + offset), order), for all p and digits below their counts.
  struct Block {
    std::int64_t order;
    std::int64_t ps;
    std::int64_t digits;
    std::int64_t step;
    std::int64_t offset;
    bool is_by_digit;

    friend bool operator==(const Block&, const Block&) = default;
  };

  /// SIMD lanes want a block's real parts before its imaginary ones; a GPU wants pairs.
  explicit RootTable(bool is_planar) : is_planar_(is_planar) {}

  [[nodiscard]] Complex read(const Cells& cells, const Block& block, const Index& p, const Index& digit) {
    const Index entry = block.is_by_digit ? p * block.digits + digit : digit * block.ps + p;
    const Index at = entry * (is_planar_ ? 1 : 2) + start_of(block);
    return {cells.read({at}).re, cells.read({at + (is_planar_ ? block.ps * block.digits : 1)}).re};
  }
  /// Gives up the numbers. Later traces of the same kernel find their places, and add none.
  std::vector<double> take() { return std::move(numbers_); }

private:
  std::int64_t start_of(const Block& block) {
    std::int64_t start = 0;
    for (const Block& known : blocks_) {
      if (known == block) return start;
      start += 2 * known.ps * known.digits;
    }
    blocks_.push_back(block);
    const std::int64_t count = block.ps * block.digits;
    numbers_.resize(static_cast<std::size_t>(start + 2 * count));
    double* const numbers = numbers_.data() + start;
    for (std::int64_t entry = 0; entry < count; ++entry) {
      const std::int64_t p = block.is_by_digit ? entry / block.digits : entry % block.ps;
      const std::int64_t digit = block.is_by_digit ? entry % block.digits : entry / block.ps;
      const std::complex<double> w = root(p * (digit * block.step + block.offset), block.order);
      numbers[is_planar_ ? entry : 2 * entry] = w.real();
      numbers[is_planar_ ? entry + count : 2 * entry + 1] = w.imag();
    }
    return start;
  }

  bool is_planar_;
  std::vector<Block> blocks_;
  std::vector<double> numbers_;
};

/// A table that a kernel takes as two parameters. A convolution reads the same entries on its way in and on
/// its way out, and a compiler that knew it would hold them all in registers meanwhile.
struct Twice {
  Twice(core::Type type, bool is_complex)
      : on_reading(ir::Access::Gather, type, is_complex, {1}),
        on_writing(ir::Access::Gather, type, is_complex, {1}) {}

  Cells on_reading;
  Cells on_writing;
};

/// A RootTable as one trace sees it.
struct Roots {
  RootTable& table;
  const Twice& cells;
  core::Type type;
  /// Neighbouring instances are in one team, and so have neighbouring digits.
  bool has_teams;

  /// value * root(p * k, order), for p below `ps`.
  [[nodiscard]] Complex rotate(const Complex& value, const Cells& from, const Index& p, std::int64_t ps,
                               const Spot& k, std::int64_t order) const {
    if (ps == 1) return value;
    const auto by_offset = [&](const Complex& a, std::int64_t offset) {
      return offset == 0 ? a : a * table.read(from, {order, ps, 1, 0, offset, false}, p, 0);
    };
    if (!k.digit.is_known())
      return by_offset(value, k.offset) *
             table.read(from, {order, ps, k.digit.high + 1, k.step, 0, has_teams}, p, k.digit);
    // A GPU multiplies faster than it loads.
    const std::int64_t whole = k.index().low;
    const std::int64_t part = has_teams ? whole % 4 : 0;
    return by_offset(by_offset(value, whole - part), part);
  }
};

} // namespace rill::fourier
