#include <rill/core/version.hpp>
#include <rill/runtime/device.hpp>

#include <cstdio>

int main() {
  std::printf("%d.%d.%d on %s\n", RILL_VERSION / 10000, RILL_VERSION / 100 % 100, RILL_VERSION % 100,
              rill::default_device().name().c_str());
}
