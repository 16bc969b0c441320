// A radix-2 FFT and its inverse, written in two ways: a launch for each pass, and an instance for each row.
// For real work, rill::fft is faster and takes any length.

#include "kernels/fft.hpp"
#include "support/example.hpp"

#include <rill/rill.hpp>

#include <numbers>

using namespace rill;
using support::expect;

namespace {

using kernels::Complex;

void program(int bits) {
  // Five turns of a tone put all of its energy in bin 5.
  const int length = 1 << bits;
  std::vector<Complex> tone;
  for (int i = 0; i < length; ++i)
    tone.emplace_back(std::polar(1.0 / length, 2 * std::numbers::pi * 5 * i / length));
  std::vector<Complex> spectrum(tone.size());
  spectrum[5] = 1;

  Buffer<Complex, 1> signal(tone);
  kernels::fft_by_passes(signal, -1);
  expect("the passes find the tone", signal, spectrum, {.absolute = 1e-4});
  kernels::fft_by_passes(signal, +1);
  expect("and restore it", signal, tone, {.absolute = 1e-4 / length});

  Buffer<Complex, 2> rows(Shape{1, length}, tone);
  kernels::fft_in_rows(rows, -1);
  expect("one instance finds the tone", rows, spectrum, {.absolute = 1e-4});
  kernels::fft_in_rows(rows, +1);
  expect("and restores it", rows, tone, {.absolute = 1e-4 / length});
}

} // namespace

int main(int argc, char** argv) {
  return support::run(argc, argv, {"the base-2 logarithm of the length", 10, 3, 20}, program);
}
