// Runs the demo as a user does, on files made here.

#include "support/catch.hpp"

#include <stb_image.h>
#include <stb_image_write.h>

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

constexpr int rows = 7;
constexpr int cols = 37;

std::string contents(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// An empty folder in which the demo runs.
class Folder {
public:
  Folder() {
    fs::remove_all(path_);
    fs::create_directory(path_);
  }
  ~Folder() { fs::remove_all(path_); }

  [[nodiscard]] std::string file(const std::string& name) const { return path_ / name; }

  /// What the demo printed, and then "ok" or "refused".
  [[nodiscard]] std::string demo(const std::string& arguments) const {
    setenv("DEMO", RILL_DEMO_PATH, 1);
    const int status =
        std::system(("cd " + path_.string() + " && \"$DEMO\" " + arguments + " >log 2>&1").c_str());
    return contents(file("log")) + (status == 0 ? "ok" : "refused");
  }

  std::vector<std::uint8_t> write_ramp(const std::string& name, int channels) const {
    std::vector<std::uint8_t> bytes;
    for (int i = 0; i < rows * cols * channels; ++i) bytes.push_back(static_cast<std::uint8_t>(i * 7));
    REQUIRE(stbi_write_png(file(name).c_str(), cols, rows, channels, bytes.data(), 0) != 0);
    return bytes;
  }

private:
  fs::path path_ = "demo_files";
};

} // namespace

TEST_CASE("the demo exposes colour, keeps alpha and keeps the count of channels") {
  const int channels = GENERATE(1, 2, 3, 4);
  const Folder folder;
  const std::vector<std::uint8_t> before = folder.write_ramp("ramp.png", channels);
  REQUIRE_THAT(folder.demo("ramp.png --stops=2"), ContainsSubstring("ramp-developed.png\nok"));

  int width = 0;
  int height = 0;
  int found = 0;
  const std::shared_ptr<stbi_uc[]> after(
      stbi_load(folder.file("ramp-developed.png").c_str(), &width, &height, &found, 0), stbi_image_free);
  REQUIRE(std::vector{width, height, found} == std::vector{cols, rows, channels});
  for (int i = 0; i < std::ssize(before); ++i) {
    const bool is_alpha = channels % 2 == 0 && i % channels == channels - 1;
    const double light = std::pow(before.begin()[i] / 255.0, 2.2);
    const double exposed = 255 * std::pow(4 * light / (1 + 3 * light), 1 / 2.2);
    REQUIRE(std::abs(after[i] - (is_alpha ? before.begin()[i] : exposed)) < 0.51);
  }
}

TEST_CASE("the demo names what is wrong, and replaces no file unasked") {
  const Folder folder;
  folder.write_ramp("ramp.png", 3);
  const std::string original = contents(folder.file("ramp.png"));
  std::ofstream(folder.file("cut.png")) << original.substr(0, original.size() / 2);
  std::ofstream(folder.file("ramp-developed.png")) << "mine";

  CHECK_THAT(folder.demo("none.png"),
             ContainsSubstring("cannot read none.png: No such file or directory\nrefused"));
  CHECK_THAT(folder.demo("."), ContainsSubstring("it is a folder\nrefused"));
  CHECK_THAT(folder.demo("cut.png"), ContainsSubstring("cut.png: it is not a whole PNG or JPEG"));
  CHECK_THAT(folder.demo("--stops=nan"), ContainsSubstring("from -8 to 8\nrefused"));
  CHECK_THAT(folder.demo("ramp.png out.gif"), ContainsSubstring("must end in .png or .jpg\nrefused"));
  CHECK_THAT(folder.demo("ramp.png none/out.png"), ContainsSubstring("cannot write none/out.png"));
  CHECK_THAT(folder.demo("ramp.png ./ramp.png"), ContainsSubstring("would replace ramp.png"));
  CHECK_THAT(folder.demo("ramp.png"), ContainsSubstring("ramp-developed-2.png\nok"));
  CHECK(contents(folder.file("ramp.png")) == original);
  CHECK(contents(folder.file("ramp-developed.png")) == "mine");
}
