// Knows nothing of Rill or OpenCL, and loads and unloads a plug-in that uses them.

#include <cstdio>
#include <fstream>
#include <thread>

#include <dlfcn.h>
#include <unistd.h>

namespace {

long resident_bytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

bool use_once(const char* path) {
  void* const plugin = dlopen(path, RTLD_NOW);
  if (plugin == nullptr) {
    std::puts(dlerror());
    return false;
  }
  const bool is_right = reinterpret_cast<bool (*)()>(dlsym(plugin, "run_plugin"))();
  return dlclose(plugin) == 0 && is_right;
}

} // namespace

int main(int argc, char** argv) {
  bool is_right = argc == 2;
  // First from threads that end, so that nothing but the library itself could keep it loaded.
  long early = 0;
  for (int i = 0; i < 20 && is_right; ++i) {
    std::thread([&] { is_right = use_once(argv[1]); }).join();
    // The loader put off the unloading until that thread had ended, and looks again only in a dlclose.
    if (void* const lingering = dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD)) dlclose(lingering);
    if (i == 2) early = resident_bytes();
  }
  const long growth = resident_bytes() - early;
  std::printf("grew by %ld bytes\n", growth);
  is_right = is_right && growth < 16 << 20;
  for (int i = 0; i < 10 && is_right; ++i) is_right = use_once(argv[1]);
  return is_right ? 0 : 1;
}
