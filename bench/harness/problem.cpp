#include "harness/problem.hpp"

#include "peers/host_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace bench {
namespace {

/// A GPU does in milliseconds what takes one host thread minutes, so the reference stops after this long.
constexpr double reference_seconds = 1;

/// Whether the outputs of a slice of the domain are the same slice of each written array.
bool is_sliceable(const Problem& problem) {
  return std::ranges::all_of(problem.arguments,
                             [&](const Argument& argument) {
                               return !argument.is_written() || argument.outer == problem.domain.front();
                             }) &&
         problem.group[0] == 0 && !problem.scatters;
}

void compute_reference(const Problem& problem) {
  problem.expected.resize(problem.arguments.size());
  std::vector<void*> arrays;
  for (std::size_t i = 0; i < problem.arguments.size(); ++i) {
    const Argument& argument = problem.arguments[i];
    if (argument.is_written()) problem.expected[i] = argument.bytes;
    arrays.push_back(argument.is_written() ? problem.expected[i].data()
                                           : const_cast<std::byte*>(argument.bytes.data()));
  }

  Parameters parameters(problem, arrays);
  const HostKernel kernel = reference_kernels().at(problem.kernel);
  const std::int64_t outer = problem.domain.front();
  const std::int64_t slices = is_sliceable(problem) ? 1024 : 1;
  double spent = 0;
  for (std::int64_t i = 0; i < slices && (i < 2 || spent < reference_seconds); ++i) {
    // The last slice, the first, and then the others, spread evenly by a step that is prime to their count.
    const std::int64_t step = i == 0 ? slices - 1 : (i - 1) * 389 % (slices - 1);
    const std::array slice{static_cast<int>(outer * step / slices),
                           static_cast<int>(outer * (step + 1) / slices)};
    parameters.set_slice(slice[0], slice[1]);
    spent += seconds_for([&] { kernel(parameters.values()); });
    problem.expected_slices.push_back(slice);
  }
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

void check_array(const Problem& problem, std::size_t argument, const std::vector<std::byte>& actual) {
  constexpr std::array comparisons{compare<float>, compare<std::uint8_t>, compare<std::uint16_t>,
                                   compare<std::uint32_t>};
  const Tolerance& tolerance = problem.tolerance;
  const auto offset = [&](int position) {
    return actual.size() * static_cast<std::size_t>(position) /
           static_cast<std::size_t>(problem.domain.front());
  };

  Differences differences;
  for (const auto& [begin, end] : problem.expected_slices)
    comparisons.at(static_cast<std::size_t>(tolerance.unit))(actual.data(), problem.expected[argument].data(),
                                                             offset(begin), offset(end), tolerance.error,
                                                             differences);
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
  for (std::size_t i = 0; i < problem_.arguments.size(); ++i)
    if (problem_.arguments[i].is_array()) upload(i, problem_.arguments[i].bytes);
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
    std::vector<std::byte> actual(problem_.arguments[i].bytes.size());
    download(i, actual);
    check_array(problem_, i, actual);
  }
}

} // namespace bench
