#pragma once

#include "harness/bytes.hpp"
#include "harness/trial.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bench {

enum class Role : std::uint8_t { Value, In, Out, InOut };

struct Argument {
  Role role;
  /// The value, or the array's contents before the first run.
  Bytes bytes;
  /// The array's outermost extent.
  std::int64_t outer = 0;

  [[nodiscard]] bool is_array() const { return role != Role::Value; }
  [[nodiscard]] bool is_written() const { return role == Role::Out || role == Role::InOut; }
};

/// How near to the reference the outputs must be.
struct Tolerance {
  enum class Unit : std::uint8_t { Float, Bits8, Bits16, Bits32 };

  Unit unit = Unit::Float;
  /// For floats, relative to the larger of 1 and the reference. For the others, a difference.
  double error = 1e-5;
  /// The share of units that may be further off, where a rounding can change a decision.
  double outliers = 0;
};

/// One launch of a kernel of peers/kernels/, in a form that each peer can run.
struct Problem {
  /// Outermost first; one to three extents.
  std::vector<int> domain;
  /// Sizes that Rill's kernel takes from its buffers. The peers get them as last arguments.
  std::vector<int> sizes = {};
  Tolerance tolerance = {};
  /// The group's extents, innermost first, if the kernel depends on them.
  std::array<std::size_t, 2> group = {};
  /// Instances write other elements than their own.
  bool scatters = false;
  std::string kernel = {};
  std::vector<Argument> arguments = {};

  /// The reference's arrays, and the slices of the outermost dimension for which they were computed.
  mutable std::vector<Bytes> expected = {};
  mutable std::vector<std::array<int, 2>> expected_slices = {};
};

/// The parameters of a kernel of peers/kernels/, as pointers to their values.
class Parameters {
public:
  /// `arrays` holds an address or a handle for each of the problem's arguments that is an array.
  Parameters(const Problem& problem, std::vector<void*> arrays);
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  /// Host peers run this part of the outermost dimension.
  void set_slice(int begin, int end);
  [[nodiscard]] int planes() const { return extents_[0]; }
  [[nodiscard]] int rows() const { return extents_[1]; }
  [[nodiscard]] int cols() const { return extents_[2]; }
  [[nodiscard]] std::span<void*> values() { return values_; }
  [[nodiscard]] std::span<const std::size_t> sizes() const { return sizes_; }

private:
  void add(const void* value, std::size_t size);

  std::array<int, 5> extents_{1, 1, 1, 0, 0};
  std::vector<void*> arrays_;
  std::vector<void*> values_;
  std::vector<std::size_t> sizes_;
};

/// A contender that holds a copy of a problem's arrays, and is checked against the reference.
class ProblemTrial : public QueuedTrial {
public:
  explicit ProblemTrial(const Problem& problem) : problem_(problem) {}

  void reset() override;
  void check() override;

protected:
  [[nodiscard]] const Problem& problem() const { return problem_; }
  virtual void upload(std::size_t argument, std::span<const std::byte> bytes) = 0;
  virtual void download(std::size_t argument, std::span<std::byte> bytes) = 0;

private:
  const Problem& problem_;
  bool has_inputs_ = false;
};

} // namespace bench
