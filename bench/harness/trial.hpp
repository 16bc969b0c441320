#pragma once

#include <functional>
#include <memory>

namespace bench {

/// One contender, set up for one piece of work.
class Trial {
public:
  virtual ~Trial() = default;

  /// Whatever comes before the first sample and is not timed.
  virtual void prepare() {}
  /// Seconds for doing the work once.
  virtual double sample() = 0;
  /// Throws if the result of the samples is wrong.
  virtual void check() = 0;
};

using MakeTrial = std::function<std::unique_ptr<Trial>()>;

/// Work that is queued and then waited for. A sample is a batch of runs, long enough for the host's clock.
class QueuedTrial : public Trial {
public:
  /// Keeps the fastest variant, warms up and sizes the batch.
  void prepare() override;
  double sample() override { return time(batch_); }
  /// Seconds for each of `runs` runs and one wait.
  double time(int runs);

  virtual void run() = 0;
  virtual void finish() = 0;
  /// Gives the outputs their first contents, so that only the timed variant's result is checked.
  virtual void reset() {}

protected:
  /// Ways to do the work among which a user would choose, such as group sizes.
  [[nodiscard]] virtual int variants() const { return 1; }
  virtual void select(int /*variant*/) {}

private:
  int batch_for(double seconds);

  int batch_ = 1;
};

/// A trial from three functions, for work that needs no class of its own.
std::unique_ptr<Trial> make_trial(std::function<void()> run, std::function<void()> finish,
                                  std::function<void()> check);

/// Seconds that a call takes.
double seconds_for(const std::function<void()>& call);

} // namespace bench
