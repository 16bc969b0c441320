#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace bench {

/// One way to reach an array of ints on the device. Transfers have arrived when they return.
class Link {
public:
  virtual ~Link() = default;

  virtual void upload(std::span<const int> host) = 0;
  virtual void download(std::span<int> host) = 0;
  virtual void fill(int value) = 0;
  /// Copies the array to a second one, and goes on with that.
  virtual void copy() = 0;
  virtual void finish() = 0;
};

std::unique_ptr<Link> cuda_link(std::size_t count);

} // namespace bench
