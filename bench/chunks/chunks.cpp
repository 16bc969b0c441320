// Host data through a budget of a tenth of its size, against the slowest of the three things that a call in
// chunks overlaps: the upload, the computation and the download, each timed alone on all of the data. A CPU
// device needs no transfers, so there the bound is the computation.

#include "harness/problem.hpp"
#include "harness/suite.hpp"

#include <rill/distributed/distributed.hpp>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

namespace bench {
namespace {

using namespace rill;

struct Arrays {
  std::vector<std::uint32_t> x = std::vector<std::uint32_t>(std::size_t{1} << sized(26, 28));
  std::vector<std::uint32_t> y = x;

  Arrays() {
    in_blocks(x.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) x[i] = static_cast<std::uint32_t>(i);
    });
  }
  [[nodiscard]] std::int64_t bytes() const { return std::ssize(x) * 4; }
};

template <class Number>
void stir(Number& x) {
  x = (x ^ (x >> 15U)) * 2246822519U;
}

const auto scramble = kernel([](Uniform<int> rounds, Stream<uint, 1> x, Out<uint, 1> y) {
  Var<uint> state = x;
  for ([[maybe_unused]] auto round : range(rounds)) stir(state);
  y = state;
});

void require(bool is_right) {
  if (!is_right) throw std::runtime_error("the result is wrong");
}

/// Looks at a spread of the elements, and clears them for the next work.
void check_scrambled(const std::vector<std::uint32_t>& x, std::vector<std::uint32_t>& y, int rounds) {
  for (std::size_t i = 0; i < x.size(); i += 65521) {
    std::uint32_t state = x[i];
    for (int round = 0; round < rounds; ++round) stir(state);
    require(std::exchange(y[i], 0) == state);
  }
}

/// Its time is that of the slowest stage.
class Bound : public Trial {
public:
  /// With no rounds it sums.
  Bound(const Arrays& arrays, int rounds)
      : arrays_(arrays), rounds_(rounds), result_(arrays.x.size()), x_(arrays.x), y_(x_.shape()) {}

  void prepare() override { sample(); }
  double sample() override {
    const auto stage = [&](const auto& work) {
      return seconds_for([&] {
        work();
        x_.device().finish();
      });
    };
    const double upload = on_cpu() ? 0 : stage([&] { x_.upload(arrays_.x); });
    if (rounds_ == 0) return std::max(upload, stage([&] { total_ = sum(x_); }));
    const double compute = stage([&] { scramble(rounds_, x_, y_); });
    return std::max({upload, compute, on_cpu() ? 0 : stage([&] { y_.download(result_); })});
  }
  void check() override {
    if (rounds_ == 0) return require(total_ == arrays_.x.size() * (arrays_.x.size() - 1) / 2);
    y_.download(result_);
    check_scrambled(arrays_.x, result_, rounds_);
  }

private:
  const Arrays& arrays_;
  int rounds_;
  std::vector<std::uint32_t> result_;
  Buffer<uint, 1> x_;
  Buffer<uint, 1> y_;
  std::uint64_t total_ = 0;
};

} // namespace

void describe(Suite& suite) {
  const std::function<Arrays&()> arrays = shared_data([] { return Arrays(); });
  const auto add = [&](const char* name, int rounds, const MakeTrial& in_chunks) {
    suite.add(name)
        .in_turns(11)
        .add("rill", in_chunks)
        .add("bound", [=] { return std::make_unique<Bound>(arrays(), rounds); }, {0.8, 0.8});
  };
  for (const auto& [name, rounds] : {std::pair{"light_kernel", 1}, {"heavy_kernel", sized(40, 2000)}})
    add(name, rounds, [arrays, rounds = rounds] {
      Arrays& data = arrays();
      return make_trial(
          [&data, rounds] { run_in_chunks({2 * data.bytes() / 10}, scramble, rounds, data.x, data.y); },
          [] {}, [&data, rounds] { check_scrambled(data.x, data.y, rounds); });
    });
  add("sum", 0, [arrays] {
    const Arrays& data = arrays();
    const std::shared_ptr<std::uint64_t> total = std::make_shared<std::uint64_t>();
    return make_trial([&data, total] { *total = sum_in_chunks({data.bytes() / 10}, data.x); }, [] {},
                      [&data, total] { require(*total == data.x.size() * (data.x.size() - 1) / 2); });
  });
}

} // namespace bench
