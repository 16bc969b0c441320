#pragma once

#include <rill/algorithm/fft/operations.hpp>

#include <rill/algorithm/fft/direct.hpp>
#include <rill/algorithm/fft/recipe.hpp>

#include <algorithm>
#include <bit>
#include <string>

namespace rill::fourier {

namespace detail {

inline void require_points(const core::Extents& extents, std::size_t dimensions, const char* name) {
  for (std::size_t d = extents.rank - dimensions; d < extents.rank; ++d)
    if (extents.of[d] == 0)
      throw ShapeError(std::string(name) + " needs a length of 1 or more, but the shape " +
                       core::to_string(extents) + " has a length of 0");
}

inline core::Extents with_length(core::Extents extents, std::int64_t length) {
  extents.of[extents.rank - 1] = length;
  return extents;
}

/// Runs a task that needs no blocks.
inline launch::Elements run_whole(const Task& task, const Input& input, std::int64_t output_length,
                                  bool is_inverse) {
  const launch::Placement placement = launch::place(input.source->storage);
  const core::Extents extents = with_length(input.extents, output_length);
  if (input.rows() == 0)
    return {device_of(placement), extents, element_of(task.type, task.kind != Task::Kind::FromHalf)};
  const Numbers numbers{.output_length = output_length,
                        .scale = is_inverse ? 1 / static_cast<double>(task.length) : 1,
                        .is_inverse = is_inverse};
  return run(task, input, placement, numbers).reshaped(extents);
}

/// Sets the length of `task` to the cheapest for overlap-save, and gives the blocks that it makes.
inline Numbers choose_blocks(Task& task, std::int64_t samples, std::int64_t taps,
                             const core::Target& target) {
  constexpr std::int64_t shortest = 256;
  // Blocks that start on a cache line stay on them.
  constexpr std::int64_t line = 16;
  const std::int64_t outputs = samples + taps - 1;
  Numbers best;
  std::int64_t least = 0;
  for (std::int64_t length = shortest;; length *= 2) {
    const std::int64_t window = task.is_folded ? 2 * length : length;
    const std::int64_t lead = window >= outputs ? 0 : divide_up(taps - 1, line) * line;
    if (lead >= window) continue;
    const std::int64_t blocks = divide_up(outputs, window - lead);
    // In steps of radix 2. Each pass over memory costs about eight.
    const std::int64_t steps =
        std::countr_zero(size_of(length)) + (length <= longest_row(target, task.type) ? 8 : 24);
    if (const std::int64_t cost = blocks * length * steps; least == 0 || cost < least) {
      least = cost;
      task.length = length;
      best = {samples, outputs, blocks, window - lead, lead};
    }
    if (blocks == 1) return best;
  }
}

} // namespace detail

RILL_DECL launch::Elements transform(const Input& input, bool is_inverse) {
  detail::require_points(input.extents, 1, is_inverse ? "ifft" : "fft");
  return detail::run_whole({.type = input.type, .length = input.length()}, input, input.length(), is_inverse);
}

RILL_DECL launch::Elements transform_matrices(const Input& input, bool is_inverse) {
  const core::Extents& extents = input.extents;
  detail::require_points(extents, 2, is_inverse ? "ifft2" : "fft2");
  const Task columns{.type = input.type, .length = extents.of[extents.rank - 2], .columns = input.length()};
  const std::int64_t points = columns.length * columns.columns;
  const launch::Elements rows =
      transform(input, is_inverse).reshaped({2, {extents.count() / points, points}});
  return detail::run_whole(columns, {rows, input.type}, points, is_inverse).reshaped(extents);
}

RILL_DECL launch::Elements to_half_spectrum(const Input& input) {
  detail::require_points(input.extents, 1, "rfft");
  return detail::run_whole({Task::Kind::ToHalf, input.type, input.length()}, input, input.length() / 2 + 1,
                           false);
}

RILL_DECL launch::Elements from_half_spectrum(const Input& input, std::int64_t length) {
  detail::require_points(input.extents, 1, "irfft");
  const std::int64_t even = 2 * (input.length() - 1);
  if (length < 1 || length / 2 != even / 2)
    throw ShapeError("irfft cannot make a length of " + std::to_string(length) +
                     " from the spectrum of shape " + core::to_string(input.extents) +
                     "; its rows fit a length of " + (even == 0 ? "" : std::to_string(even) + " or ") +
                     std::to_string(even + 1));
  return detail::run_whole({Task::Kind::FromHalf, input.type, length}, input, length, true);
}

RILL_DECL launch::Elements convolution(const Input& signal, const Input& taps) {
  detail::require_points(signal.extents, 1, "convolve");
  detail::require_points(taps.extents, 1, "convolve");
  const auto refusal = [&](const char* cause) {
    return ShapeError("cannot convolve the shape " + core::to_string(signal.extents) +
                      " with taps of shape " + core::to_string(taps.extents) + ": " + cause);
  };
  if (taps.extents.rank != 1 && detail::with_length(taps.extents, signal.length()) != signal.extents)
    throw refusal("give one row of taps for all rows, or one for each");
  if (signal.length() > most_points / 2 - taps.length())
    throw refusal("their lengths add up to more than 2^29; convolve shorter pieces and add the results");

  const runtime::Storage* const storage =
      signal.source->storage != nullptr ? signal.source->storage : taps.source->storage;
  const launch::Placement placement = launch::place(storage);
  if (taps.source->storage != nullptr && &taps.source->storage->queue() != placement.queue)
    throw DeviceError("convolve was given a signal and taps on different devices or queues; copy() one to a "
                      "buffer on the other's");

  Task task{
      .kind = Task::Kind::Taps, .type = signal.type, .is_folded = !signal.is_complex && !taps.is_complex};
  const Numbers numbers = detail::choose_blocks(task, signal.length(), taps.length(), *placement.target);
  const core::Extents extents = detail::with_length(signal.extents, numbers.output_length);
  if (signal.rows() == 0) return {device_of(placement), extents, element_of(task.type, !task.is_folded)};
  if (suits_direct_sum(signal, taps)) return convolve_directly(signal, taps, extents, device_of(placement));
  const launch::Elements gains = run(task, taps, placement,
                                     {.input_length = taps.length(),
                                      .output_length = task.length,
                                      .scale = 1 / static_cast<double>(task.length)});
  task.kind = Task::Kind::Convolution;
  return run(task, signal, placement, numbers, &gains).reshaped(extents);
}

} // namespace rill::fourier
