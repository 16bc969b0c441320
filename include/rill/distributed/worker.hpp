#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace rill::distributed {

/// A thread that does one task at a time. It outlasts its tasks because a thread that has used Rill waits for
/// every queue when it ends.
class Worker {
public:
  Worker() = default;
  /// Lets the task in hand end.
  ~Worker() {
    hand_over(Task(), true);
    thread_.join();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Call `wait` before the next.
  template <class Work>
  void start(Work work) {
    Task task(std::move(work));
    result_ = task.get_future();
    hand_over(std::move(task), false);
  }
  /// Throws what the task threw.
  void wait() {
    if (result_.valid()) result_.get();
  }

private:
  using Task = std::packaged_task<void()>;

  void hand_over(Task task, bool is_last) {
    const std::lock_guard lock(mutex_);
    if (task.valid()) task_ = std::move(task);
    is_ending_ = is_last;
    changed_.notify_one();
  }

  void serve() {
    for (;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return task_.valid() || is_ending_; });
      if (!task_.valid()) return;
      Task task = std::move(task_);
      lock.unlock();
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  Task task_;
  bool is_ending_ = false;
  std::future<void> result_;
  std::thread thread_{[this] { serve(); }};
};

} // namespace rill::distributed
