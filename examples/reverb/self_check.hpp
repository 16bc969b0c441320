#pragma once

// What the command does with no arguments: it makes a sound and a room, and checks the reverb on them.

#include "reverb/reverb.hpp"
#include "reverb/sound.hpp"
#include "support/picture.hpp"

#include <cstdio>
#include <fstream>
#include <numbers>
#include <random>

namespace reverb {

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("the check failed: " + what);
}

/// A rising whistle, then three plucked notes.
inline Sound melody(int encoding) {
  Sound sound{std::vector<float>(48000), 1, 48000, encoding};
  for (std::size_t i = 0; i < sound.samples.size(); ++i) {
    const double time = static_cast<double>(i) / sound.rate;
    const double note = std::floor(time * 5);
    const double since = time - note / 5;
    const double turn = 2 * std::numbers::pi * time;
    double value = note == 0 ? std::sin(turn * 50000 * time) * std::sin(turn * 2.5) : 0;
    for (int overtone = 1; overtone <= 8 && note >= 2; ++overtone)
      value += std::sin(turn * 440 * note * overtone) * std::exp(-60 * since) / overtone;
    sound.samples[i] = static_cast<float>(0.2 * value);
  }
  return sound;
}

/// Noise that dies away, faster in the right channel.
inline Sound room(int channels, int encoding, float level) {
  std::mt19937 bits(1);
  std::normal_distribution<float> noise;
  Sound sound{{}, channels, 48000, encoding};
  for (int frame = 0; frame < 24001; ++frame)
    for (int channel = 1; channel <= channels; ++channel)
      sound.samples.push_back(level * noise(bits) * std::exp(static_cast<float>(-frame * channel) / 3000));
  return sound;
}

/// The largest difference from direct convolution over a share of the samples, at the gain that fits best.
struct Fit {
  double gain;
  double error;
};

inline Fit fit_to_direct(const Sound& dry, const Sound& response, const Sound& wet) {
  require(wet.frames() == dry.frames() + response.frames() - 1, "the output's length");
  require(wet.channels == std::max(dry.channels, response.channels), "the output's channels");
  const std::size_t channels = static_cast<std::size_t>(wet.channels);
  const auto sample = [](const Sound& sound, std::size_t frame, std::size_t channel) -> double {
    return sound.samples[sound.channels == 1 ? frame : 2 * frame + channel];
  };
  std::vector<std::pair<double, double>> pairs;
  double product = 0;
  double square = 0;
  for (std::size_t at = 0; at < wet.samples.size(); at += 499) {
    const std::size_t frame = at / channels;
    double sum = 0;
    for (std::size_t delay = 0; delay <= frame && delay < response.frames(); ++delay)
      if (frame - delay < dry.frames())
        sum += sample(dry, frame - delay, at % channels) * sample(response, delay, at % channels);
    pairs.emplace_back(sum, wet.samples[at]);
    product += sum * wet.samples[at];
    square += sum * sum;
  }
  Fit fit{product / square, 0};
  for (const auto& [direct, actual] : pairs)
    fit.error = std::max(fit.error, std::abs(fit.gain * direct - actual));
  return fit;
}

inline void check_steady_state() {
  const Sound response = room(2, SF_FORMAT_FLOAT, 1);
  Reverb reverb(response.samples, 2, 256);
  const rill::Stats before = rill::stats();
  std::vector<float> block(512, 0.5F);
  for (int count = 0; count < 300; ++count) {
    std::ranges::fill(block, 0.5F);
    reverb.process(block);
  }
  const rill::Stats after = rill::stats();
  require(after.compiles + after.cache_loads == before.compiles + before.cache_loads,
          "process builds nothing");
  require(after.allocations == before.allocations, "process allocates no device memory");

  reverb.reset();
  std::ranges::fill(block, 0.0F);
  reverb.process(block);
  require(block == std::vector<float>(512), "reset leaves silence");
}

/// `run` takes the command's four paths. The files stay in the folder reverb_check.
template <class Run>
void check_itself(const Run& run) {
  std::filesystem::create_directories("reverb_check");
  const std::string dry = "reverb_check/dry.wav";
  const std::string response = "reverb_check/room.wav";
  const std::string wet = "reverb_check/wet.wav";
  const std::string picture = "reverb_check/wet.png";

  const auto refusal = [&](const std::string& input, const std::string& output) -> std::string {
    try {
      run(input, response, output, picture);
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  write_sound(response, {{1.0F}, 1, 44100});
  write_sound(dry, melody(SF_FORMAT_FLOAT));
  require(refusal(dry, wet).starts_with("the sample rates differ"), "unequal rates are refused");
  require(refusal(response, response).ends_with("choose another name"), "an input is never overwritten");
  require(refusal("reverb_check/missing.wav", wet).starts_with("cannot read"), "a missing file is refused");
  std::ofstream(dry) << "This is not a sound.";
  require(refusal(dry, wet).starts_with("cannot read"), "a file of text is refused");

  const auto fit = [&](const Sound& sound, const Sound& echoes) {
    write_sound(dry, sound);
    write_sound(response, echoes);
    run(dry, response, wet, picture);
    require(read_sound(wet).encoding == sound.encoding, "the output keeps the sound's encoding");
    return fit_to_direct(read_sound(dry), read_sound(response), read_sound(wet));
  };
  const Fit loud = fit(room(2, SF_FORMAT_PCM_16, 0.2F), room(1, SF_FORMAT_FLOAT, 1));
  require(loud.gain > 0 && loud.gain < 0.1 && loud.error < 1e-4,
          "a loud 16-bit output is lowered, not clipped");
  for (const int encoding : {SF_FORMAT_PCM_24, SF_FORMAT_FLOAT}) {
    const Fit exact = fit(melody(encoding), room(2, SF_FORMAT_PCM_24, 0.02F));
    require(std::abs(exact.gain - 1) < 1e-5 && exact.error < 1e-6, "the output matches direct convolution");
  }
  require(support::read_picture(picture).pixels.extent(0) == 1024, "the picture has a band for each channel");
  check_steady_state();
  std::puts("The reverb matches direct convolution, and its blocks build and allocate nothing.");
}

} // namespace reverb
