#pragma once

#include <rill/core/config.hpp>
#include <rill/launch/elements.hpp>
#include <rill/runtime/device.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace rill {

namespace distributed {

/// Carries bytes between processes. Each call returns when its memory is free again.
class Link {
public:
  struct Message {
    std::size_t peer;
    bool is_sent;
    std::span<std::byte> bytes;
  };

  virtual ~Link() = default;
  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t ranks() const = 0;
  /// Every process gives a few bytes of one length, and gets them all in order.
  virtual void gather(std::span<const std::byte> mine, std::byte* all) = 0;
  /// Replaces each count by its sum over all processes.
  virtual void add_up(std::span<std::uint64_t> counts) = 0;
  /// Two processes list the messages that go one way between them in the same order.
  virtual void exchange(std::span<const Message> messages) = 0;
};

/// The first exception of some work that must not stop a process from taking part in what follows.
class Attempt {
public:
  /// Does the work, unless earlier work failed.
  template <class Work>
  void operator()(const Work& work) {
    try {
      if (!error_) work();
    } catch (...) {
      error_ = std::current_exception();
    }
  }
  [[nodiscard]] const std::exception_ptr& error() const { return error_; }

private:
  std::exception_ptr error_;
};

} // namespace distributed

/// Devices that share the rows of Partitioned buffers: several in this process, or one in each of several
/// processes. There every process makes the same calls in the same order. Copies refer to the same cluster.
class Cluster {
public:
  /// Each device gets rows in proportion to its weight. With no weights the shares are equal.
  RILL_DECL explicit Cluster(std::vector<Device> devices, std::vector<double> weights = {});
  /// One part in each process of the link. `mpi_cluster` calls this.
  RILL_DECL Cluster(std::shared_ptr<distributed::Link> link, const std::function<Device()>& choose,
                    double weight);
  // A move copies, so that no handle is ever empty.
  Cluster(const Cluster&) = default;
  Cluster& operator=(const Cluster&) = default;
  ~Cluster() = default;

  /// The number of parts in all processes.
  [[nodiscard]] std::size_t size() const { return state_->shares.size() - 1; }
  /// This process's devices. Device `i` holds the part `first_part() + i`.
  [[nodiscard]] const std::vector<Device>& devices() const { return state_->devices; }
  [[nodiscard]] std::size_t first_part() const { return state_->link ? state_->link->rank() : 0; }
  /// The rows of a part, out of `rows` in all.
  [[nodiscard]] RILL_DECL Interval rows_of(std::size_t part, std::int64_t rows) const;

  /// Waits for the work queued in every process. A fault in any is thrown in all.
  RILL_DECL void finish() const;
  /// Runs work of this process alone. If it throws in any process, this throws in all.
  template <class Work>
  void together(const Work& work) const {
    distributed::Attempt attempt;
    attempt(work);
    agree(attempt);
  }

  /// The rest is for the library.
  RILL_DECL void agree(const distributed::Attempt& attempt) const;
  [[nodiscard]] distributed::Link* link() const { return state_->link.get(); }
  /// Takes as many values for each of this process's parts, and gives those of all parts.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const std::vector<T>& mine) const {
    if (link() == nullptr) return mine;
    std::vector<T> all(mine.size() * link()->ranks());
    link()->gather(std::as_bytes(std::span(mine)), reinterpret_cast<std::byte*>(all.data()));
    return all;
  }

  friend bool operator==(const Cluster&, const Cluster&) = default;

private:
  struct State {
    std::shared_ptr<distributed::Link> link;
    std::vector<Device> devices;
    /// The sum of the weights before each part, and of them all.
    std::vector<long double> shares;
  };

  RILL_DECL void share_by(const std::vector<double>& weights);

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

} // namespace rill

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/distributed/cluster.ipp>
#endif
