#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bench {

/// Runs a program, without a shell, and gives what it printed. Throws if it fails.
std::string run_process(const std::vector<std::string>& command);

/// A new folder that is removed with this object.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
  std::filesystem::path path_;
};

} // namespace bench
