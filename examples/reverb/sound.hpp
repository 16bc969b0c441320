#pragma once

// Sound files, through libsndfile.

#include <sndfile.hh>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace reverb {

struct Sound {
  /// Interleaved. Full scale is 1.
  std::vector<float> samples;
  int channels = 1;
  int rate = 48000;
  /// libsndfile's code for the file's kind of samples.
  int encoding = SF_FORMAT_FLOAT;

  [[nodiscard]] std::size_t frames() const { return samples.size() / static_cast<std::size_t>(channels); }
};

inline Sound read_sound(const std::string& path) {
  const auto refuse = [&](const std::string& why) {
    return std::runtime_error("cannot read " + path + ": " + why);
  };
  if (std::filesystem::is_directory(path)) throw refuse("it is a folder");
  SndfileHandle file(path);
  if (file.error() != 0) throw refuse(file.strError());
  if (file.channels() > 2)
    throw refuse("it has " + std::to_string(file.channels()) + " channels; mix it down to mono or stereo");

  // A header may claim any length, so the samples are read until they end.
  Sound sound{{}, file.channels(), file.samplerate(), file.format() & SF_FORMAT_SUBMASK};
  std::vector<float> piece(1 << 16);
  for (sf_count_t count = 0; (count = file.read(piece.data(), std::ssize(piece))) > 0;)
    sound.samples.insert(sound.samples.end(), piece.begin(), piece.begin() + count);
  if (file.error() != 0) throw refuse(file.strError());
  if (sound.samples.empty()) throw refuse("it holds no sound");
  if (!std::ranges::all_of(sound.samples, [](float sample) { return std::isfinite(sample); }))
    throw refuse("it holds samples that are infinite or not numbers");
  return sound;
}

/// libsndfile's code for the kind of file that the path's ending names.
inline int container_of(const std::string& path) {
  std::string ending = std::filesystem::path(path).extension().string();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (ending == ".wav") return SF_FORMAT_WAV;
  if (ending == ".aif" || ending == ".aiff") return SF_FORMAT_AIFF;
  if (ending == ".flac") return SF_FORMAT_FLAC;
  throw std::runtime_error("cannot write " + path + ": its name must end in .wav, .aiff or .flac");
}

/// The sound's own encoding if that is 16-bit or 24-bit. Otherwise floats, where the file can hold them.
inline int encoding_for(const std::string& path, int encoding) {
  if (encoding == SF_FORMAT_PCM_16 || encoding == SF_FORMAT_PCM_24) return encoding;
  return container_of(path) == SF_FORMAT_FLAC ? SF_FORMAT_PCM_24 : SF_FORMAT_FLOAT;
}

inline void write_sound(const std::string& path, const Sound& sound) {
  // A WAV or AIFF file counts its bytes in 32 bits.
  if (container_of(path) != SF_FORMAT_FLAC && sound.samples.size() > 1000000000)
    throw std::runtime_error("cannot write " + path + ": the sound is too long for it; use .flac");
  SndfileHandle file(path, SFM_WRITE, container_of(path) | encoding_for(path, sound.encoding), sound.channels,
                     sound.rate);
  // Without this, libsndfile scales by 2^n - 1 to write what it scaled by 2^n to read.
  if (file.error() == 0) file.command(SFC_SET_CLIPPING, nullptr, SF_TRUE);
  if (file.error() != 0 ||
      file.write(sound.samples.data(), std::ssize(sound.samples)) != std::ssize(sound.samples))
    throw std::runtime_error("cannot write " + path + ": " + file.strError());
}

} // namespace reverb
