#pragma once

// Convolution term by term, for taps so few, or rows so short, that a transform would be mostly padding.

#include <rill/algorithm/fft/complex.hpp>
#include <rill/algorithm/fft/input.hpp>
#include <rill/algorithm/untyped/memory.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace rill::fourier {

inline bool suits_direct_sum(const Input& signal, const Input& taps) {
  constexpr std::int64_t few_taps = 8;
  constexpr std::int64_t short_row = 64;
  // A lazy sample is computed again for each tap.
  constexpr std::int64_t most_operations = 256;
  return signal.length() + taps.length() <= short_row ||
         (taps.length() <= few_taps && signal.source->cost.operations * taps.length() <= most_operations);
}

inline launch::Elements convolve_directly(const Input& signal, const Input& taps,
                                          const core::Extents& extents, const Device& device) {
  using untyped::Word;
  const types::Description& type = *(signal.is_complex ? signal : taps).source->type;
  launch::Elements result = launch::Draft::scratch(device, extents, type);
  launch::Reader samples(signal.source, false);
  launch::Reader weights(taps.source, false);
  launch::Draft draft(result.storage().get());
  draft.add(samples);
  draft.add(weights);
  ir::Builder& builder = draft.builder();
  const core::Type index = launch::index_type(extents.count());
  const std::size_t last = extents.rank - 1;
  std::array<Ref, core::max_rank> position{};
  for (std::size_t d = 0; d <= last; ++d) position[d] = builder.position(d, index);
  const Word column{position[last]};
  const Word length{draft.argument(index, signal.length())};
  const auto read = [&](const launch::Reader& reader, Word place) {
    std::array<Ref, 2> parts{};
    position[last] = place.ref;
    reader.read(std::span(position).first(extents.rank).last(reader.source().extents.rank), parts.data());
    return Complex{{parts[0]}, {parts[1]}};
  };

  const untyped::Holder total(untyped::zeros(untyped::types_of(type)));
  untyped::loop(column.like(0), {builder.literal(index, taps.length())}, [&](Word tap) {
    untyped::when((column >= tap) & (column - tap < length), [&] {
      untyped::Item sum = *total;
      const Complex a = read(samples, column - tap);
      const Complex b = read(weights, tap);
      sum[0] = node_of(fused(a.re, b.re, fused(-a.im, b.im, {sum[0]})), signal.type);
      if (sum.size() == 2) sum[1] = node_of(fused(a.re, b.im, fused(a.im, b.re, {sum[1]})), signal.type);
      total.set(sum);
    });
  });
  untyped::store(type, builder.own(draft.add(result, type, ir::Access::Out)), *total);
  static launch::KernelState& state = *new launch::KernelState(__FILE__, __LINE__);
  draft.run(state, extents);
  return result;
}

} // namespace rill::fourier
