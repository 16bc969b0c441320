#include "reference.hpp"
#include "support/catch.hpp"

#include <fftw3.h>

#include <thread>

using namespace rill;
using namespace reference;

namespace {

using Complex = std::complex<float>;

/// FFTW's transform over the trailing `extents`, in double precision, with NumPy's scale.
Exact fftw(Exact values, const std::vector<int>& extents, int sign = FFTW_FORWARD) {
  int points = 1;
  for (const int extent : extents) points *= extent;
  fftw_complex* const data = reinterpret_cast<fftw_complex*>(values.data());
  fftw_plan plan = fftw_plan_many_dft(static_cast<int>(extents.size()), extents.data(),
                                      static_cast<int>(values.size()) / points, data, nullptr, 1, points,
                                      data, nullptr, 1, points, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  if (sign == FFTW_BACKWARD)
    for (std::complex<double>& value : values) value /= points;
  return values;
}

/// Short transforms get more rows than a vector or a group holds, and a ragged end.
int rows_for(int length) { return length <= 64 ? 275 : length <= 5000 ? 5 : length <= 100000 ? 2 : 1; }

template <class S>
void check_complex(const std::vector<int>& lengths) {
  for (const int length : lengths) {
    CAPTURE(length, sizeof(S));
    const Buffer<std::complex<S>, 2> x = noise<std::complex<S>>(Shape{rows_for(length), length});
    CHECK(error(fft(x), fftw(exact(x), {length})) < tolerance<S>);
    CHECK(error(ifft(x), fftw(exact(x), {length}, FFTW_BACKWARD)) < tolerance<S>);
  }
}

template <class S>
void check_real(const std::vector<int>& lengths) {
  for (const int length : lengths) {
    CAPTURE(length, sizeof(S));
    const Buffer<S, 2> x = noise<S>(Shape{rows_for(length), length});
    const Exact whole = fftw(exact(x), {length});
    Exact half;
    for (std::size_t k = 0; k < whole.size(); ++k)
      if (static_cast<int>(k) % length <= length / 2) half.push_back(whole[k]);
    const Buffer<std::complex<S>, 2> spectrum = rfft(x);
    CHECK(spectrum.shape() == Shape{rows_for(length), length / 2 + 1});
    CHECK(error(spectrum, half) < tolerance<S>);
    CHECK(error(irfft(spectrum, length), exact(x)) < tolerance<S>);
  }
}

template <class S>
void check_matrices(int count, int rows, int cols) {
  CAPTURE(count, rows, cols, sizeof(S));
  const Buffer<std::complex<S>, 3> x = noise<std::complex<S>>(Shape{count, rows, cols});
  CHECK(error(fft2(x), fftw(exact(x), {rows, cols})) < tolerance<S>);
  CHECK(error(ifft2(x), fftw(exact(x), {rows, cols}, FFTW_BACKWARD)) < tolerance<S>);
}

const std::vector<int> long_lengths{480, 1000, 1009, 4096, 44100, 1 << 20};

} // namespace

TEST_CASE("fft follows NumPy's conventions", "[sanitize][oclgrind]") {
  const Buffer<float> x{1, 2, 3, 4};
  const Buffer<Complex> y = fft(x);
  CHECK(y.to_vector() == std::vector<Complex>{{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}});
  CHECK(ifft(y).to_vector() == std::vector<Complex>{1, 2, 3, 4});
  CHECK(rfft(x).to_vector() == std::vector<Complex>{{10, 0}, {-2, 2}, {-2, 0}});
  // The imaginary parts of the first and the last element are ignored.
  CHECK(irfft(Buffer<Complex>{{10, 7}, {-2, 2}, {-2, 1e30F}}).to_vector() == x.to_vector());
}

TEST_CASE("short transforms match FFTW") {
  check_complex<float>({1, 2, 3, 7, 12, 27, 35, 37, 41, 43, 47, 53, 59, 61, 64});
  check_complex<double>({6, 13, 37, 61});
}

TEST_CASE("long transforms match FFTW") {
  check_complex<float>(long_lengths);
  check_complex<double>({1000, 1 << 20});
}

TEST_CASE("real transforms match FFTW") {
  check_real<float>({1, 15, 37, 480});
  check_real<double>({6});
}

TEST_CASE("transforms of matrices match FFTW") {
  check_matrices<float>(2, 48, 35);
  check_matrices<float>(1, 37, 3);
}

TEST_CASE("the GPU plan matches FFTW") {
  const PlanScope plan(Plan::Gpu);
  check_complex<float>({7, 37, 480, 4096, 44100});
  check_complex<double>({4096});
  check_matrices<float>(2, 48, 7);
}

TEST_CASE("a team trades its points without a race", "[sanitize][oclgrind]") {
  const PlanScope plan(Plan::Gpu);
  const Buffer<Complex, 2> x = noise<Complex>(Shape{3, 480});
  CHECK(error(fft(x), fftw(exact(x), {480})) < tolerance<float>);
}

TEST_CASE("a check finds no race in a transform") {
  const RaceCheckScope check;
  const Buffer<Complex, 2> x = noise<Complex>(Shape{3, 35});
  CHECK(error(fft(x), fftw(exact(x), {35})) < tolerance<float>);
}

TEST_CASE("views and lazy streams are read in place") {
  const Buffer<Complex, 3> x = noise<Complex>(Shape{12, 5, 3});
  const View<const Complex, 3> turned = x.transposed();
  const Exact expected = fftw(exact(turned), {12});
  const Buffer<float, 2> frames = noise<float>(Shape{3, 480});
  const Buffer<float, 2> window = noise<float>(Shape{1, 480}, 2);
  const Lazy<float, 2> windowed = frames * resized(window, frames.shape());

  const Stats before = stats();
  const Buffer<Complex, 3> of_view = fft(turned);
  const Buffer<Complex, 2> of_lazy = fft(windowed);
  CHECK(stats().launches - before.launches == 2);
  CHECK(stats().copies == before.copies);
  CHECK(stats().fills == before.fills);
  CHECK(of_view.shape() == Shape{3, 5, 12});
  CHECK(error(of_view, expected) < tolerance<float>);
  CHECK(error(of_lazy, fftw(exact(windowed), {480})) < tolerance<float>);
}

TEST_CASE("a repeated transform builds, uploads and allocates nothing, and gives the same bits") {
  const Buffer<Complex, 2> x = noise<Complex>(Shape{5, 1009});
  const std::vector<Complex> first = fft(x).to_vector();
  const Stats before = stats();
  CHECK(fft(x).to_vector() == first);
  CHECK(stats().compiles + stats().cache_loads == before.compiles + before.cache_loads);
  CHECK(stats().uploads == before.uploads);
  CHECK(stats().allocations == before.allocations);
}

TEST_CASE("threads and queues transform at once") {
  std::vector<Buffer<Complex, 2>> inputs;
  for (unsigned seed = 0; seed < 4; ++seed) {
    const DeviceScope scope(seed % 2 == 0 ? default_device() : default_device().new_queue());
    inputs.push_back(noise<Complex>(Shape{20, 41}, seed));
  }
  std::vector<Buffer<Complex, 2>> results(inputs.size());
  std::vector<std::thread> threads;
  for (std::size_t k = 0; k < inputs.size(); ++k)
    threads.emplace_back([&, k] {
      for (int round = 0; round < 20; ++round) results[k] = fft(inputs[k]);
    });
  for (std::thread& thread : threads) thread.join();
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    CHECK(results[k].device() == inputs[k].device());
    CHECK(error(results[k], fftw(exact(inputs[k]), {41})) < tolerance<float>);
  }
}

TEST_CASE("transforms refuse shapes that they cannot take", "[sanitize]") {
  const Buffer<float, 2> empty(Shape{3, 0});
  const Buffer<Complex> half(5);
  CHECK_THROWS_AS(fft(empty), ShapeError);
  CHECK_THROWS_WITH(fft(empty), ContainsSubstring("fft needs a length of 1 or more, but the shape {3, 0}"));
  CHECK_THROWS_WITH(ifft(Buffer<Complex>()), ContainsSubstring("ifft needs a length"));
  CHECK_THROWS_WITH(rfft(empty), ContainsSubstring("rfft needs a length"));
  CHECK_THROWS_WITH(irfft(empty, 1), ContainsSubstring("irfft needs a length"));
  CHECK_THROWS_WITH(fft2(empty.transposed()), ContainsSubstring("fft2 needs a length"));
  for (const int length : {-8, 0, 7, 10}) {
    CHECK_THROWS_AS(irfft(half, length), ShapeError);
    CHECK_THROWS_WITH(irfft(half, length), ContainsSubstring("fit a length of 8 or 9"));
  }
  CHECK_THROWS_WITH(irfft(half.view({0, 1})), ContainsSubstring("fit a length of 1"));

  const Buffer<float, 2> one(Shape{1, 1});
  CHECK_THROWS_WITH(fft(resized(one, Shape{1, (1LL << 40) + 1})), ContainsSubstring("more than 2^30"));
  CHECK_THROWS_WITH(fft(resized(one, Shape{1, (1LL << 30) - 35})), ContainsSubstring("more than 2^30"));
  CHECK_THROWS_WITH(fft(resized(one, Shape{1LL << 40, 2})), ContainsSubstring("too many rows"));
  CHECK(rfft(empty.transposed()).shape() == Shape{0, 2});
}

TEST_CASE("every short length matches FFTW", "[.slow]") {
  for (int length = 1; length <= 64; ++length) {
    DYNAMIC_SECTION(length) {
      check_complex<float>({length});
      check_complex<double>({length});
      check_real<float>({length});
      check_real<double>({length});
    }
  }
}

TEST_CASE("long and awkward lengths match FFTW", "[.slow]") {
  for (const int length : {67, 68, 93, 128, 343, 480, 961, 1000, 1009, 3125, 4096, 8192, 16384, 29791, 44100,
                           100003, 1 << 20, 1 << 23}) {
    DYNAMIC_SECTION(length) {
      check_complex<float>({length});
      check_complex<double>({length});
      check_real<float>({length});
    }
  }
}

TEST_CASE("large and thin matrices match FFTW", "[.slow]") {
  check_matrices<float>(1, 2048, 2048);
  check_matrices<float>(2, 1, 5);
  check_matrices<float>(2, 5, 1);
  check_matrices<double>(1, 4099, 20);
}
