#include "harness/bytes.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace bench {

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) job(i);
  };
  const std::size_t threads = std::min<std::size_t>({count, std::thread::hardware_concurrency(), 16});
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < threads; ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

void in_blocks(std::size_t size, const std::function<void(std::size_t, std::size_t)>& job) {
  constexpr std::size_t block = 1 << 20;
  in_parallel((size + block - 1) / block,
              [&](std::size_t i) { job(i * block, std::min(size, (i + 1) * block)); });
}

} // namespace bench
