// Runs the reverb over a sound file, block by block as a plug-in's host would.

#include "reverb/reverb.hpp"
#include "reverb/self_check.hpp"
#include "reverb/sound.hpp"
#include "reverb/spectrogram.hpp"
#include "support/picture.hpp"

#include <sndfile.h>

#include <cstdio>

namespace {

using reverb::Sound;

constexpr const char* usage = R"(usage: example_reverb SOUND RESPONSE OUTPUT [SPECTROGRAM]
  SOUND, RESPONSE  mono or stereo sound files with one sample rate
  OUTPUT           a .wav, .aiff or .flac file: the sound convolved with the impulse response
  SPECTROGRAM      a .png picture of the output; by default OUTPUT with that ending
With no arguments it checks itself on sounds of its own.
)";

constexpr int block_frames = 256;

/// A mono sound goes to both channels of a stereo one.
std::vector<float> spread(const Sound& sound, int channels) {
  std::vector<float> samples;
  for (const float sample : sound.samples)
    samples.insert(samples.end(), static_cast<std::size_t>(channels / sound.channels), sample);
  return samples;
}

/// The result rings on for the length of the response.
Sound reverberate(const Sound& dry, const Sound& response) {
  const int channels = std::max(dry.channels, response.channels);
  const std::size_t width = static_cast<std::size_t>(channels);
  const std::size_t length = (dry.frames() + response.frames() - 1) * width;
  const std::size_t block = block_frames * width;
  Sound wet{spread(dry, channels), channels, dry.rate, dry.encoding};
  wet.samples.resize((length + block - 1) / block * block);

  reverb::Reverb reverb(spread(response, channels), channels, block_frames);
  for (std::size_t at = 0; at < length; at += block)
    reverb.process(std::span(wet.samples).subspan(at, block));
  wet.samples.resize(length);
  return wet;
}

/// Lowers a sound that whole numbers could not hold.
void avoid_clipping(Sound& sound) {
  float peak = 0;
  for (const float sample : sound.samples) peak = std::max(peak, std::abs(sample));
  if (peak <= 1) return;
  for (float& sample : sound.samples) sample /= peak;
  std::printf("The output would have clipped, so it is %.1f dB lower.\n", 20 * std::log10(double{peak}));
}

void refuse_to_overwrite(const std::string& output, const std::string& input) {
  std::error_code missing;
  if (std::filesystem::equivalent(output, input, missing))
    throw std::runtime_error("cannot write " + output + ": it is also an input; choose another name");
}

void run(const std::string& dry_path, const std::string& response_path, const std::string& wet_path,
         const std::string& picture_path) {
  const Sound dry = reverb::read_sound(dry_path);
  const Sound response = reverb::read_sound(response_path);
  if (dry.rate != response.rate)
    throw std::runtime_error("the sample rates differ: " + dry_path + " has " + std::to_string(dry.rate) +
                             " Hz and " + response_path + " has " + std::to_string(response.rate) +
                             " Hz; resample one of them");
  const bool holds_any_level = reverb::encoding_for(wet_path, dry.encoding) == SF_FORMAT_FLOAT;
  static_cast<void>(reverb::container_of(wet_path));
  refuse_to_overwrite(wet_path, dry_path);
  refuse_to_overwrite(wet_path, response_path);

  Sound wet = reverberate(dry, response);
  if (!holds_any_level) avoid_clipping(wet);
  reverb::write_sound(wet_path, wet);
  support::write_picture(picture_path, reverb::spectrogram(wet.samples, wet.channels));
  std::printf("Wrote %s (%.2f s, %s) and %s\n", wet_path.c_str(),
              static_cast<double>(wet.frames()) / wet.rate, wet.channels == 1 ? "mono" : "stereo",
              picture_path.c_str());
}

} // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  try {
    if (words.empty()) {
      reverb::check_itself(run);
    } else if (words.size() == 3 || words.size() == 4) {
      run(words[0], words[1], words[2],
          words.size() == 4 ? words[3] : std::filesystem::path(words[2]).replace_extension(".png").string());
    } else {
      const bool asks = words[0] == "--help" || words[0] == "-h";
      static_cast<void>(std::fputs(usage, asks ? stdout : stderr));
      return asks ? 0 : 2;
    }
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "example_reverb: %s\n", error.what()));
    return 1;
  }
}
