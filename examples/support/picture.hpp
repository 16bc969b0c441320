#pragma once

#include <rill/rill.hpp>

#include <stb_image.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

// Picture files, through stb.

namespace support {

struct Picture {
  /// Red, green, blue and alpha, each up to 65535, whatever the file held.
  rill::Buffer<rill::ushort4, 2> pixels;
  /// What the file held: 1 is grey, 2 grey and alpha, 3 colour, 4 colour and alpha.
  int channels;
};

inline Picture read_picture(const std::string& path) {
  const auto refuse = [&](const std::string& why) {
    return std::runtime_error("cannot read " + path + ": " + why);
  };
  if (std::filesystem::is_directory(path)) throw refuse("it is a folder");
  if (!std::ifstream(path)) throw refuse(std::strerror(errno));

  int cols = 0;
  int rows = 0;
  int channels = 0;
  const std::unique_ptr<stbi_us, void (*)(void*)> data(stbi_load_16(path.c_str(), &cols, &rows, &channels, 4),
                                                       stbi_image_free);
  if (!data) {
    const char* reason = stbi_failure_reason();
    throw refuse(std::string("it is not a whole PNG or JPEG picture, or is too large (") +
                 (reason != nullptr ? reason : "damaged") + ")");
  }
  const rill::Shape shape{rows, cols};
  const std::span pixels(reinterpret_cast<const rill::ushort4*>(data.get()),
                         static_cast<std::size_t>(shape.count()));
  return {rill::Buffer<rill::ushort4, 2>(shape, pixels), channels};
}

/// Writes a PNG or a JPEG, as the path ends. Each pixel is one to four bytes, as `Picture::channels` lists
/// them.
template <class Pixel>
  requires(alignof(Pixel) == 1 && sizeof(Pixel) <= 4)
void write_picture(const std::string& path, const rill::Buffer<Pixel, 2>& picture) {
  const auto refuse = [&](const std::string& why) {
    return std::runtime_error("cannot write " + path + ": " + why);
  };
  std::string ending = std::filesystem::path(path).extension().string();
  for (char& letter : ending) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  const bool is_png = ending == ".png";
  if (!is_png && ending != ".jpg" && ending != ".jpeg") throw refuse("its name must end in .png or .jpg");

  const std::vector<Pixel> pixels = picture.to_vector();
  const int rows = static_cast<int>(picture.shape()[0]);
  const int cols = static_cast<int>(picture.shape()[1]);
  const int channels = sizeof(Pixel);
  if (!is_png && std::max(rows, cols) > 65535) throw refuse("it is too large for a JPEG; use .png");

  // stb's own file functions do not notice a full disk.
  std::string bytes;
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
  };
  const int encoded = is_png
                          ? stbi_write_png_to_func(append, &bytes, cols, rows, channels, pixels.data(), 0)
                          : stbi_write_jpg_to_func(append, &bytes, cols, rows, channels, pixels.data(), 95);
  if (encoded == 0) throw refuse("the picture is empty or too large");
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) throw refuse(std::strerror(errno));
}

/// The name of a PNG in the current folder that no file has yet.
inline std::string unused_path(const std::string& stem) {
  std::string path = stem + ".png";
  for (int copy = 2; std::filesystem::exists(path); ++copy) path = stem + "-" + std::to_string(copy) + ".png";
  return path;
}

/// Writes a new PNG in the current folder, and prints its name.
template <class Pixel>
void save_picture(const std::string& stem, const rill::Buffer<Pixel, 2>& picture) {
  const std::string path = unused_path(stem);
  write_picture(path, picture);
  std::printf("Wrote %s\n", path.c_str());
}

} // namespace support
