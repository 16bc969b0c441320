// Lesson 10: faults, printing, and the plain plan.

#include "support/example.hpp"

#include <rill/rill.hpp>

using namespace rill;
using support::expect;

int main() {
  const DeviceScope on_cpu("cpu");
  const PlanScope reference(Plan::Plain);

  std::string message;
  const auto look_up = kernel([](Gather<int, 1> table, InOut<int, 1> value) { value = table[value]; });
  Buffer values{1, 5};
  try {
    look_up(Buffer{10, 20}, values);
    default_device().finish();
  } catch (const KernelFault& fault) {
    message = fault.what();
  }
  std::puts(message.c_str());
  expect("the fault names the subscript", message.find("subscript 5") != std::string::npos);
  expect("the bad read gave zero, and the device still works", values, {20, 0});

  const PrintCapture capture; // without it, lines go to standard output
  auto show = kernel([](Stream<int, 1> value) {
    check(value >= 0, "a value is negative");
    print("values[{}] = {}", indexof(value), value);
  });
  show(values);
  expect("lines come in instance order", capture.text() == "values[0] = 20\nvalues[1] = 0\n");
}
