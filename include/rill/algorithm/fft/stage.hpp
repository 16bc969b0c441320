#pragma once

// Stockham's algorithm. A stage's butterfly is itself any transform, so the same stage serves as a pass over
// a buffer, a sweep over Shared memory and a loop of one instance.

#include <rill/algorithm/fft/butterfly.hpp>
#include <rill/algorithm/fft/factors.hpp>
#include <rill/algorithm/fft/memory.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rill::fourier {

/// The ends of a transform. With gains, the output is the transform of conj(gains * the transform of the
/// input), which is a cyclic convolution but for a conjugate and a scale.
struct Ports {
  const Sequence* input = nullptr;
  const Sequence* output = nullptr;
  const Sequence* gains = nullptr;
};

/// `stride * count` butterflies. Butterfly (q, p) reads its points spread over the whole sequence, and writes
/// them packed together and rotated.
struct Stage {
  /// A convolution goes forward, applies its gains in the middle, and comes back through the mirror image of
  /// each stage, so it never has to put its spectrum in order.
  enum class Role : std::uint8_t { Forward, Middle, Mirror };

  std::int64_t radix = 1;
  std::int64_t stride = 1;
  std::int64_t count = 1;
  /// Between one p and the next, on the spread and on the packed side. Scratch memory may pad them.
  std::int64_t spread_pitch = 1;
  std::int64_t packed_pitch = 1;
  Role role = Role::Forward;
  /// How many stages come before its forward form.
  std::size_t depth = 0;

  [[nodiscard]] std::int64_t butterflies() const { return stride * count; }
  [[nodiscard]] bool reads_packed() const { return role == Role::Mirror; }
  [[nodiscard]] bool writes_packed() const { return role == Role::Forward; }
  [[nodiscard]] bool is_first() const { return depth == 0 && role != Role::Mirror; }
  [[nodiscard]] bool is_last() const { return role == Role::Forward ? count == 1 : depth == 0; }
  /// Which of two scratch memories it reads and writes.
  [[nodiscard]] std::size_t source() const { return (reads_packed() ? depth : depth + 1) % 2; }
  [[nodiscard]] std::size_t target() const { return (writes_packed() ? depth : depth + 1) % 2; }
};

using Stages = std::vector<Stage>;

/// `pitch(stage)` gives the packed pitch of each stage that writes to scratch memory.
template <class Pitch>
Stages stages_of(const Factors& radices, bool convolves, const Pitch& pitch) {
  Stage stage;
  for (const std::int64_t radix : radices) stage.count *= radix;
  Stages stages;
  for (const std::int64_t radix : radices) {
    stage.radix = radix;
    stage.count /= radix;
    stage.packed_pitch = stage.count == 1 ? stage.stride * radix : pitch(stage);
    stages.push_back(stage);
    stage.stride *= radix;
    stage.spread_pitch = stage.packed_pitch;
    ++stage.depth;
  }
  if (!convolves) return stages;
  stages.back().role = Stage::Role::Middle;
  for (std::size_t depth = radices.size() - 1; depth-- > 0;) {
    stages.push_back(stages[depth]);
    stages.back().role = Stage::Role::Mirror;
  }
  return stages;
}

inline Stages stages_of(const Factors& radices, bool convolves) {
  return stages_of(radices, convolves, [](const Stage& stage) { return stage.stride * stage.radix; });
}

/// The points of one butterfly, as a part of the whole sequence.
class Part final : public Sequence {
public:
  Part(const Sequence* whole, const Stage& stage, bool is_packed, const Index& q, const Index& p,
       const Roots& roots)
      : whole_(whole), first_(q + p * (is_packed ? stage.packed_pitch : stage.spread_pitch)),
        step_(is_packed ? stage.stride : stage.spread_pitch * stage.count), p_(p),
        ps_(is_packed ? stage.count : 1), order_(stage.radix * stage.count), roots_(roots) {}

  [[nodiscard]] Spot in_whole(const Spot& spot) const {
    return {first_ + spot.digit * (spot.step * step_), 1, spot.offset * step_};
  }
  [[nodiscard]] Complex get(const Spot& spot) const override {
    return roots_.rotate(whole_->get(in_whole(spot)), roots_.cells.on_reading, p_, ps_, spot, order_);
  }
  void set(const Spot& spot, const Complex& value) const override {
    whole_->set(in_whole(spot), roots_.rotate(value, roots_.cells.on_writing, p_, ps_, spot, order_));
  }

private:
  const Sequence* whole_;
  Index first_;
  std::int64_t step_;
  Index p_;
  std::int64_t ps_;
  std::int64_t order_;
  const Roots& roots_;
};

/// The ends of butterfly (q, p) of a stage.
struct Wings {
  Wings(const Stage& stage, const Ports& whole, const Index& q, const Index& p, const Roots& roots)
      : input(whole.input, stage, stage.reads_packed(), q, p, roots),
        output(whole.output, stage, stage.writes_packed(), q, p, roots),
        gains(whole.gains, stage, true, q, p, roots), has_gains(stage.role == Stage::Role::Middle) {}
  Wings(const Stage& stage, const Ports& whole, const Index& number, const Roots& roots)
      : Wings(stage, whole, number % stage.stride, number / stage.stride, roots) {}

  [[nodiscard]] Ports ports() const { return {&input, &output, has_gains ? &gains : nullptr}; }

  Part input;
  Part output;
  Part gains;
  bool has_gains;
};

constexpr std::size_t size_of(std::int64_t count) { return static_cast<std::size_t>(count); }

/// A whole transform in straight-line code. It reads all its points, in order, before it writes any.
inline void transform_in_registers(std::int64_t length, const Ports& ports) {
  Points points(size_of(length));
  for (std::int64_t j = 0; j < length; ++j) points[size_of(j)] = ports.input->get({.offset = j});
  points = butterfly(points);
  if (ports.gains != nullptr) {
    for (std::int64_t k = 0; k < length; ++k)
      points[size_of(k)] = conjugate(points[size_of(k)] * ports.gains->get({.offset = k}));
    points = butterfly(points);
  }
  for (std::int64_t k = 0; k < length; ++k) ports.output->set({.offset = k}, points[size_of(k)]);
}

} // namespace rill::fourier
