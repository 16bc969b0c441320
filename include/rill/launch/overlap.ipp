#pragma once

#include <rill/launch/overlap.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <numeric>

namespace rill::launch {

namespace detail {

/// Decides whether a distance is a sum of strides, each taken up to its own number of times, and a slack.
class StrideSum {
public:
  explicit StrideSum(std::int64_t slack) : slack_(slack) {}

  void add(const core::Layout& layout) {
    for (std::size_t d = 0; d < layout.extents.rank; ++d) {
      const Term term{layout.strides[d], layout.extents.of[d] - 1};
      if (term.stride == 0 || term.times == 0) continue;
      // Largest stride first, and equal ones as one.
      Term* const place = std::find_if(terms_.data(), terms_.data() + count_,
                                       [&](const Term& other) { return other.stride <= term.stride; });
      if (place->stride == term.stride) {
        place->times += term.times;
      } else {
        std::copy_backward(place, terms_.data() + count_, terms_.data() + count_ + 1);
        *place = term;
        ++count_;
      }
    }
  }

  bool reaches(std::int64_t distance, std::size_t first = 0) {
    if (first == count_) return distance <= slack_;
    std::int64_t others = slack_;
    std::int64_t divisor = terms_[first].stride;
    for (std::size_t t = first + 1; t < count_; ++t) {
      others += terms_[t].stride * terms_[t].times;
      divisor = std::gcd(divisor, terms_[t].stride);
    }
    if (distance % divisor > slack_) return false;
    const Term term = terms_[first];
    for (std::int64_t times = std::min(term.times, distance / term.stride);
         times >= 0 && distance - times * term.stride <= others; --times)
      if (--steps_left_ < 0 || reaches(distance - times * term.stride, first + 1)) return true;
    return false;
  }

private:
  struct Term {
    std::int64_t stride = 0;
    std::int64_t times = 0;
  };

  std::array<Term, 2 * core::max_rank> terms_{};
  std::size_t count_ = 0;
  std::int64_t slack_;
  std::int64_t steps_left_ = 1'000'000;
};

} // namespace detail

RILL_DECL bool overlap(const core::Layout& a, std::int64_t a_size, const core::Layout& b,
                       std::int64_t b_size) {
  const std::int64_t b_end = core::end_offset(b, b_size);
  if (a.extents.count() == 0 || b.extents.count() == 0 || b_end <= a.offset ||
      core::end_offset(a, a_size) <= b.offset)
    return false;
  if (a.offset == b.offset) return true;
  // Steps forward from a's first byte and backward from b's last one meet at any common byte.
  detail::StrideSum sum(a_size + b_size - 2);
  sum.add(a);
  sum.add(b);
  return sum.reaches(b_end - 1 - a.offset);
}

} // namespace rill::launch
