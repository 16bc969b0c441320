#pragma once

#include <rill/core/error.hpp>
#include <rill/distributed/mapped_file.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace rill::distributed {

namespace detail {

inline Error file_error(const char* action, const std::string& path, int code) {
  return Error("cannot " + std::string(action) + " the file \"" + path +
               "\": " + std::generic_category().message(code));
}

/// Gives 0 or an error number. A write to a mapped hole of a full disk would end the process.
inline int reserve(int file, std::size_t count, std::size_t element_size) {
  off_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes)) return EFBIG;
#ifdef __APPLE__
  return ftruncate(file, bytes) == 0 ? 0 : errno;
#else
  return bytes == 0 ? 0 : posix_fallocate(file, 0, bytes);
#endif
}

} // namespace detail

RILL_DECL FileMapping::FileMapping(const std::string& path, bool is_writable, std::size_t element_size,
                                   std::optional<std::size_t> new_count)
    : path_(path) {
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  int file = open(
      path.c_str(),
      O_CLOEXEC | O_NONBLOCK | (is_writable ? O_RDWR : O_RDONLY) | (new_count ? O_CREAT | O_EXCL : 0), 0666);
  if (file < 0) throw detail::file_error(new_count ? "create" : "open", path, errno);
  const std::unique_ptr<int, void (*)(int*)> closer(&file, [](int* opened) { close(*opened); });
  const auto fail = [&](const char* action, int code) {
    if (new_count) unlink(path.c_str());
    throw detail::file_error(action, path, code);
  };
  if (const int code = new_count ? detail::reserve(file, *new_count, element_size) : 0; code != 0)
    fail("make room for", code);

  struct stat status {};
  if (fstat(file, &status) != 0) fail("examine", errno);
  if (!S_ISREG(status.st_mode)) throw Error("\"" + path + "\" is not a regular file, so it cannot be mapped");
  const std::size_t bytes = static_cast<std::size_t>(status.st_size);
  if (bytes % element_size != 0)
    throw ShapeError("the file \"" + path + "\" has " + std::to_string(bytes) +
                     " bytes, which is not a multiple of an element's " + std::to_string(element_size) +
                     "; map it with the type that it was written with");
  if (bytes == 0) return;
  void* const data = mmap(nullptr, bytes, PROT_READ | (is_writable ? PROT_WRITE : 0), MAP_SHARED, file, 0);
  if (data == MAP_FAILED) fail("map", errno);
  data_ = data;
  bytes_ = bytes;
}

RILL_DECL FileMapping::~FileMapping() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

RILL_DECL void FileMapping::flush() const {
  if (data_ != nullptr && msync(data_, bytes_, MS_SYNC) != 0) throw detail::file_error("write", path_, errno);
}

RILL_DECL void FileMapping::advise(std::byte* first, std::size_t bytes, bool is_needed) {
  // The mapping is shared, so a page that leaves keeps its changes.
  const std::size_t lead =
      reinterpret_cast<std::uintptr_t>(first) % static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  madvise(first - lead, bytes + lead, is_needed ? MADV_WILLNEED : MADV_DONTNEED);
}

} // namespace rill::distributed
