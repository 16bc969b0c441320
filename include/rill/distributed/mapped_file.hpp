#pragma once

#include <rill/core/config.hpp>
#include <rill/types/element.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace rill {

namespace distributed {

/// A whole file in this process's address space. What goes wrong throws Error, with the path and the cause.
class FileMapping {
public:
  /// With a `new_count` of elements it makes the file, which must not exist.
  RILL_DECL FileMapping(const std::string& path, bool is_writable, std::size_t element_size,
                        std::optional<std::size_t> new_count);
  RILL_DECL ~FileMapping();
  FileMapping(const FileMapping&) = delete;
  FileMapping& operator=(const FileMapping&) = delete;

  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  RILL_DECL void flush() const;

  /// For a range of any FileMapping: starts to read its pages, or lets them leave this process's memory.
  RILL_DECL static void advise(std::byte* first, std::size_t bytes, bool is_needed);

private:
  std::string path_;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

} // namespace distributed

/// A file of raw elements as a host range. `MappedFile<const T>` only reads it. Nothing else may shorten the
/// file while this lives.
template <class T>
  requires element<std::remove_const_t<T>>
class MappedFile {
public:
  static constexpr bool rill_is_file = true;

  explicit MappedFile(const std::string& path) : MappedFile(path, std::nullopt) {}
  /// A new file of zeros, with its room on the disk reserved. Refuses to replace one.
  static MappedFile create(const std::string& path, std::size_t count)
    requires(!std::is_const_v<T>)
  {
    return MappedFile(path, count);
  }

  [[nodiscard]] T* data() const { return mapping_ ? static_cast<T*>(mapping_->data()) : nullptr; }
  [[nodiscard]] std::size_t size() const { return mapping_ ? mapping_->bytes() / sizeof(T) : 0; }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }
  /// Waits until the changes are on the disk. Other readers of the file see them without it.
  void flush() const {
    if (mapping_) mapping_->flush();
  }

private:
  MappedFile(const std::string& path, std::optional<std::size_t> new_count)
      : mapping_(
            std::make_unique<distributed::FileMapping>(path, !std::is_const_v<T>, sizeof(T), new_count)) {}

  std::unique_ptr<distributed::FileMapping> mapping_;
};

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/distributed/mapped_file.ipp>
#endif
