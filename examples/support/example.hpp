#pragma once

#include <rill/rill.hpp>
#include <rill/testing/compare.hpp>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

// What the lessons and the gallery share: checks, made-up data, a clock and a command line.

namespace support {

/// Prints the claim, and ends the program if it is false.
inline void expect(const std::string& claim, bool holds) {
  std::printf("%s %s\n", holds ? "ok   " : "WRONG", claim.c_str());
  if (!holds) std::exit(EXIT_FAILURE);
}

/// The same for two buffers, views, lazy streams, host ranges or values that should agree.
inline void expect(const std::string& claim, const rill::testing::Contents& actual,
                   const rill::testing::Contents& expected, const rill::testing::Tolerance& tolerance = {}) {
  const std::string complaint = actual.compare(expected, tolerance).complaint;
  expect(complaint.empty() ? claim : claim + ": " + complaint, complaint.empty());
}

/// Numbers from `low` up to `high`. Each call gives new ones, and each run the same.
template <class T>
std::vector<T> random_numbers(std::int64_t count, T low, T high) {
  static std::mt19937 bits;
  std::vector<T> numbers(static_cast<std::size_t>(count));
  for (T& number : numbers)
    number = low + static_cast<T>((high - low) * (static_cast<double>(bits()) / 0x1p32));
  return numbers;
}

/// Seconds for a second call of `work`, since the first may build kernels.
inline double seconds_for(const std::function<void()>& work) {
  work();
  rill::default_device().finish();
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  work();
  rill::default_device().finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Call after queueing each step. At every tenth of the way, it waits for the device and says so.
inline void show_progress(int step, int steps) {
  if (10LL * (step + 1) / steps == 10LL * step / steps) return;
  rill::default_device().finish();
  std::printf("%lld%%%c", 100LL * (step + 1) / steps, step + 1 == steps ? '\n' : ' ');
  std::fflush(stdout);
}

/// The one number that a gallery program takes from its command line.
struct Size {
  const char* meaning;
  int usual;
  int least;
  int most;
};

/// A gallery program's `main`.
inline int run(int argc, char** argv, const Size& size, void (*program)(int)) {
  int value = size.usual;
  if (argc > 1) {
    const std::string_view word = argv[1];
    const std::from_chars_result parsed = std::from_chars(word.data(), word.data() + word.size(), value);
    if (argc > 2 || parsed.ec != std::errc{} || *parsed.ptr != '\0' || value < size.least ||
        value > size.most) {
      std::fprintf(stderr, "usage: %s [N]\n  N is %s, from %d to %d (default %d)\n", argv[0], size.meaning,
                   size.least, size.most, size.usual);
      return word == "--help" ? EXIT_SUCCESS : EXIT_FAILURE;
    }
  }
  try {
    std::printf("Device: %s\n", rill::default_device().name().c_str());
    program(value);
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
  }
}

} // namespace support
