#pragma once

#include <rill/algorithm/reduce.hpp>
#include <rill/launch/scalar.hpp>

#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

namespace rill::distributed {

/// Folds the results of chunks in the order in which they start, in bounded memory.
template <class T, class Op>
class ChunkResults {
public:
  ChunkResults(const T& init, Op op) : op_(std::move(op)), done_{init} {}

  /// For the result of the next chunk.
  Scalar<T>& next() { return in_flight_.emplace_back(); }
  /// Waits for the oldest.
  void retire() {
    constexpr std::size_t batch = 4096;
    done_.push_back(in_flight_.front().get());
    in_flight_.pop_front();
    if (done_.size() == batch) done_.assign(1, total());
  }
  [[nodiscard]] T total() const {
    return done_.size() == 1 ? done_[0] : rill::reduce(Buffer<T, 1>(done_), op_).get();
  }

private:
  Op op_;
  std::deque<Scalar<T>> in_flight_;
  std::vector<T> done_;
};

} // namespace rill::distributed
