#pragma once

// Clusters of MPI ranks. This is the only header of Rill that needs MPI.

#include <rill/distributed/distributed.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <thread>
#include <vector>

namespace rill {

namespace distributed {

/// Works on a copy of the communicator, so that its messages never meet the application's.
class MpiLink final : public Link {
public:
  explicit MpiLink(MPI_Comm communicator) {
    int has_begun = 0;
    MPI_Initialized(&has_begun);
    if (has_begun == 0 || has_ended())
      throw Error("MPI is not running; call mpi_cluster between MPI_Init and MPI_Finalize");
    int is_between_groups = 0;
    if (communicator != MPI_COMM_NULL) require(MPI_Comm_test_inter(communicator, &is_between_groups));
    if (communicator == MPI_COMM_NULL || is_between_groups != 0)
      throw Error(
          "mpi_cluster needs an intracommunicator that this process belongs to, such as MPI_COMM_WORLD");
    require(MPI_Comm_dup(communicator, &communicator_));
    require(MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_RETURN));
    require(MPI_Comm_rank(communicator_, &rank_));
    require(MPI_Comm_size(communicator_, &ranks_));
  }
  ~MpiLink() override {
    if (!has_ended()) MPI_Comm_free(&communicator_);
  }
  MpiLink(const MpiLink&) = delete;
  MpiLink& operator=(const MpiLink&) = delete;

  [[nodiscard]] std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  [[nodiscard]] std::size_t ranks() const override { return static_cast<std::size_t>(ranks_); }

  /// This process's number among those on its machine. Every process must ask.
  [[nodiscard]] std::size_t rank_on_machine() const {
    MPI_Comm machine = MPI_COMM_NULL;
    int number = 0;
    require(MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine));
    require(MPI_Comm_rank(machine, &number));
    require(MPI_Comm_free(&machine));
    return static_cast<std::size_t>(number);
  }

  void gather(std::span<const std::byte> mine, std::byte* all) override {
    refuse_if_ended();
    const int size = static_cast<int>(mine.size());
    std::vector<MPI_Request> requests(1);
    require(MPI_Iallgather(mine.data(), size, MPI_BYTE, all, size, MPI_BYTE, communicator_, requests.data()));
    wait(requests);
  }

  void add_up(std::span<std::uint64_t> counts) override {
    refuse_if_ended();
    std::vector<MPI_Request> requests;
    for (std::size_t done = 0; done < counts.size(); done += longest)
      require(MPI_Iallreduce(MPI_IN_PLACE, counts.data() + done,
                             static_cast<int>(std::min(longest, counts.size() - done)), MPI_UINT64_T, MPI_SUM,
                             communicator_, &requests.emplace_back()));
    wait(requests);
  }

  void exchange(std::span<const Message> messages) override {
    refuse_if_ended();
    // Messages between two ranks do not overtake each other, so one tag serves.
    std::vector<MPI_Request> requests;
    for (const Message& message : messages) {
      for (std::size_t done = 0; done < message.bytes.size(); done += longest) {
        std::byte* const data = message.bytes.data() + done;
        const int size = static_cast<int>(std::min(longest, message.bytes.size() - done));
        const int peer = static_cast<int>(message.peer);
        MPI_Request* const request = &requests.emplace_back();
        require(message.is_sent ? MPI_Isend(data, size, MPI_BYTE, peer, 0, communicator_, request)
                                : MPI_Irecv(data, size, MPI_BYTE, peer, 0, communicator_, request));
      }
    }
    wait(requests);
  }

private:
  /// MPI counts in int.
  static constexpr std::size_t longest = std::size_t{1} << 30;

  static bool has_ended() {
    int flag = 0;
    MPI_Finalized(&flag);
    return flag != 0;
  }
  static void refuse_if_ended() {
    if (has_ended()) throw Error("a Cluster was used after MPI_Finalize; finish with it before");
  }

  static void require(int status) {
    if (status == MPI_SUCCESS) return;
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    throw Error("MPI failed: " + std::string(text.data(), static_cast<std::size_t>(length)));
  }

  /// MPI's own wait spins, on a core that a CPU device may need.
  static void wait(std::vector<MPI_Request>& requests) {
    for (int is_done = 0;; std::this_thread::yield()) {
      require(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done, MPI_STATUSES_IGNORE));
      if (is_done != 0) return;
    }
  }

  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int ranks_ = 0;
};

} // namespace distributed

/// One part for each rank, with rows in proportion to its weight. Every rank must call this. With no device,
/// the ranks of a machine take turns among the devices that have the default one's name.
inline Cluster mpi_cluster(MPI_Comm communicator = MPI_COMM_WORLD,
                           const std::optional<Device>& device = std::nullopt, double weight = 1) {
  const std::shared_ptr<distributed::MpiLink> link = std::make_shared<distributed::MpiLink>(communicator);
  const std::size_t turn = link->rank_on_machine();
  const auto choose = [&] {
    if (device) return *device;
    std::vector<Device> alike{default_device()};
    for (const Device& other : devices())
      if (other != alike[0] && other.name() == alike[0].name()) alike.push_back(other);
    return alike[turn % alike.size()];
  };
  return {link, choose, weight};
}

} // namespace rill
