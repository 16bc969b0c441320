#include "job.hpp"

#include "harness/data.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <stdexcept>
#include <string>

namespace bench {
namespace {

using Exact = std::vector<std::complex<double>>;

/// A prime number of floats, so that no two rows are alike.
const std::vector<float>& noise() {
  static const std::vector<float> floats = [] {
    std::vector<float> made(1000003);
    for (float& value : made) value = random_real(-1, 1);
    return made;
  }();
  return floats;
}

void make_item(const Job& job, int item, float* floats) {
  const std::size_t count = job.taps == 0 ? job.floats_each() : job.floats_in(job.samples());
  for (std::size_t done = 0; done < count;) {
    const std::size_t from = (item * job.floats_each() + done) % noise().size();
    const std::size_t run = std::min(count - done, noise().size() - from);
    std::copy_n(&noise()[from], run, floats + done);
    done += run;
  }
  std::fill(floats + count, floats + job.floats_each(), 0.0F);
}

Exact exact(const Job& job, std::span<const float> floats) {
  Exact values(static_cast<std::size_t>(job.length) * job.height);
  for (std::size_t k = 0; k < floats.size() / job.floats_in(1); ++k)
    values[k] = job.is_real ? floats[k] : std::complex(floats[2 * k], floats[2 * k + 1]);
  return values;
}

Exact transformed(const Job& job, Exact values) {
  fftw_complex* const data = reinterpret_cast<fftw_complex*>(values.data());
  fftw_plan plan = fftw_plan_dft_2d(job.height, job.length, data, data, FFTW_FORWARD, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return values;
}

Exact convolved(const Job& job, const Exact& signal) {
  const Exact taps = exact(job, taps_of(job));
  Exact result(signal.size());
  for (int i = 0; i < job.samples(); ++i)
    for (int j = 0; j < job.taps; ++j) result[i + j] += signal[i] * taps[j];
  return result;
}

} // namespace

std::span<const float> input_of(const Job& job) {
  static std::vector<float> floats;
  floats.resize(std::max(floats.size(), job.floats()));
  for (int item = 0; item < job.batch; ++item) make_item(job, item, &floats[item * job.floats_each()]);
  return std::span(floats).first(job.floats());
}

std::span<const float> taps_of(const Job& job) { return std::span(noise()).last(job.floats_in(job.taps)); }

std::vector<float> gains_of(const Job& job) {
  std::vector<float> gains;
  for (const std::complex<double> gain : transformed(job, exact(job, taps_of(job))))
    for (const double part : {gain.real(), gain.imag()})
      gains.push_back(static_cast<float>(part / job.length));
  return gains;
}

void check_output(const Job& job, const ReadOutput& read) {
  std::vector<float> floats(job.floats_each());
  for (int item = 0; item < job.batch;
       item = std::max(item + 1, std::min(item + job.batch / 2, job.batch - 1))) {
    make_item(job, item, floats.data());
    const Exact expected =
        job.taps == 0 ? transformed(job, exact(job, floats)) : convolved(job, exact(job, floats));
    read(item * job.floats_each(), floats);
    const Exact actual = exact(job, floats);
    double difference = 0;
    double size = 0;
    for (std::size_t k = 0; k < actual.size(); ++k) {
      difference += std::norm(actual[k] - expected[k]);
      size += std::norm(expected[k]);
    }
    if (const double error = std::sqrt(difference / size); !(error < 1e-5))
      throw std::runtime_error("item " + std::to_string(item) + " has the relative error " +
                               std::to_string(error));
  }
}

} // namespace bench
