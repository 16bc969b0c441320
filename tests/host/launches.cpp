#include "host/support.hpp"

#include <algorithm>
#include <thread>

using namespace rill;
using namespace host_tests;

namespace {

const auto split = kernel([](Stream<int, 1> in, Out<int, 1> up, Out<int, 1> down) {
  up = in + 1;
  down = in - 1;
});
const auto place_at =
    kernel([](Stream<int, 1> value, Stream<int, 1> index, Scatter<int, 1> out) { out[index] = value; });

Buffer<int> countdown(int count) {
  std::vector<int> values = counting(count);
  std::ranges::reverse(values);
  return Buffer(values);
}

} // namespace

TEST_CASE("a launch that does not fit is refused before anything changes", "[sanitize]") {
  Buffer three(counting(3));
  Buffer four(counting(4));
  const auto mark = kernel([](Instance<1> i, Scatter<int, 1> out) { out[i] = 1; });
  const std::int64_t launches = stats().launches;
  CHECK_ERROR(
      ShapeError, add_one(three, four),
      ContainsSubstring("parameter 1 (Stream) has the shape {3}, but parameter 2 (Out) has the shape {4}") &&
          ContainsSubstring("support.hpp:"));
  CHECK_ERROR(ShapeError, add_one.over(Shape{2})(three, three), ContainsSubstring("the domain is {2}"));
  CHECK_ERROR(ShapeError, mark.over(Shape{-2})(three), ContainsSubstring("negative extent"));
  CHECK_ERROR(
      ShapeError, split(three, four.view({0, 3}), four.view({1, 4})),
      ContainsSubstring("parameter 2 (Out), of shape {3}, and parameter 3 (Out), of shape {3}, overlap"));
  const Buffer elsewhere(counting(3), default_device().new_queue());
  CHECK_ERROR(DeviceError, add_one(elsewhere, three),
              ContainsSubstring("parameter 2 (Out) is on another device"));
  add_one(Buffer<int>(), Buffer<int>(0));
  CHECK(stats().launches == launches);
  CHECK(three.to_vector() == counting(3));
  CHECK(four.to_vector() == counting(4));
}

TEST_CASE("written views that interleave are accepted, with no copy", "[oclgrind]") {
  Buffer<int3> cells(3);
  cells.field(&int3::y).upload({10, 20, 30});
  CHECK(growth(&Stats::copies,
               [&] { split(cells.field(&int3::y), cells.field(&int3::x), cells.field(&int3::z)); }) == 0);
  CHECK(cells.to_vector() == std::vector<int3>{{11, 10, 9}, {21, 20, 19}, {31, 30, 29}});
}

TEST_CASE("reads see the state before the launch, at the least cost in copies", "[sanitize][oclgrind]") {
  Buffer a(counting(100));
  const View<int> alias = a;
  std::vector<int> expected = counting(100);

  SECTION("each instance reads its own element") {
    CHECK(growth(&Stats::copies, [&] { add_one(a, a); }) == 0);
    expected = counting(100, 1);
  }
  SECTION("the whole buffer is overwritten") {
    CHECK(growth(&Stats::copies, [&] { pick(a, countdown(100), a); }) == 0);
    std::ranges::reverse(expected);
  }
  SECTION("a shifted part is overwritten") {
    CHECK(growth(&Stats::copies, [&] { add_one(a.view({0, 99}), a.view({1, 100})); }) == 1);
  }
  SECTION("a small part is overwritten from all") {
    CHECK(growth(&Stats::copies, [&] { pick(a, Buffer{6, 5}, a.view({5, 7})); }) == 1);
    std::swap(expected[5], expected[6]);
  }
  SECTION("a scatter may leave elements unwritten") {
    CHECK(growth(&Stats::copies, [&] { place_at(a.view({0, 50}), countdown(50), a); }) == 1);
    std::reverse(expected.begin(), expected.begin() + 50);
  }
  SECTION("two readers share one copy") {
    copy(countdown(100), a);
    CHECK(growth(&Stats::copies, [&] { place_at(a, a, a); }) == 1);
  }
  SECTION("a scatter writes a small part of what is read") {
    const auto swap_pair =
        kernel([](Instance<1> i, Gather<int, 1> all, Scatter<int, 1> part) { part[i] = all[1 - i]; });
    swap_pair.over(Shape{2})(a, a.view({0, 3}));
    std::swap(expected[0], expected[1]);
  }
  CHECK(alias.to_vector() == expected);
}

TEST_CASE("a buffer is zeroed only if something could see it", "[oclgrind]") {
  const Buffer in(counting(50));
  Buffer<int>(50).fill(9);
  Buffer<int> out(50);
  CHECK(growth(&Stats::fills, [&] { add_one(in, out); }) == 0);
  out = {};
  Buffer<int> both(50);
  CHECK(growth(&Stats::fills, [&] { add_one(both, both); }) == 1);
  CHECK(both.to_vector() == std::vector<int>(50, 1));
}

TEST_CASE("a fault is reported once, with its place, and the device goes on", "[sanitize][oclgrind]") {
  const Buffer<int, 2> table(Shape{2, 3});
  Buffer<int, 2> out(Shape{2, 4});
  const int line = __LINE__ + 1;
  const auto copy_all = kernel([](Out<int, 2> to, Gather<int, 2> from) { to = from[indexof(to)] + 1; });
  copy_all(out.view({1, 2}, {0, 4}), table);
  CHECK_ERROR(
      KernelFault, out.to_vector(),
      ContainsSubstring("launches.cpp:" + std::to_string(line) + " faulted in instance {0, 3} of {1, 4}") &&
          ContainsSubstring(
              "subscript 3 is out of range for dimension 1 of parameter 2 (Gather), whose extent is 3"));
  CHECK(out.to_vector() == std::vector{0, 0, 0, 0, 1, 1, 1, 1});

  Buffer one{5};
  pick(Buffer<int>(), Buffer{0}, one);
  CHECK_ERROR(KernelFault, default_device().finish(), ContainsSubstring("whose extent is 0"));
  CHECK(one.at(0) == 0);
}

TEST_CASE("a fault is not lost among thousands of launches", "[sanitize]") {
  const Buffer table{7, 8};
  const Buffer good{1};
  const Buffer bad{-5};
  Buffer<int> out(1);
  const int faulty = GENERATE(0, 255, 256, 2999);
  for (int i = 0; i < 3000; ++i) pick(table, i == faulty ? bad : good, out);
  CHECK_ERROR(KernelFault, out.at(0), ContainsSubstring("subscript -5") && !ContainsSubstring("Later"));
  for (int i = 0; i < 8000; ++i) pick(table, bad, out);
  CHECK_ERROR(KernelFault, out.at(0), ContainsSubstring("Later launches faulted too"));
  pick(table, good, out);
  CHECK(out.at(0) == 8);
}

TEST_CASE("a fault follows the data to other threads, and reaches no others", "[sanitize]") {
  const Buffer table{7, 8};
  Buffer<int> spoilt(1);
  Buffer<int> replaced(1);
  std::thread([&] {
    pick(table, Buffer{2}, spoilt);
    pick(table, Buffer{3}, replaced);
  }).join();
  Buffer<int> derived(1);
  add_one(spoilt, derived);
  const Buffer<int> copied = derived.clone();
  replaced.fill(4);

  CHECK_NOTHROW(default_device().finish());
  CHECK(table.at(1) == 8);
  CHECK(replaced.at(0) == 4);
  CHECK_ERROR(KernelFault, copied.at(0), ContainsSubstring("subscript 2"));
  CHECK(derived.at(0) == 1);
}

TEST_CASE("scopes choose the device and the plan of one thread", "[sanitize]") {
  const Device usual = default_device();
  const Plan usual_plan = usual.plan();
  const Device second = usual.new_queue();
  {
    const DeviceScope on_second(second);
    const PlanScope plain(Plan::Plain);
    Buffer a(counting(5));
    add_one(a, a);
    CHECK(a.device() == second);
    CHECK(usual.plan() == Plan::Plain);
    CHECK(a.clone(usual).to_vector() == counting(5, 1));

    Buffer<int, 2> columns(Shape{2, 2}, usual);
    copy(a.view({1, 5}).reshaped(Shape{2, 2}).slice(1, 0), columns.slice(1, 1));
    CHECK(columns.to_vector() == std::vector{0, 2, 0, 4});

    bool is_unaffected = false;
    std::thread([&] { is_unaffected = default_device() == usual && usual.plan() == usual_plan; }).join();
    CHECK(is_unaffected);
  }
  CHECK(default_device() == usual);
  CHECK(usual.plan() == usual_plan);
  CHECK(find_device(usual.name()).name() == usual.name());
  CHECK_ERROR(DeviceError, find_device("abacus"),
              ContainsSubstring("\"abacus\"") && ContainsSubstring(usual.name()));
}

TEST_CASE("launches that differ only in a value each get their own checks", "[sanitize]") {
  const PlanScope plan(GENERATE(Plan::Cpu, Plan::Gpu));
  const auto shifted =
      kernel([](Uniform<int> by, Gather<int, 1, Zero> from, Out<int, 1> to) { to = from[indexof(to) + by]; });
  constexpr int length = 4096;
  const Buffer from(counting(length));
  Buffer<int> to(length);
  for (const int by : {0, 0, 0, 1, 1, 1, 100, 100, -4, -4, 0}) {
    shifted(by, from, to);
    std::vector<int> expected = counting(length);
    for (int& value : expected) value = value + by >= 0 && value + by < length ? value + by : 0;
    CHECK((to.to_vector() == expected));
  }
}

TEST_CASE("another length, buffer or queue compiles nothing") {
  const auto run = [](int count, const Device& device) {
    const Buffer in(counting(count), device);
    Buffer<int> out(count, device);
    add_one(in, out);
    CHECK(out.at(count - 1) == count);
  };
  run(1000, default_device());
  const Stats before = stats();
  for (const int count : {1, 17, 4096, 100'003}) run(count, default_device().new_queue());
  CHECK(stats().compiles + stats().cache_loads == before.compiles + before.cache_loads);
}
