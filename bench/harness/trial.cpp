#include "harness/trial.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <utility>

namespace bench {
namespace {

constexpr double sample_seconds = 0.012;
constexpr double audition_seconds = 0.004;

class FunctionTrial : public QueuedTrial {
public:
  FunctionTrial(std::function<void()> run, std::function<void()> finish, std::function<void()> check)
      : run_(std::move(run)), finish_(std::move(finish)), check_(std::move(check)) {}

  void run() override { run_(); }
  void finish() override { finish_(); }
  void check() override { check_(); }

private:
  std::function<void()> run_;
  std::function<void()> finish_;
  std::function<void()> check_;
};

} // namespace

double seconds_for(const std::function<void()>& call) {
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double QueuedTrial::time(int runs) {
  const double total = seconds_for([&] {
    for (int i = 0; i < runs; ++i) run();
    finish();
  });
  return total / runs;
}

int QueuedTrial::batch_for(double seconds) {
  int runs = 1;
  for (double each = time(runs); each * runs < seconds * 0.75; each = time(runs))
    runs = static_cast<int>(std::min(seconds / each, runs * 16.0)) + 1;
  return runs;
}

void QueuedTrial::prepare() {
  if (variants() > 1) {
    int fastest = 0;
    double least = std::numeric_limits<double>::infinity();
    for (int variant = 0; variant < variants(); ++variant) {
      select(variant);
      // The first run may build a program. Noise only ever adds time, so the lesser of two is kept.
      double seconds = time(1);
      if (const double again = time(1); again < 5 * audition_seconds) {
        const int runs = batch_for(audition_seconds);
        seconds = std::min(time(runs), time(runs));
      } else {
        seconds = std::min(seconds, again);
      }
      if (seconds < least) fastest = variant;
      least = std::min(least, seconds);
    }
    select(fastest);
  }
  reset();
  time(1);
  batch_ = batch_for(sample_seconds);
}

std::unique_ptr<Trial> make_trial(std::function<void()> run, std::function<void()> finish,
                                  std::function<void()> check) {
  return std::make_unique<FunctionTrial>(std::move(run), std::move(finish), std::move(check));
}

} // namespace bench
