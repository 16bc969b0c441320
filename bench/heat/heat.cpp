// Heat diffusion on two MPI ranks with one core each, against one PoCL device with both cores, and against
// the same ranks written by hand. Each sample runs ranks.cpp under Open MPI's mpirun.

#include "harness/process.hpp"
#include "harness/suite.hpp"

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace bench {
namespace {

class Ranks : public Trial {
public:
  Ranks(std::string version, int side) : version_(std::move(version)), side_(side) {}

  double sample() override {
    const bool is_alone = version_ == "one_device";
    const std::filesystem::path program =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("bench_heat_ranks");
    return std::stod(run_process({"env",
                                  "RILL_DEVICE=Portable",
                                  is_alone ? "POCL_MAX_PTHREAD_COUNT=2" : "POCL_MAX_PTHREAD_COUNT=1",
                                  "mpirun",
                                  "--allow-run-as-root",
                                  "--mca",
                                  "pml",
                                  "ob1",
                                  "--mca",
                                  "btl",
                                  "self,vader",
                                  "--mca",
                                  "mpi_yield_when_idle",
                                  "1",
                                  "--bind-to",
                                  is_alone ? "none" : "core",
                                  "-n",
                                  is_alone ? "1" : "2",
                                  program,
                                  version_,
                                  std::to_string(side_)}));
  }
  /// The program checks its own result, and fails if it is wrong.
  void check() override {}

private:
  std::string version_;
  int side_;
};

} // namespace

void describe(Suite& suite) {
  for (const int side : {4096, 1024}) {
    const auto ranks = [side](const char* version) -> MakeTrial {
      return [=] { return std::make_unique<Ranks>(version, side); };
    };
    const bool has_goals = side == 4096;
    suite.add("heat_" + std::to_string(side))
        .add("rill", ranks("rill"))
        .add("one_device", ranks("one_device"), {.cpu = has_goals ? 0.85 : 0})
        .add("by_hand", ranks("by_hand"), {.cpu = has_goals ? 0.95 : 0})
        .repetitions = 3;
  }
}

} // namespace bench
