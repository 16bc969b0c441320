// Knows nothing of Rill or OpenCL, and loads and unloads a plug-in that uses them.

#include <cstdio>
#include <thread>

#include <dlfcn.h>

namespace {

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
  for (int i = 0; i < 10 && is_right; ++i) std::thread([&] { is_right = use_once(argv[1]); }).join();
  for (int i = 0; i < 10 && is_right; ++i) is_right = use_once(argv[1]);
  return is_right ? 0 : 1;
}
