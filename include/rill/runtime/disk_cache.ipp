#pragma once

#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/process.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <utility>

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rill::runtime {

namespace detail {

inline std::string digest(std::string_view bytes) {
  std::string digits = std::to_string(std::hash<std::string_view>{}(bytes));
  return digits.insert(0, 20 - digits.size(), '0');
}

/// What stands before the value in an entry. The value's digest follows it.
inline std::string entry_header(std::string_view key) {
  return ("rill 1 " + std::to_string(key.size()) + "\n").append(key);
}

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
  void operator()(DIR* folder) const { closedir(folder); }
};

} // namespace detail

RILL_DECL DiskCache::DiskCache(const std::string& root, std::int64_t limit) : limit_(limit) {
  if (root.empty()) return;
  const std::string folder = root + "/programs-" + std::to_string(geteuid());
  for (std::size_t end = 0; end != std::string::npos;) {
    end = folder.find('/', end + 1);
    mkdir(folder.substr(0, end).c_str(), S_IRWXU);
  }
  // Entries are code that this process will run, so nobody else may be able to put one there.
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid()) return;
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0 && chmod(folder.c_str(), status.st_mode & S_IRWXU) != 0)
    return;
  // The working directory may change later.
  const std::unique_ptr<char, void (*)(void*)> absolute(realpath(folder.c_str(), nullptr), std::free);
  if (absolute) folder_ = absolute.get();
}

RILL_DECL std::string DiskCache::default_root() {
  if (std::string chosen = environment("RILL_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const std::string cache = environment("XDG_CACHE_HOME"); !cache.empty()) return cache + "/rill";
  const std::string home = environment("HOME");
  return home.empty() ? home : home + "/.cache/rill";
}

RILL_DECL std::string DiskCache::path_of(std::string_view key) const {
  return folder_ + "/" + detail::digest(key) + ".bin";
}

RILL_DECL std::optional<std::string> DiskCache::load(std::string_view key) const {
  if (!is_usable()) return std::nullopt;
  const std::unique_ptr<std::FILE, detail::CloseFile> file(std::fopen(path_of(key).c_str(), "rbe"));
  struct stat status {};
  if (!file || fstat(fileno(file.get()), &status) != 0 || status.st_uid != geteuid() ||
      status.st_size > limit_)
    return std::nullopt;
  std::string entry(static_cast<std::size_t>(status.st_size), '\0');
  entry.resize(std::fread(entry.data(), 1, entry.size(), file.get()));

  const std::string header = detail::entry_header(key);
  const std::size_t start = header.size() + detail::digest("").size();
  if (entry.size() < start) return std::nullopt;
  std::string value = entry.substr(start);
  if (!entry.starts_with(header + detail::digest(value))) return std::nullopt;
  futimens(fileno(file.get()), nullptr);
  return value;
}

RILL_DECL void DiskCache::store(std::string_view key, std::string_view value) {
  if (!is_usable()) return;
  const std::string entry = (detail::entry_header(key) + detail::digest(value)).append(value);
  std::string partial = folder_ + "/partial-XXXXXX";
  const int file = mkostemp(partial.data(), O_CLOEXEC);
  if (file < 0) return;
  const bool is_whole = write(file, entry.data(), entry.size()) == std::ssize(entry);
  if (close(file) != 0 || !is_whole || std::rename(partial.c_str(), path_of(key).c_str()) != 0)
    unlink(partial.c_str());

  allowance_ -= std::ssize(entry);
  if (allowance_ >= 0) return;
  prune();
  allowance_ = limit_ / 8;
}

RILL_DECL void DiskCache::prune() const {
  constexpr std::time_t longest_write = 600;
  const std::unique_ptr<DIR, detail::CloseFile> folder(opendir(folder_.c_str()));
  if (!folder) return;
  const int descriptor = dirfd(folder.get());
  std::multimap<std::time_t, std::pair<std::string, std::int64_t>> by_age;
  std::int64_t total = 0;
  while (const dirent* item = readdir(folder.get())) {
    const std::string name = item->d_name;
    struct stat status {};
    if (fstatat(descriptor, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (name.starts_with("partial-") && std::time(nullptr) - status.st_mtime > longest_write) {
      unlinkat(descriptor, name.c_str(), 0);
    } else if (name.ends_with(".bin")) {
      by_age.emplace(status.st_mtime, std::pair(name, status.st_size));
      total += status.st_size;
    }
  }
  for (const auto& [time, entry] : by_age) {
    if (total <= limit_ - limit_ / 8) break;
    unlinkat(descriptor, entry.first.c_str(), 0);
    total -= entry.second;
  }
}

} // namespace rill::runtime
