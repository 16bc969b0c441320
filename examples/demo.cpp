// Adjusts the exposure and tone of a picture with one kernel, and times it against the plain plan.

#include "support/picture.hpp"

#include <rill/rill.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

using namespace rill;

namespace {

constexpr const char* usage = R"(usage: demo [PICTURE [RESULT]] [--stops=N]
  PICTURE    a PNG or JPEG, taken as stored (EXIF rotation is not read); without one the demo draws its own
  RESULT     a .png or .jpg to write; by default a new PNG in this folder
  --stops=N  how much brighter to expose, from -8 to 8 (default 1.5)
)";

// Light is scaled by `gain`, and highlights are then eased so that white stays white.
const auto develop = kernel([](Uniform<float> gain, Stream<ushort4, 2> pixel, Out<uchar4, 2> result) {
  Value<float3> light = pow(cast<float3>(pixel.xyz()) / 65535.0f, 2.2f);
  Value<float3> toned = gain * light / (1.0f + (gain - 1.0f) * light);
  result.xyz() = saturate<uchar3>(255.0f * pow(toned, 1 / 2.2f) + 0.5f);
  result.w() = saturate<std::uint8_t>(pixel.w() / 257.0f + 0.5f);
});

// Hills at dusk, too dark for want of exposure.
const auto draw_dusk = kernel([](Out<ushort4, 2> pixel) {
  auto [row, col] = indexof(pixel);
  Value<float> x = cast<float>(col) / pixel.extent(0);
  Value<float> y = cast<float>(row) / pixel.extent(0);
  Value<float> from_sun = hypot(x - 1.05f, y - 0.4f);
  Var<float3> colour =
      lerp(make<float3>(0.05f, 0.1f, 0.28f), make<float3>(0.6f, 0.3f, 0.16f), min(y * y * 3.5f, 1.0f)) +
      make<float3>(0.9f, 0.75f, 0.5f) * min(0.003f / (from_sun * from_sun + 1e-6f), 1.0f);
  for (const float near : {0.0f, 1.0f, 2.0f, 3.0f}) {
    Value<float> ridge =
        0.5f + 0.11f * near + 0.04f * sin((5 - near) * x + 2 * near) + 0.012f * sin(17.0f * x + near);
    Value<float3> hill = lerp(make<float3>(0.28f, 0.18f, 0.22f), make<float3>(0.03f, 0.09f, 0.07f), near / 3);
    colour = lerp(colour, hill * (1.0f + ridge - y), clamp((y - ridge) * pixel.extent(0), 0.0f, 1.0f));
  }
  pixel.xyz() = saturate<ushort3>(colour * 65535.0f);
  pixel.w() = std::uint16_t{65535};
});

struct Options {
  std::vector<std::string> paths;
  float stops = 1.5f;
};

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (const std::string& word : words) {
    if (word.starts_with("--stops=")) {
      char* end = nullptr;
      options.stops = std::strtof(word.c_str() + 8, &end);
      if (word.size() == 8 || *end != '\0' || !(std::abs(options.stops) <= 8))
        throw std::runtime_error("--stops takes a number from -8 to 8");
    } else if (word.starts_with("-") || options.paths.size() == 2) {
      throw std::runtime_error("unexpected argument " + word + "\n" + usage);
    } else {
      options.paths.push_back(word);
    }
  }
  return options;
}

/// The path that was given, or else one that no file has.
std::string result_path(const std::vector<std::string>& paths) {
  if (paths.size() == 2) {
    if (std::filesystem::exists(paths[1]) && std::filesystem::equivalent(paths[0], paths[1]))
      throw std::runtime_error("the result would replace " + paths[0] + "; give it another name");
    return paths[1];
  }
  return support::unused_path((paths.empty() ? "dusk" : std::filesystem::path(paths[0]).stem().string()) +
                              "-developed");
}

support::Picture dusk() {
  Buffer<ushort4, 2> pixels(Shape{1080, 1620});
  draw_dusk(pixels);
  return {std::move(pixels), 3};
}

/// Milliseconds for the fastest of a few launches; the first also builds the kernel.
double time_develop(float gain, const Buffer<ushort4, 2>& pixels, Buffer<uchar4, 2>& result) {
  std::vector<double> times;
  for (int run = 0; run < 2 || (run < 8 && times.back() < 100); ++run) {
    const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
    develop(gain, pixels, result);
    default_device().finish();
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  return std::ranges::min(times);
}

void require_same(const std::vector<uchar4>& tuned, const std::vector<uchar4>& plain) {
  const auto near = [](uchar4 a, uchar4 b) {
    return std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1 && std::abs(a.z - b.z) <= 1 && a.w == b.w;
  };
  if (!std::ranges::equal(tuned, plain, near)) throw std::runtime_error("the tuned and plain plans disagree");
}

/// Writes only the channels that the original had.
void write_channels(const std::string& path, const Buffer<uchar4, 2>& result, int channels) {
  const auto write = [&]<class Pixel>(auto pick) {
    Buffer<Pixel, 2> picked(result.shape());
    kernel([&](Stream<uchar4, 2> pixel, Out<Pixel, 2> out) { out = pick(pixel); })(result, picked);
    support::write_picture(path, picked);
  };
  if (channels == 1) write.operator()<std::uint8_t>([](Value<uchar4> pixel) { return pixel.x(); });
  if (channels == 2) write.operator()<uchar2>([](Value<uchar4> pixel) { return pixel.xw(); });
  if (channels == 3) write.operator()<uchar3>([](Value<uchar4> pixel) { return pixel.xyz(); });
  if (channels == 4) support::write_picture(path, result);
}

void run(const Options& options) {
  const support::Picture picture = options.paths.empty() ? dusk() : support::read_picture(options.paths[0]);
  const std::string path = result_path(options.paths);
  const float gain = std::exp2(options.stops);

  Buffer<uchar4, 2> result(picture.pixels.shape());
  const double tuned_time = time_develop(gain, picture.pixels, result);
  write_channels(path, result, picture.channels);

  const PlanScope plain(Plan::Plain);
  Buffer<uchar4, 2> plain_result(result.shape());
  const double plain_time = time_develop(gain, picture.pixels, plain_result);
  require_same(result.to_vector(), plain_result.to_vector());

  std::cout << std::fixed << std::setprecision(2) << "Device:  " << default_device().name() << '\n'
            << "Picture: " << result.shape()[1] << " x " << result.shape()[0] << " pixels\n"
            << "Time:    " << tuned_time << " ms, against " << plain_time << " ms on the plain plan\n"
            << "Gain:    " << plain_time / tuned_time << "x\n"
            << "Wrote:   " << path << '\n';
}

} // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (std::ranges::count(words, "--help") > 0) {
    std::cout << usage;
    return 0;
  }
  try {
    run(parse(words));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "demo: " << error.what() << '\n';
    return 1;
  }
}
