#include "harness/problem.hpp"

#include "peers/host_kernels.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

/// A GPU does in milliseconds what takes the host minutes, so the reference starts no slice after this long.
constexpr std::chrono::milliseconds reference_time{300};

/// Whether the outputs of a slice of the domain are the same slice of each written array.
bool is_sliceable(const Problem& problem) {
  return std::ranges::all_of(problem.arguments,
                             [&](const Argument& argument) {
                               return !argument.is_written() || argument.outer == problem.domain.front();
                             }) &&
         problem.group[0] == 0 && !problem.scatters;
}

/// Where the part of a written array that belongs to this outermost position starts.
std::size_t offset_in(const Problem& problem, const Bytes& array, int position) {
  return array.size() * static_cast<std::size_t>(position) / static_cast<std::size_t>(problem.domain.front());
}

void compute_slice(const Problem& problem, int begin, int end) {
  std::vector<void*> arrays;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Bytes& first = problem.arguments[i].bytes;
    Bytes& expected = problem.expected[i];
    arrays.push_back(expected.empty() ? const_cast<std::byte*>(first.data()) : expected.data());
    const std::size_t from = offset_in(problem, expected, begin);
    std::copy_n(first.data() + from, offset_in(problem, expected, end) - from, expected.data() + from);
  }
  Parameters parameters(problem, arrays);
  parameters.set_slice(begin, end);
  reference_kernels().at(problem.kernel)(parameters.values());
}

void compute_reference(const Problem& problem) {
  for (const Argument& argument : problem.arguments)
    problem.expected.emplace_back(argument.is_written() ? argument.bytes.size() : 0);

  const std::size_t outer = static_cast<std::size_t>(problem.domain.front());
  const std::size_t slices = is_sliceable(problem) ? std::min<std::size_t>(outer, 1024) : 1;
  const std::chrono::steady_clock::time_point stop = std::chrono::steady_clock::now() + reference_time;
  std::mutex mutex;
  in_parallel(slices, [&](std::size_t i) {
    if (i >= 2 && std::chrono::steady_clock::now() > stop) return;
    // The last slice, the first, and then the others, spread by a prime step that is larger than their count.
    const std::size_t slice = i == 0 ? slices - 1 : (i - 1) * 1657 % (slices - 1);
    const int begin = static_cast<int>(outer * slice / slices);
    const int end = static_cast<int>(outer * (slice + 1) / slices);
    compute_slice(problem, begin, end);
    const std::lock_guard lock(mutex);
    problem.expected_slices.push_back({begin, end});
  });
}

struct Differences {
  std::size_t compared = 0;
  std::size_t count = 0;
  std::string first;
};

template <class Unit>
void compare(const std::byte* actual, const std::byte* expected, std::size_t begin, std::size_t end,
             double error, Differences& differences) {
  differences.compared += (end - begin) / sizeof(Unit);
  if (std::memcmp(actual + begin, expected + begin, end - begin) == 0) return;
  for (std::size_t at = begin; at < end; at += sizeof(Unit)) {
    if (std::memcmp(actual + at, expected + at, sizeof(Unit)) == 0) continue;
    const auto read = [at](const std::byte* bytes) {
      Unit unit;
      std::memcpy(&unit, bytes + at, sizeof(Unit));
      return static_cast<double>(unit);
    };
    const double scale = std::is_floating_point_v<Unit> ? std::max(1.0, std::abs(read(expected))) : 1;
    if (std::abs(read(actual) - read(expected)) <= error * scale || differences.count++ > 0) continue;
    std::ostringstream text;
    text << "number " << at / sizeof(Unit) << " is " << read(actual) << ", not " << read(expected);
    differences.first = text.str();
  }
}

void check_array(const Problem& problem, std::size_t argument, const Bytes& actual) {
  constexpr std::array comparisons{compare<float>, compare<std::uint8_t>, compare<std::uint16_t>,
                                   compare<std::uint32_t>};
  const Tolerance& tolerance = problem.tolerance;
  std::vector<Differences> of_slice(problem.expected_slices.size());
  in_parallel(of_slice.size(), [&](std::size_t i) {
    const auto [begin, end] = problem.expected_slices[i];
    comparisons.at(static_cast<std::size_t>(tolerance.unit))(
        actual.data(), problem.expected[argument].data(), offset_in(problem, actual, begin),
        offset_in(problem, actual, end), tolerance.error, of_slice[i]);
  });

  Differences differences;
  for (const Differences& slice : of_slice) {
    differences.compared += slice.compared;
    differences.count += slice.count;
    if (differences.first.empty()) differences.first = slice.first;
  }
  if (static_cast<double>(differences.count) > tolerance.outliers * static_cast<double>(differences.compared))
    throw std::runtime_error(std::to_string(differences.count) + " of " +
                             std::to_string(differences.compared) + " numbers in argument " +
                             std::to_string(argument) + " are wrong; " + differences.first);
}

} // namespace

Parameters::Parameters(const Problem& problem, std::vector<void*> arrays) : arrays_(std::move(arrays)) {
  std::ranges::copy_backward(problem.domain, extents_.begin() + 3);
  set_slice(0, problem.domain.front());
  for (const int& extent : extents_) add(&extent, sizeof(int));
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_array())
      add(&arrays_[i], sizeof(void*));
    else
      add(argument.bytes.data(), argument.bytes.size());
  }
  for (const int& size : problem.sizes) add(&size, sizeof(int));
}

void Parameters::set_slice(int begin, int end) {
  extents_[3] = begin;
  extents_[4] = end;
}

void Parameters::add(const void* value, std::size_t size) {
  values_.push_back(const_cast<void*>(value));
  sizes_.push_back(size);
}

void ProblemTrial::reset() {
  for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
    const Argument& argument = problem_.arguments[i];
    if (has_inputs_ ? argument.is_written() : argument.is_array()) upload(i, argument.bytes);
  }
  has_inputs_ = true;
}

void ProblemTrial::check() {
  // Runs that build on each other have no fixed result, so one more is made from the first state.
  if (std::ranges::count(problem_.arguments, Role::InOut, &Argument::role) > 0) {
    reset();
    time(1);
  }
  if (problem_.expected.empty()) compute_reference(problem_);
  for (std::size_t i = 0; i < problem_.arguments.size(); ++i) {
    if (!problem_.arguments[i].is_written()) continue;
    // Kept, because new pages cost more than the download.
    static Bytes actual;
    actual.clear();
    actual.resize(problem_.arguments[i].bytes.size());
    download(i, actual);
    check_array(problem_, i, actual);
  }
}

} // namespace bench
