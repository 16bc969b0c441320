#pragma once

// A task's passes on one device, and the cache that keeps them between calls.

#include <rill/algorithm/fft/pass.hpp>
#include <rill/core/error.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace rill::fourier {

inline Device device_of(const launch::Placement& placement) {
  return Device(placement.queue->shared_from_this());
}

/// Runs a task on each row of the input, and gives rows of `output_length` elements.
inline launch::Elements run(const Task& task, const Input& input, const launch::Placement& placement,
                            const Numbers& numbers, const launch::Elements* gains = nullptr);

class Recipe {
public:
  Recipe(const Task& task, const launch::Placement& placement)
      : task_(task), device_(device_of(placement)), target_(placement.target),
        has_lanes_(uses_lanes(*target_)), size_(padded_length(task)),
        weights_(uploaded(device_, weights(), task.type, true)),
        gains_(is_chirped() ? chirp_gains() : weights_.reshaped({2, {1, weights_.count()}})) {
    const bool convolves = is_chirped() || task.kind == Task::Kind::Convolution;
    for (const Stage& stage : stages_of(pass_radices(size_, task.columns, task.type, *target_), convolves))
      passes_.emplace_back(task, size_, stage, *target_);
  }

  [[nodiscard]] bool serves(const Task& task, const launch::Placement& placement) const {
    return task == task_ && placement.target == target_ && uses_lanes(*target_) == has_lanes_ &&
           placement.queue == device_.queue().get();
  }
  /// Roughly, on the device and on the host.
  [[nodiscard]] std::int64_t bytes() const {
    return weights_.bytes() + gains_.bytes() + size_ +
           static_cast<std::int64_t>(passes_.size()) * trace_bytes;
  }

  launch::Elements run(Input input, const launch::Placement& placement, const Numbers& numbers,
                       const launch::Elements* gains) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const std::int64_t signals = input.rows();
    for (const Pass& pass : passes_)
      if (signals > pass.most_rows() / numbers.blocks)
        throw ShapeError("the shape " + core::to_string(input.extents) +
                         " has too many rows for one transform; transform it in parts, through views");
    const std::int64_t rows = signals * numbers.blocks;
    const bool gives_real =
        task_.kind == Task::Kind::FromHalf || (task_.kind == Task::Kind::Convolution && task_.is_folded);
    // Buffers of any rank share their programs.
    if (input.is_buffer() && input.source->elements.is_contiguous())
      input = {input.source->elements.reshaped({2, {signals, input.length()}}), task_.type};
    for (Pass& pass : passes_) {
      const launch::Elements output =
          &pass == &passes_.back()
              ? unwritten(device_, {2, {signals, numbers.output_length}}, task_.type, !gives_real)
              : unwritten(device_, {2, {rows, size_ * task_.columns}}, task_.type, true);
      pass.launch({input, placement, output, weights_, gains != nullptr ? *gains : gains_, numbers, rows});
      input = {output, task_.type};
    }
    return input.source->elements;
  }

private:
  static constexpr std::int64_t trace_bytes = 256 << 10;

  static std::int64_t padded_length(const Task& task) {
    const bool is_short = task.length <= most_points / task.columns;
    const std::int64_t size = !is_short || is_smooth(task.length)
                                  ? task.length
                                  : static_cast<std::int64_t>(std::bit_ceil(size_of(2 * task.length)));
    if (size > most_points / task.columns)
      throw ShapeError("a transform of " + std::to_string(task.length * task.columns) +
                       " points needs more than 2^30 with its padding; transform shorter pieces");
    return size;
  }

  [[nodiscard]] bool is_chirped() const { return size_ != task_.length; }
  [[nodiscard]] std::complex<double> chirp(std::int64_t j) const { return root(j * j, 2 * task_.length); }

  [[nodiscard]] std::vector<double> weights() const {
    std::vector<double> numbers;
    for (std::int64_t j = 0; j < (is_chirped() || task_.is_folded ? task_.length : 1); ++j) {
      const std::complex<double> w = is_chirped() ? chirp(j) : std::conj(root(j, 4 * task_.length));
      numbers.insert(numbers.end(), {w.real(), w.imag()});
    }
    return numbers;
  }

  /// Since 2jk = j^2 + k^2 - (k - j)^2, a transform is a convolution with the conjugate chirp, between two
  /// multiplications by the chirp.
  [[nodiscard]] launch::Elements chirp_gains() const {
    std::vector<double> numbers(size_of(2 * size_));
    for (std::int64_t j = 0; j < task_.length; ++j) {
      const std::complex<double> w = chirp(j);
      for (const std::int64_t at : {j, (size_ - j) % size_}) {
        numbers[size_of(2 * at)] = w.real();
        numbers[size_of(2 * at + 1)] = -w.imag();
      }
    }
    const launch::Elements taps = uploaded(device_, numbers, task_.type, true);
    return fourier::run({.type = task_.type, .length = size_}, {taps, task_.type},
                        launch::place(taps.storage().get()),
                        {.output_length = size_, .scale = 1 / static_cast<double>(size_)});
  }

  Task task_;
  Device device_;
  const core::Target* target_;
  bool has_lanes_;
  std::int64_t size_;
  launch::Elements weights_;
  launch::Elements gains_;
  /// Guards the passes.
  std::mutex mutex_;
  std::vector<Pass> passes_;
};

/// The recipes that were used last.
class Recipes {
public:
  std::shared_ptr<Recipe> find(const Task& task, const launch::Placement& placement) {
    std::unique_lock<std::mutex> lock(mutex_);
    for (std::size_t k = all_.size(); k-- > 0;) {
      if (!all_[k]->serves(task, placement)) continue;
      for (; k + 1 < all_.size(); ++k) all_[k].swap(all_[k + 1]);
      return all_.back();
    }
    // Making a recipe may run another.
    lock.unlock();
    std::shared_ptr<Recipe> made = std::make_shared<Recipe>(task, placement);
    lock.lock();
    std::int64_t bytes = 0;
    // One call may alternate between several, as fft2 does, so the latest are kept whatever their size.
    std::size_t first = all_.size() - std::min(all_.size(), latest_kept);
    while (first > 0 && (bytes += all_[first - 1]->bytes()) <= most_bytes) --first;
    all_.erase(all_.begin(), all_.begin() + static_cast<std::ptrdiff_t>(first));
    all_.push_back(made);
    return made;
  }

private:
  static constexpr std::size_t latest_kept = 3;
  /// Besides those and the newest.
  static constexpr std::int64_t most_bytes = 128 << 20;

  std::mutex mutex_;
  std::vector<std::shared_ptr<Recipe>> all_;
};

inline launch::Elements run(const Task& task, const Input& input, const launch::Placement& placement,
                            const Numbers& numbers, const launch::Elements* gains) {
  // Never destroyed, so that the destructors of statics may transform.
  static Recipes& recipes = *new Recipes;
  return recipes.find(task, placement)->run(input, placement, numbers, gains);
}

} // namespace rill::fourier
