#pragma once

#include <rill/core/config.hpp>
#include <rill/runtime/storage.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

// Ways for the host to reach a storage other than a transfer that it waits for.
namespace rill::runtime {

/// A transfer that has been queued. It waits for the transfer when it is destroyed.
class AsyncTransfer {
public:
  RILL_DECL AsyncTransfer(Transfer::Direction direction, Storage& storage, ByteRange range,
                          const std::byte* host);
  RILL_DECL ~AsyncTransfer();
  AsyncTransfer(const AsyncTransfer&) = delete;
  AsyncTransfer& operator=(const AsyncTransfer&) = delete;

  [[nodiscard]] bool is_done() const { return is_complete(done_.get()); }
  /// A download throws KernelFault as Storage::download does.
  RILL_DECL void wait();

private:
  std::shared_ptr<Queue> queue_;
  Handle<cl_event> done_;
  Suspects suspects_;
};

/// A range of a storage in the host's address space. Making one waits, and throws as Storage::download does.
class Mapping {
public:
  RILL_DECL Mapping(std::shared_ptr<Storage> storage, ByteRange range, bool is_writable);
  ~Mapping() { unmap(); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  [[nodiscard]] void* data() const { return data_; }

private:
  RILL_DECL void unmap() noexcept;

  std::shared_ptr<Storage> storage_;
  std::shared_ptr<Block> block_;
  bool is_writable_;
  void* data_ = nullptr;
};

/// A storage that stands for host memory: that memory itself on a CPU device, and a copy of it on others.
class HostAlias {
public:
  /// Throws ShapeError if the memory overlaps that of another alias, unless neither is writable.
  RILL_DECL HostAlias(const std::shared_ptr<Queue>& queue, const std::byte* host, std::int64_t bytes,
                      bool is_writable);
  /// Brings the host's memory up to date and lets go of it. Other owners of the storage go on with a copy.
  RILL_DECL ~HostAlias();
  HostAlias(const HostAlias&) = delete;
  HostAlias& operator=(const HostAlias&) = delete;

  [[nodiscard]] const std::shared_ptr<Storage>& storage() const { return storage_; }
  /// Where the host's bytes lie in the storage.
  [[nodiscard]] ByteRange range() const { return range_; }
  RILL_DECL void to_host();
  RILL_DECL void to_device();

private:
  struct Claim;
  /// These two release the lock, and leave faults pending.
  RILL_DECL void fetch(Queue::Lock& lock);
  RILL_DECL void exchange(Queue::Lock& lock, Transfer::Direction direction, const Block& block);

  const std::byte* host_;
  bool is_writable_;
  std::shared_ptr<Claim> claim_;
  ByteRange range_;
  std::shared_ptr<Storage> storage_;
  /// The storage's version when the two last agreed.
  std::uint64_t agreed_ = 0;
};

} // namespace rill::runtime

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/runtime/host_access.ipp>
#endif
