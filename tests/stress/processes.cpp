#include "support/catch.hpp"

#include "kernels.hpp"

#include <rill/runtime/disk_cache.hpp>
#include <rill/runtime/queue.hpp>

#include <boost/property_tree/json_parser.hpp>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <string>

#include <sched.h>
#include <unistd.h>

using namespace rill;
namespace fs = std::filesystem;

namespace {

struct Folder {
  std::string path = (fs::temp_directory_path() / "rill-test-XXXXXX").string();

  Folder() { REQUIRE(mkdtemp(path.data()) != nullptr); }
  ~Folder() { fs::remove_all(path); }

  [[nodiscard]] std::vector<fs::path> files() const {
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
      if (entry.is_regular_file()) found.push_back(entry.path());
    return found;
  }
  [[nodiscard]] std::string as_cache() const { return "RILL_CACHE_DIR='" + path + "'"; }
};

std::FILE* start(const std::string& scenario, const std::string& variables) {
  return popen((variables + " timeout 120 '" RILL_SCENARIOS "' " + scenario).c_str(), "r");
}

/// The output of a process, which must end cleanly.
std::string finish(std::FILE* process) {
  std::string output;
  for (int letter = 0; (letter = std::fgetc(process)) != EOF;) output += static_cast<char>(letter);
  CAPTURE(output);
  CHECK(pclose(process) == 0);
  return output;
}

std::string run(const std::string& scenario, const std::string& variables = "") {
  return finish(start(scenario, variables));
}

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::int64_t resident_bytes() {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

} // namespace

TEST_CASE("eight processes share a cold cache, and a damaged entry is rebuilt") {
  const Folder cache;
  std::vector<std::FILE*> processes;
  for (int i = 0; i < 8; ++i) processes.push_back(start("once", cache.as_cache()));
  for (std::FILE* process : processes) CHECK_THAT(finish(process), ContainsSubstring("right"));
  REQUIRE(cache.files().size() == 1);
  CHECK_THAT(run("once", cache.as_cache()), ContainsSubstring("right compiles=0 loads=1"));

  const fs::path entry = cache.files().front();
  CHECK(fs::status(entry.parent_path()).permissions() == fs::perms::owner_all);
  const std::string whole = contents(entry);
  std::string flipped = whole;
  flipped[whole.size() - 100] ^= 1;
  std::string of_another_driver = whole;
  of_another_driver.at(whole.find(default_device().driver()) + default_device().driver().size() - 1) ^= 1;
  for (const std::string& damaged :
       {flipped, of_another_driver, whole.substr(0, whole.size() / 2), std::string()}) {
    std::ofstream(entry, std::ios::binary) << damaged;
    CHECK_THAT(run("once", cache.as_cache()), ContainsSubstring("right compiles=1 loads=0"));
  }
  CHECK_THAT(run("once", cache.as_cache()), ContainsSubstring("right compiles=0 loads=1"));
  CHECK_THAT(run("once", "RILL_CACHE_DIR='" + entry.string() + "/below-a-file'"),
             ContainsSubstring("right compiles=1"));
}

TEST_CASE("the cache on disk is private and bounded, and keeps what was used last") {
  const Folder folder;
  const std::string value(1000, 'v');
  runtime::DiskCache cache(folder.path, 20'000);
  cache.store("favourite", value);
  const fs::path inside = folder.files().front().parent_path();
  std::ofstream(inside / "partial-killed") << value;
  std::ofstream(fs::path(folder.path) / "users.bin") << "kept";

  for (int i = 0; i < 100; ++i) {
    for (const fs::path& file : folder.files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::minutes(1));
    REQUIRE(cache.load("favourite") == value);
    cache.store(std::to_string(i), value);
    std::uintmax_t total = 0;
    for (const fs::path& file : folder.files()) total += file.extension() == ".bin" ? fs::file_size(file) : 0;
    REQUIRE(total <= 20'004);
  }
  CHECK(cache.load("99") == value);
  CHECK_FALSE(cache.load("0"));
  CHECK_FALSE(fs::exists(inside / "partial-killed"));
  CHECK(contents(fs::path(folder.path) / "users.bin") == "kept");

  fs::permissions(inside, fs::perms::all);
  CHECK(runtime::DiskCache(folder.path).is_usable());
  CHECK(fs::status(inside).permissions() == fs::perms::owner_all);
  fs::rename(inside, inside.string() + "-moved");
  fs::create_directory_symlink(inside.string() + "-moved", inside);
  CHECK_FALSE(runtime::DiskCache(folder.path).is_usable());
}

TEST_CASE("the programs in memory are bounded, and a failed build gives its log") {
  runtime::Context context(default_device().queue()->traits().id, {}, 2);
  const auto build = [&](const std::string& body) {
    const std::int64_t before = stats().compiles + stats().cache_loads;
    context.kernel("kernel void k(global int* out) { *out = " + body + "; }", false, "k",
                   {.file = "here.cpp", .line = 3});
    return stats().compiles + stats().cache_loads - before;
  };
  std::vector<std::int64_t> builds;
  for (const char* body : {"1", "2", "1", "3", "1", "2"}) builds.push_back(build(body));
  CHECK(builds == std::vector<std::int64_t>{1, 1, 0, 1, 0, 1});
  CHECK_THROWS_WITH(build("unheard_of"), ContainsSubstring("here.cpp:3") && ContainsSubstring("unheard_of"));
}

TEST_CASE("a process ends cleanly with launches pending, with statics, and after a fork") {
  for (const char* scenario : {"pending", "pending-thread", "pending-exit"})
    CHECK(run(scenario) == "queued\n");
  const Folder cache;
  const bool is_pocl = default_device().driver().starts_with("Portable");
  CHECK_THAT(
      run("statics", cache.as_cache()),
      ContainsSubstring(is_pocl ? "timely 7\nlate 42\nrill: a kernel cannot be built while the process exits"
                                : "timely 7\nrill: the driver of"));
  CHECK_THAT(run("fork-after"), ContainsSubstring("does not work in the child of a fork") &&
                                    ContainsSubstring("child 0, parent 2"));
  CHECK_THAT(run("fork-before"), ContainsSubstring("right") && ContainsSubstring("\nright"));
}

TEST_CASE("the host's signal handlers, locale and environment stay as they were") {
  const Folder cold;
  CHECK(run("host", cold.as_cache() + " POCL_CACHE_DIR='" + cold.path + "'") == "right\n");
}

TEST_CASE("PoCL's threads get a processor each, unless the user or their number says otherwise") {
  cpu_set_t allowed;
  REQUIRE(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
  const runtime::Traits& traits = default_device().queue()->traits();
  // What other drivers do with their threads is their own affair.
  if (!traits.has_loose_threads) return;
  const int threads = traits.usual_target.compute_units;
  const bool pins = threads > 1 && threads == CPU_COUNT(&allowed);
  CHECK(run("threads", "POCL_AFFINITY=") == (pins ? "one each\n" : "loose\n"));
  CHECK(run("threads", "POCL_AFFINITY=0") == "loose\n");
  CHECK(run("threads", "POCL_AFFINITY= POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1") == "loose\n");
}

TEST_CASE("the environment is obeyed, and refused with a cure when it is wrong") {
  const Folder empty;
  CHECK_THAT(run("once", "RILL_PLAN=plain"), ContainsSubstring("right") && ContainsSubstring("plain"));
  CHECK_THAT(run("once", "RILL_PLAN=fastest"),
             ContainsSubstring("RILL_PLAN is \"fastest\"; set it to plain"));
  CHECK_THAT(run("once", "RILL_DEVICE=abacus"), ContainsSubstring("no device matches \"abacus\""));
  CHECK_THAT(run("once", "RILL_TRACE='" + empty.path + "'"), ContainsSubstring("cannot be written"));
  CHECK_THAT(run("once", "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS='" + empty.path + "'"),
             ContainsSubstring("pocl-opencl-icd"));
}

#ifndef __SANITIZE_ADDRESS__
TEST_CASE("exhaustion releases the pool, then throws, and loses no data") {
  CHECK_THAT(run("exhaustion"),
             ContainsSubstring("out of memory") && ContainsSubstring("pool released\ndata kept"));
}

TEST_CASE("a million launches and 100,000 buffers leave memory flat") {
  std::mt19937 random(3);
  const Buffer table{1, 2};
  const Buffer index{1};
  Buffer<int> out(1);
  Buffer<int> total(1);
  std::vector<Buffer<int>> recent(16);
  const auto churn = [&](int buffers) {
    for (int i = 0; i < buffers; ++i) {
      Buffer<int>& buffer = recent[random() % recent.size()];
      buffer = Buffer<int>(1 + random() % (1U << random() % 15));
      stress::add(i, buffer);
      for (int j = 0; j < 8; ++j) stress::add(1, total);
      stress::pick(table, index, out);
    }
    return resident_bytes();
  };
  const std::int64_t early = churn(10'000);
  CHECK(churn(90'000) - early < 16 << 20);
  CHECK(total.at(0) == 800'000);
}
#endif

TEST_CASE("the pool is bounded, and can be emptied") {
  const Device device = default_device().new_queue();
  for (std::int64_t bytes = 1 << 20; bytes < 30 << 20; bytes += bytes / 3)
    const Buffer<char> dropped(bytes, device);
  CHECK(device.used_bytes() == 0);
  CHECK(device.pooled_bytes() > 0);
  CHECK(device.pooled_bytes() <= 64 << 20);
  device.release_pool();
  CHECK(device.pooled_bytes() == 0);
}

TEST_CASE("the timeline is JSON whatever the source file is called, and holds each kind of work") {
  const Folder folder;
  const std::string path = folder.path + "/timeline.json";
  run("timeline", folder.as_cache() + " RILL_TRACE='" + path + "'");
  boost::property_tree::ptree timeline;
  boost::property_tree::read_json(path, timeline);
  std::map<std::string, int> counts;
  for (const auto& [key, event] : timeline.get_child("traceEvents")) {
    if (event.get<std::string>("ph") != "X") continue;
    const std::string kind = event.get<std::string>("cat");
    ++counts[kind];
    CHECK(event.get<double>("dur") > 0);
    if (kind != "kernel") continue;
    CHECK(event.get<std::string>("args.source") == "a \"quoted\\ \uFFFD name.cpp:7");
    CHECK(event.get<int>("args.bytes") == 8 << 20);
    CHECK(event.get<double>("args.GB/s") ==
          Catch::Approx((8 << 20) / event.get<double>("dur") / 1000).margin(0.01));
  }
  CHECK(counts ==
        std::map<std::string, int>{
            {"build", 1}, {"copy", 1}, {"download", 1}, {"kernel", 2}, {"trace", 2}, {"upload", 1}});
}
