// Buffers, views, devices and faults: the host's side of Rill.

#include <rill/rill.hpp>

#include <cstdio>
#include <numeric>
#include <vector>

using namespace rill;

namespace {

bool use_buffers_and_views() {
  std::vector<float> pixels(480 * 640);
  std::iota(pixels.begin(), pixels.end(), 0.0f);

  Buffer<float, 2> blank(Shape{480, 640}); // zeros
  Buffer image(Shape{480, 640}, pixels);   // Buffer<float, 2>
  Buffer weights{0.25f, 0.5f, 0.25f};      // Buffer<float, 1>

  View<float, 2> top = image.view({0, 10}, {0, 640});
  View<float, 1> column = image.slice(1, 7);
  top.fill(1.0f);
  copy(column, blank.transposed().slice(0, 0));

  return blank.at(9, 0) == 1 && blank.at(10, 0) == 10 * 640 + 7 && weights.size() == 3;
}

bool catch_a_fault() {
  const DeviceScope on_cpu("cpu");
  const PlanScope reference(Plan::Plain);

  const auto look_up = kernel([](Gather<int, 1> table, InOut<int, 1> value) { value = table[value]; });
  Buffer values{1, 5};
  try {
    look_up(Buffer{10, 20}, values);
    default_device().finish();
  } catch (const KernelFault& fault) {
    std::puts(fault.what());
    return values.to_vector() == std::vector{20, 0};
  }
  return false;
}

} // namespace

int main() {
  for (const Device& device : devices())
    std::printf("%s (%s)\n", device.name().c_str(), device.driver().c_str());
  return use_buffers_and_views() && catch_a_fault() ? 0 : 1;
}
