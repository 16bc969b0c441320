#pragma once

#include <cstdint>
#include <memory>
#include <vector>

// One algorithm on 32-bit elements, in a form that each peer can run.

namespace bench {

using Words = std::vector<std::uint32_t>;

enum class Algorithm : std::uint8_t {
  Scan,      ///< the inclusive sums of floats in [0, 1)
  Filter,    ///< those floats that are below `threshold`
  Histogram, ///< their counts in `bins` bins
  Sort,      ///< of unsigned keys
  SortByKey, ///< each value is its key's first position
};

inline constexpr float threshold = 0.5F;
inline constexpr int bins = 256;

struct Job {
  Algorithm algorithm;
  Words input;
};

struct Result {
  Words elements;
  Words values = {};
};

class Runner {
public:
  virtual ~Runner() = default;

  /// Gives a sort its unsorted input again. It is not timed.
  virtual void restore() {}
  virtual void run() = 0;
  virtual void finish() {}
  virtual Result result() = 0;
};

/// 0, 1, 2 and so on.
Words positions(std::size_t count);

std::unique_ptr<Runner> boost_runner(const Job& job);
std::unique_ptr<Runner> openmp_runner(const Job& job);
std::unique_ptr<Runner> cub_runner(const Job& job);

} // namespace bench
