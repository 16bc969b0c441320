#pragma once

// What a kernel does between its buffers and its transform: padding, blocks, half spectra, Bluestein's chirp
// and the conjugates of an inverse. None of these costs a pass over memory.

#include <rill/algorithm/fft/input.hpp>
#include <rill/algorithm/fft/memory.hpp>
#include <rill/algorithm/fft/task.hpp>
#include <rill/launch/reader.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace rill::fourier {

/// The parameters of each kernel, as one trace sees them. `Pass::launch` supplies them in this order.
struct Parameters {
  /// `size` is the length of the transform: the task's, or Bluestein's padded one.
  Parameters(const Task& of, std::int64_t size, const Input& data, launch::Reader& reader, bool gives_complex)
      : task(of), is_chirped(size != of.length), input(reader), buffer(declare(data, reader)),
        output(ir::Access::Scatter, of.type, gives_complex, {2}),
        gains(ir::Access::Gather, of.type, true, {2}), weights(of.type, true), roots(of.type, false),
        rows(argument(1)), last_gains(argument(0)), length(argument(size / 4 + 1, size / 2)),
        input_length(argument(1)), output_length(argument(1)), blocks(argument(1)), step(argument(0)),
        lead(argument(0)), extents{argument(1), argument(1)}, sign(real_argument()), scale(real_argument()) {
    // Lengths that pad to one size share their programs.
    if (!is_chirped) length = size;
    if (task.kind != Task::Kind::Convolution) blocks = 1;
  }

  /// Element `at` of a row of the input where the condition holds, and elsewhere zero.
  [[nodiscard]] Complex read(const Index& row, const Index& at, const Condition& condition = {}) const {
    const std::size_t rank = input.source().extents.rank;
    std::array<Index, core::max_rank> position{row};
    for (std::size_t d = rank - 1; d-- > 1;) {
      position[d] = position[0] % extents[d - 1];
      position[0] = position[0] / extents[d - 1];
    }
    position[rank - 1] = at;
    if (buffer) return buffer->read({position.data(), rank}, condition);
    return zero_unless(condition, task.type, [&] {
      std::array<Ref, core::max_rank> subscripts{};
      for (std::size_t d = 0; d < rank; ++d) subscripts[d] = position[d].ref();
      std::array<Ref, 2> leaves{};
      input.read({subscripts.data(), rank}, leaves.data());
      return Complex{{leaves[0]}, {leaves[1]}};
    });
  }

  const Task& task;
  bool is_chirped;

  const launch::Reader& input;
  /// Stands in for the reader, unless the input is lazy.
  std::optional<Cells> buffer;
  Cells output;
  Cells gains;
  /// The chirp, or the factors that fold a real block.
  Twice weights;
  Twice roots;

  /// Each block counts as a row.
  Index rows;
  Index last_gains;
  Index length;
  Index input_length;
  Index output_length;
  Index blocks;
  Index step;
  Index lead;
  /// The input's extents between its first and its last.
  std::array<Index, 2> extents;
  Real sign;
  Real scale;

private:
  static std::optional<Cells> declare(const Input& data, launch::Reader& reader) {
    if (data.is_buffer()) return Cells(ir::Access::Gather, data.type, data.is_complex, {data.extents.rank});
    reader.declare(0);
    return std::nullopt;
  }
  static Index argument(std::int64_t low, std::int64_t high = most_points) {
    return {ir::Builder::current().argument(core::Type::I32), low, high};
  }
  [[nodiscard]] Real real_argument() const { return {ir::Builder::current().argument(task.type)}; }
};

/// One row, block or column in the buffers of a kernel. The first and the last kernel of a task work on the
/// user's data, and the others on plain points.
class Line final : public Sequence {
public:
  Line(const Parameters& given, const Index& row, const Index& column, bool is_first, bool is_last)
      : given_(given), task_(given.task), row_(row), column_(column), is_first_(is_first), is_last_(is_last),
        signal_(row / given.blocks), start_(row % given.blocks * given.step - given.lead),
        kept_(lesser(given.step, given.output_length - (start_ + given.lead))) {}

  [[nodiscard]] Complex get(const Spot& spot) const override {
    const Index at = spot.index();
    if (!is_first_) return given_.read(row_, place(at));
    if (task_.has_blocks()) {
      if (!task_.is_folded) return sample(at);
      return folded({sample(at).re, sample(at + task_.length).re}, spot, given_.weights.on_reading);
    }
    return zero_unless(at < given_.length, task_.type, [&] {
      const Complex x = task_.kind == Task::Kind::FromHalf ? mirrored(at) : given_.read(row_, place(at));
      const Complex turned{x.re, x.im * given_.sign};
      return given_.is_chirped ? turned * given_.weights.on_reading.read({at}) : turned;
    });
  }

  void set(const Spot& spot, const Complex& value) const override {
    const Index at = spot.index();
    if (!is_last_) return given_.output.write({row_, place(at)}, value);
    if (task_.kind == Task::Kind::Convolution) {
      if (!task_.is_folded) return put_sample(at, conjugate(value));
      const Complex pair = conjugate(folded(value, spot, given_.weights.on_writing));
      put_sample(at, {pair.re});
      return put_sample(at + task_.length, {pair.im});
    }
    when(at < (task_.kind == Task::Kind::ToHalf ? given_.length / 2 + 1 : given_.length), [&] {
      const Complex y = given_.is_chirped ? conjugate(value) * given_.weights.on_writing.read({at}) : value;
      given_.output.write({row_, place(at)}, {y.re * given_.scale, y.im * (given_.scale * given_.sign)});
    });
  }

  [[nodiscard]] const Index& signal() const { return signal_; }

private:
  [[nodiscard]] Index place(const Index& at) const { return at * task_.columns + column_; }

  /// A point of the spectrum of a real signal, from its first half.
  [[nodiscard]] Complex mirrored(const Index& at) const {
    const Index opposite = given_.length - at;
    const Complex x = given_.read(row_, lesser(at, opposite));
    const auto if_so = [&](const Condition& condition) {
      return zero_unless(condition, task_.type, [&] { return Complex{x.im}; }).re;
    };
    // Points that are their own opposites are real, whatever the input holds.
    return {x.re, if_so((Index(0) < at) & (at < opposite)) - if_so(opposite < at)};
  }

  /// value * root(-position, 4 * length)
  [[nodiscard]] Complex folded(const Complex& value, const Spot& spot, const Cells& weights) const {
    const std::int64_t turn = 4 * task_.length;
    return rotated(value * weights.read({spot.digit * spot.step}), turn - spot.offset, turn);
  }

  [[nodiscard]] Complex sample(const Index& at) const {
    return given_.read(signal_, start_ + at, is_within(start_ + at, given_.input_length));
  }

  void put_sample(const Index& at, const Complex& value) const {
    given_.output.write({signal_, start_ + at}, value, is_within(at - given_.lead, kept_));
  }

  const Parameters& given_;
  const Task& task_;
  Index row_;
  Index column_;
  bool is_first_;
  bool is_last_;
  /// The row of the user's data that a block is cut from, and where in it.
  Index signal_;
  Index start_;
  /// How many outputs it gives.
  Index kept_;
};

/// The spectrum that a line is multiplied by: its signal's own, or the one that all share.
class Gains final : public Sequence {
public:
  Gains(const Parameters& given, const Line& line)
      : cells_(given.gains), row_(given.is_chirped ? 0 : lesser(line.signal(), given.last_gains)) {}

  [[nodiscard]] Complex get(const Spot& spot) const override { return cells_.read({row_, spot.index()}); }
  void set(const Spot& spot, const Complex& value) const override {
    cells_.write({row_, spot.index()}, value);
  }

private:
  const Cells& cells_;
  Index row_;
};

} // namespace rill::fourier
