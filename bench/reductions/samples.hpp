#pragma once

#include "problems.hpp"

#include <rill/rill.hpp>

namespace bench {

inline rill::Buffer<float> samples(int count, int first = 0) {
  const auto at = [&](const rill::Value<unsigned>& number) {
    const rill::Value<unsigned> i = number + static_cast<unsigned>(first);
    return rill::cast<float>(BENCH_SCRAMBLED(i)) * 0x1p-24F;
  };
  return rill::map(at, rill::iota(static_cast<unsigned>(count)));
}

} // namespace bench
