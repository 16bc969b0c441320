// Whole lives of a process, which processes.cpp starts and judges. The argument names one.

#include "kernels.hpp"

#include <array>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>
#include <thread>

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace rill;

namespace {

void say(const std::string& line) {
  std::puts(line.c_str());
  std::fflush(stdout);
}

/// Is destroyed after everything that Rill and the drivers made.
struct Late {
  Buffer<int> buffer;
  ~Late() {
    if (buffer.empty()) return;
    try {
      stress::add(1, buffer);
      say("late " + std::to_string(buffer.at(0)));
      stress::pick(buffer, Buffer{0}, Buffer<int>(1));
      say("built");
    } catch (const DeviceError& error) {
      say(error.what());
    }
  }
} late;

void launch_once() {
  const bool is_right = stress::adds_up();
  say(std::string(is_right ? "right" : "wrong") + " compiles=" + std::to_string(stats().compiles) +
      " loads=" + std::to_string(stats().cache_loads) +
      (default_device().plan() == Plan::Plain ? " plain" : ""));
}

void leave_pending() {
  Buffer<int> values(1 << 22);
  for (int i = 0; i < 50; ++i) stress::add(1, values);
  say("queued");
}

void leave_statics() {
  stress::add(1, late.buffer = Buffer{40});
  struct Timely {
    Buffer<int> buffer{6};
    ~Timely() {
      stress::add(1, buffer);
      say("timely " + std::to_string(buffer.at(0)));
    }
  };
  static Timely timely;
}

void fork_after_use() {
  Buffer<int> values{1};
  stress::add(1, values);
  const bool is_intel = default_device().driver().starts_with("Intel");
  if (fork() == 0) {
    try {
      stress::add(1, values);
    } catch (const DeviceError& error) {
      say(error.what());
    }
    // Intel's runtime hangs in its own destructors, waiting for threads that the child does not have.
    if (is_intel) _exit(0);
    return;
  }
  int status = -1;
  wait(&status);
  say("child " + std::to_string(status) + ", parent " + std::to_string(values.at(0)));
}

void fork_before_use() {
  if (fork() != 0) wait(nullptr);
  launch_once();
}

std::map<std::string, std::string> host_state() {
  std::map<std::string, std::string> state{{"locale", std::setlocale(LC_ALL, nullptr)}};
  for (int signal = 1; signal < 32; ++signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    state["signal " + std::to_string(signal)] =
        std::to_string(reinterpret_cast<std::uintptr_t>(action.sa_handler));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string text = *variable;
    state[text.substr(0, text.find('='))] = text;
  }
  return state;
}

/// Says only the names of what changed, since the values of variables do not belong in a log.
void leave_host_alone() {
  std::signal(SIGINT, [](int) {});
  std::map<std::string, std::string> before = host_state();
  say(stress::adds_up() ? "right" : "wrong");
  for (const auto& [name, value] : host_state()) {
    if (before[name] != value) say(name);
    before.erase(name);
  }
  for (const auto& [name, value] : before) say(name);
}

/// Says what became of the processors that each thread may use.
void look_at_threads() {
  cpu_set_t before;
  cpu_set_t now;
  sched_getaffinity(0, sizeof before, &before);
  stress::adds_up();
  cpu_set_t taken{};
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    const int thread = std::stoi(task.path().filename());
    if (sched_getaffinity(thread, sizeof now, &now) != 0 || CPU_EQUAL(&now, &before)) continue;
    if (thread == getpid() || CPU_COUNT(&now) != 1) say("wrong");
    CPU_OR(&taken, &taken, &now);
  }
  say(CPU_COUNT(&taken) == 0 ? "loose" : CPU_EQUAL(&taken, &before) ? "one each" : "wrong");
}

void run_out_of_memory() {
  constexpr std::int64_t block = 64 << 20;
  const Buffer<int> kept{1, 2, 3};
  stress::adds_up();
  if (default_device().is_cpu()) {
    long pages = 0;
    std::FILE* const usage = std::fopen("/proc/self/statm", "r");
    if (std::fscanf(usage, "%ld", &pages) != 1) return;
    std::fclose(usage);
    const rlim_t most = static_cast<rlim_t>(pages * getpagesize() + 16 * block);
    const rlimit limit{most, most};
    setrlimit(RLIMIT_AS, &limit);
  }
  // The pool's blocks are too small for the later buffers, which fit only if it gives them up.
  { const std::array<Buffer<char>, 2> pooled{Buffer<char>(block / 2), Buffer<char>(block / 2)}; }
  const std::int64_t pooled = default_device().pooled_bytes();
  std::vector<Buffer<char>> held;
  try {
    for (;;) held.emplace_back(default_device().is_cpu() ? block : 16 * block);
  } catch (const DeviceError& error) {
    say(error.what());
  }
  say(pooled >= block && default_device().pooled_bytes() == 0 ? "pool released" : "pool kept");
  held.pop_back();
  say(kept.to_vector() == std::vector{1, 2, 3} && stress::adds_up() ? "data kept" : "data lost");
}

void make_timeline();

} // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> scenarios{
      {"once", launch_once},
      {"pending", leave_pending},
      {"pending-thread", [] { std::thread(leave_pending).join(); }},
      {"pending-exit", [] { std::thread([] { leave_pending(), std::exit(0); }).join(); }},
      {"statics", leave_statics},
      {"fork-after", fork_after_use},
      {"fork-before", fork_before_use},
      {"host", leave_host_alone},
      {"threads", look_at_threads},
      {"exhaustion", run_out_of_memory},
      {"timeline", make_timeline},
  };
  try {
    scenarios.at(argc == 2 ? argv[1] : "")();
  } catch (const Error& error) {
    say(error.what());
  }
}

namespace {

void make_timeline() {
  Buffer values(std::vector<int>(1 << 20));
#line 7 "a \"quoted\\ \xff name.cpp"
  const auto add = kernel([](Uniform<int> step, InOut<int, 1> value) { value += step; });
  add(1, values);
  values.clone().to_vector();
  add(1, values);
}

} // namespace
