// Random kernels must give the host's result under every plan.
//
// RILL_SEEDS=first:count picks other seeds, and prints each as it starts. RILL_SEED_PLANS=cpu,gpu,plain picks
// the plans.

#include "generator.hpp"
#include "support/catch.hpp"
#include "trial.hpp"

#include <rill/launch/planner.hpp>

#include <cstdio>
#include <cstdlib>
#include <list>
#include <string>

namespace {

using namespace fuzz;
using rill::Plan;

constexpr int launches = 4;
constexpr std::size_t programs = 2;

std::string setting(const char* name, const char* otherwise) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : otherwise;
}

template <class Visit>
void for_each_seed(const char* usual, Visit visit) {
  const std::string range = setting("RILL_SEEDS", usual);
  const std::uint64_t first = std::stoull(range);
  for (std::uint64_t seed = first; seed < first + std::stoull(range.substr(range.find(':') + 1)); ++seed) {
    if (range != usual) std::fprintf(stderr, "seed %s\n", std::to_string(seed).c_str());
    INFO("RILL_SEEDS=" << seed << ":1");
    visit(seed);
  }
}

void run_on_device(std::uint64_t seed) {
  const Subject subject = Generator(seed).run();
  std::list<std::pair<const char*, Trial>> trials;
  for (const auto& [name, plan] : {std::pair{"plain", Plan::Plain}, {"cpu", Plan::Cpu}, {"gpu", Plan::Gpu}})
    if (setting("RILL_SEED_PLANS", name).find(name) != std::string::npos)
      trials.emplace_back(std::piecewise_construct, std::tuple(name),
                          std::forward_as_tuple(subject, target_for(plan, seed), programs));
  REQUIRE(!trials.empty());
  Inputs inputs(subject, seed);
  for (int launch = 0; launch < launches; ++launch) {
    const Input input = inputs.next();
    const Expected expected = Interpreter(input).run();
    std::optional<bool> faulted;
    for (auto& [plan, trial] : trials) {
      INFO("launch " << launch << " over " << core::to_string(input.domain) << " under the plan " << plan);
      const std::string wrong = trial.run(input, expected);
      INFO(wrong);
      CHECK(wrong.empty());
      if (!wrong.empty()) return;
      if (!faulted) faulted = trial.faulted;
      if (trial.faulted) CHECK(*trial.faulted == *faulted);
    }
  }
}

} // namespace

TEST_CASE("random kernels give the host's result under every plan") { for_each_seed("0:16", run_on_device); }

TEST_CASE("random kernels pass the verifier for other targets") {
  for_each_seed("1000:40", [](std::uint64_t seed) {
    const Subject subject = Generator(seed).run();
    const bool has_double = std::ranges::count(subject.trace.nodes, Type::F64, &ir::Node::type) != 0;
    for (const core::Target& target :
         {core::Target{.plan = Plan::Cpu, .has_double = has_double, .lanes = seed % 2 == 0 ? 4 : 16},
          core::Target{.plan = Plan::Gpu, .is_cpu = false, .has_ptx = seed % 2 == 0, .compute_units = 2}}) {
      rill::launch::Planner planner(target);
      const Input input = Inputs(subject, seed).next();
      planner.select(input.trace);
      CHECK_NOTHROW(planner.dispatch({input.domain, input.layouts, input.arguments}));
    }
  });
}
