#pragma once

#include <rill/core/config.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rill::runtime {

/// A folder of values by key that processes share. An entry holds its whole key and a checksum, so a value
/// that comes back is one that was stored for that key. Every failure counts as a miss.
class DiskCache {
public:
  static constexpr std::int64_t default_limit = std::int64_t{256} << 20;

  /// Entries go in a private subfolder of `root`. An empty `root` turns the cache off.
  RILL_DECL explicit DiskCache(const std::string& root, std::int64_t limit = default_limit);
  /// RILL_CACHE_DIR, or else the user's cache folder.
  RILL_DECL static std::string default_root();

  [[nodiscard]] bool is_usable() const { return !folder_.empty(); }
  [[nodiscard]] RILL_DECL std::optional<std::string> load(std::string_view key) const;
  RILL_DECL void store(std::string_view key, std::string_view value);

private:
  [[nodiscard]] RILL_DECL std::string path_of(std::string_view key) const;
  /// Removes the entries used longest ago, and what killed writers left.
  RILL_DECL void prune() const;

  std::string folder_;
  std::int64_t limit_;
  /// Bytes that may be stored before the folder is measured again.
  std::int64_t allowance_ = 0;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/disk_cache.ipp>
#endif
