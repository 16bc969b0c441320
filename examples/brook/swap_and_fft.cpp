// Swapping elements in place, and an FFT with its inverse, written in two ways.

#include "fft.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

using namespace rill;
using brook::Complex;

namespace {

bool is_near(const std::vector<Complex>& a, const std::vector<Complex>& b) {
  return std::ranges::equal(a, b, [](Complex x, Complex y) { return std::abs(x - y) < 1e-3F; });
}

} // namespace

int main() {
  auto swap_pairs = kernel([](Gather<int, 1> in, Out<int, 1> out) { out = in[indexof(out) ^ 1]; });
  Buffer<int, 1> numbers(std::vector<int>{0, 1, 2, 3});
  swap_pairs(numbers, numbers);
  bool is_right = numbers.to_vector() == std::vector<int>{1, 0, 3, 2};

  // Five turns of a tone put all of its energy in bin 5.
  constexpr int length = 64;
  std::vector<Complex> tone;
  for (int i = 0; i < length; ++i) tone.emplace_back(std::polar(1.0, 2 * std::numbers::pi * 5 * i / length));
  std::vector<Complex> spectrum(length);
  spectrum[5] = length;

  Buffer<Complex, 1> signal(tone);
  Buffer<Complex, 2> rows(Shape{1, length}, tone);
  for (const float direction : {-1.0F, 1.0F}) {
    brook::fft_by_passes(signal, direction);
    brook::fft_in_rows(rows, direction);
    const std::vector<Complex>& wanted = direction < 0 ? spectrum : tone;
    is_right = is_right && is_near(signal.to_vector(), wanted) && is_near(rows.to_vector(), wanted);
  }

  std::puts(is_right ? "Both transforms find the tone in bin 5, and their inverses restore it."
                     : "Wrong result.");
  return is_right ? 0 : 1;
}
