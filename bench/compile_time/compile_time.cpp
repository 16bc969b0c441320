// The time to compile a first program, against the same program in Boost.Compute.

#include "compile_time_settings.hpp"
#include "harness/process.hpp"
#include "harness/suite.hpp"

#include <utility>

namespace bench {
namespace {

using Words = std::vector<std::string>;

Words join(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Compilation : public Trial {
public:
  Compilation(std::string program, Words flags) : program_(std::move(program)), flags_(std::move(flags)) {}

  double sample() override {
    const std::string source = std::string(settings::programs) + "/" + program_;
    const Words command =
        join(join({settings::compiler, "-std=c++20", "-c", source, "-o", file("first.o")}, flags_),
             settings::include_flags);
    return seconds_for([&] { run_process(command); });
  }

  /// The program checks its own result.
  void check() override {
    run_process(
        join({settings::compiler, "-pthread", "-o", file("first"), file("first.o")}, settings::libraries));
    run_process({file("first")});
  }

private:
  [[nodiscard]] std::string file(const char* name) const { return (folder_.path() / name).string(); }

  std::string program_;
  Words flags_;
  ScratchFolder folder_;
};

void add(Suite& suite, const std::string& name, const std::string& level, const Words& rill_flags,
         double least) {
  const auto compile = [](const std::string& program, const Words& flags) -> MakeTrial {
    return [=] { return std::make_unique<Compilation>(program, flags); };
  };
  suite.add(name)
      .add("rill", compile("first_rill.cpp", join({level}, rill_flags)))
      .add("boost_compute", compile("first_boost_compute.cpp", {level, "-DCL_TARGET_OPENCL_VERSION=120"}),
           {least, least})
      .repetitions = 1;
}

} // namespace

void describe(Suite& suite) {
  add(suite, "header_only_O0", "-O0", {}, 1);
  add(suite, "header_only_O2", "-O2", {}, 0.5);
  add(suite, "compiled_O0", "-O0", {"-DRILL_SEPARATE_COMPILATION"}, 2);
  add(suite, "compiled_O2", "-O2", {"-DRILL_SEPARATE_COMPILATION"}, 2);
}

} // namespace bench
