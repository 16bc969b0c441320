#pragma once

#include <utility>

namespace rill::core {

/// A T that the thread's next Recycled<T> takes over, so that its vectors need not allocate again.
/// `T::clear()` makes one as good as new, or gives false if it has grown too large to keep.
template <class T>
class Recycled {
public:
  Recycled() : held_(spare != nullptr ? std::exchange(spare, spare->next) : make()) {}
  ~Recycled() {
    if (is_ending || !held_->value.clear())
      delete held_;
    else
      held_->next = std::exchange(spare, held_);
  }
  Recycled(const Recycled&) = delete;
  Recycled& operator=(const Recycled&) = delete;
  Recycled(Recycled&&) = delete;
  Recycled& operator=(Recycled&&) = delete;

  T& operator*() const { return held_->value; }
  T* operator->() const { return &held_->value; }

private:
  struct Held {
    T value{};
    Held* next = nullptr;
  };

  static Held* make() {
    struct Sweeper {
      ~Sweeper() {
        is_ending = true;
        while (spare != nullptr) delete std::exchange(spare, spare->next);
      }
    };
    thread_local const Sweeper sweeper;
    return new Held;
  }

  // These have no destructors, since those of statics may still launch.
  static inline thread_local Held* spare = nullptr;
  static inline thread_local bool is_ending = false;
  Held* held_;
};

} // namespace rill::core
