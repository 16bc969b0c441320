// Sixteen threads start together on a cold library, and share kernels and buffers. Built with
// ThreadSanitizer.

#include "kernels.hpp"

#include <atomic>
#include <barrier>
#include <cstdio>
#include <optional>
#include <string>
#include <thread>

using namespace rill;

/// Intel's CPU runtime synchronises in ways that the sanitizer cannot see.
extern "C" const char* __tsan_default_suppressions() { // NOLINT(readability-identifier-naming)
  return "called_from_lib:libintelocl.so\ncalled_from_lib:libtbb.so\nmutex:__run_exit_handlers\n";
}

namespace {

constexpr int thread_count = 16;
constexpr int rounds = 40;

std::atomic<int> failures{0};

void expect(bool holds, const char* what) {
  if (!holds && failures++ == 0) std::printf("failed: %s\n", what);
}

struct Common {
  Buffer<int> total{Shape{64}};
  Buffer<int, 2> rows{Shape{thread_count, 20'000}};
  Buffer<int> table{10, 11, 12};
};

void work(int number, Common& common) {
  const bool is_faulty = number % 4 == 0;
  const View<int> row = common.rows.slice(0, number);
  for (int round = 0; round < rounds; ++round) {
    stress::add(1, common.total);

    // Parts of one buffer, written by transfers and kernels while others hold snapshots of all of it.
    row.upload(std::vector(20'000, round));
    const View<const int, 2> before = common.rows.snapshot();
    stress::add(number, row);
    expect(row.at(19'999) == round + number, "a thread's own row");
    expect(before.at(number, 7) == round, "a snapshot");

    Buffer<int> out(1);
    stress::pick(common.table, Buffer{is_faulty ? 100 + number : 1}, out);
    try {
      expect(out.at(0) == 11 && !is_faulty, "a fault reaches its thread");
    } catch (const KernelFault& fault) {
      expect(std::string(fault.what()).find("subscript " + std::to_string(100 + number)) != std::string::npos,
             "a fault reaches only its thread");
    }
    if (round % 8 == 0) default_device().finish();
  }
}

} // namespace

int main() {
  std::optional<Common> common;
  std::barrier start(thread_count);
  std::vector<std::thread> threads;
  for (int number = 0; number < thread_count; ++number) {
    threads.emplace_back([&, number] {
      start.arrive_and_wait();
      expect(stress::adds_up(), "the first launch");
      if (number == 0) common.emplace();
      start.arrive_and_wait();
      work(number, *common);
    });
  }
  for (std::thread& thread : threads) thread.join();
  expect(common->total.to_vector() == std::vector(64, thread_count * rounds), "the shared total");
  expect(stats().compiles + stats().cache_loads <= 4, "each kernel is built once");
  return failures == 0 ? 0 : 1;
}
