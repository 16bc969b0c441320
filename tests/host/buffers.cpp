#include "host/support.hpp"

#include <rill/launch/overlap.hpp>
#include <rill/runtime/queue.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <span>

using namespace rill;
using namespace host_tests;

namespace {

static_assert(std::same_as<decltype(Shape{2, 3U, std::size_t{4}}), Shape<3>>);
static_assert(std::same_as<decltype(Buffer(std::vector<float>())), Buffer<float, 1>>);
static_assert(std::same_as<decltype(Buffer(Shape{1, 2}, std::array<int, 2>())), Buffer<int, 2>>);
static_assert(std::same_as<decltype(std::declval<const Buffer<int, 2>&>().slice(0, 0)), View<const int, 1>>);
static_assert(!std::copy_constructible<Buffer<int>> && std::is_nothrow_move_assignable_v<Buffer<int>>);
static_assert(std::convertible_to<Buffer<int>&, View<int>> &&
              !std::convertible_to<const Buffer<int>&, View<int>>);
static_assert(launch::mutable_buffer<const View<int>&> && !launch::mutable_buffer<View<const int>&>);
static_assert(!std::is_assignable_v<View<int>, View<int>>);

std::set<std::int64_t> bytes_of(const core::Layout& layout, std::int64_t size) {
  std::set<std::int64_t> bytes;
  for (std::int64_t number = 0; number < layout.extents.count(); ++number) {
    std::int64_t offset = layout.offset;
    std::int64_t rest = number;
    for (std::size_t d = 0; d < layout.extents.rank; rest /= layout.extents.of[d++])
      offset += rest % layout.extents.of[d] * layout.strides[d];
    for (std::int64_t byte = 0; byte < size; ++byte) bytes.insert(offset + byte);
  }
  return bytes;
}

} // namespace

TEST_CASE("a new buffer is zero, also on memory that another has used", "[sanitize][oclgrind]") {
  Buffer<int, 2>(Shape{3, 7}).fill(9);
  const std::int64_t allocations = stats().allocations;
  const Buffer<int, 2> fresh(Shape{3, 7});
  CHECK(stats().allocations == allocations);
  CHECK(fresh.to_vector() == std::vector<int>(21));

  Buffer<std::uint8_t>(7).fill(9);
  Buffer<std::uint8_t> partly(7);
  partly.view({2, 4}).upload({5, 6});
  CHECK(partly.to_vector() == std::vector<std::uint8_t>{0, 0, 5, 6, 0, 0, 0});
}

TEST_CASE("buffers move, swap and clone, and a view keeps the memory alive", "[sanitize][oclgrind]") {
  Buffer a{1, 2, 3};
  Buffer b(std::array{4, 5});
  const View<int> alias = a;
  const Buffer<int> twin = a.clone();
  swap(a, b);
  CHECK(a.to_vector() == std::vector{4, 5});
  b.fill(7);
  const Buffer<int> moved = std::exchange(b, {});
  CHECK(b.to_vector().empty());
  CHECK(b.shape() == Shape{0});
  CHECK(moved.at(2) == 7);
  CHECK(twin.to_vector() == std::vector{1, 2, 3});
  CHECK(alias.to_vector() == std::vector{7, 7, 7});
  CHECK(Buffer(counting(9)).view({4, 6}).to_vector() == std::vector{4, 5});

  Buffer<float, 2> empty(Shape{0, std::int64_t{1} << 62});
  empty.fill(1);
  CHECK(empty.clone().transposed().to_vector().empty());
}

TEST_CASE("views name the elements that their arithmetic says", "[sanitize][oclgrind]") {
  Buffer a(Shape{3, 4}, counting(12));
  CHECK(a.view({1, 3}, {1, 3}).to_vector() == std::vector{5, 6, 9, 10});
  CHECK(a.slice(0, 1).to_vector() == std::vector{4, 5, 6, 7});
  CHECK(a.slice(1, 2).to_vector() == std::vector{2, 6, 10});
  CHECK(a.transposed().at(3, 1) == 7);
  CHECK(a.reshaped(Shape{2, 3, 2}).transposed(0, 1).at(2, 1, 0) == 10);
  CHECK(a.view({0, 3}, {0, 2}).reshaped(Shape{3, 1, 2, 1}).at(2, 0, 1, 0) == 9);
  CHECK(a.reshaped(Shape{6, 2}).slice(1, 1).reshaped(Shape{2, 3}).at(1, 1) == 9);

  a.slice(1, 0).upload({-1, -2, -3});
  a.slice(1, 3).fill(0);
  CHECK(a.to_vector() == std::vector{-1, 1, 2, 0, -2, 5, 6, 0, -3, 9, 10, 0});
}

TEST_CASE("fields and elements of odd sizes are filled and moved exactly", "[oclgrind]") {
  Buffer<float3> points(5);
  points.fill({1, 2, 3});
  points.view({1, 3}).fill({4, 4, 4});
  copy(points.field(&float3::x), points.field(&float3::z));
  CHECK(points.to_vector() == std::vector<float3>{{1, 2, 1}, {4, 4, 4}, {4, 4, 4}, {1, 2, 1}, {1, 2, 1}});
  CHECK(points.field(&float3::y).to_vector() == std::vector<float>{2, 4, 4, 2, 2});
}

TEST_CASE("a long fill reaches both its ends and no further", "[sanitize]") {
  constexpr int count = 50'000;
  Buffer<std::int16_t> values(count);
  values.fill(-1);
  values.view({3, count - 5}).fill(258);
  std::vector<std::int16_t> expected(count, -1);
  std::fill(expected.begin() + 3, expected.end() - 5, 258);
  CHECK((values.to_vector() == expected));
}

TEST_CASE("fills and copies between random views agree with the host") {
  constexpr int side = 12;
  std::mt19937 random(7);
  const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
  std::vector<int> model = counting(side * side);
  Buffer grid(Shape{side, side}, model);

  struct Part {
    View<int, 2> view;
    std::vector<std::size_t> places;
  };
  const auto part = [&](int rows, int columns) {
    const bool is_turned = below(2) == 0;
    const int top = below(side - rows + 1);
    const int left = below(side - columns + 1);
    Part made{(is_turned ? grid.transposed() : grid.view()).view({top, top + rows}, {left, left + columns}),
              {}};
    for (int r = top; r < top + rows; ++r)
      for (int c = left; c < left + columns; ++c)
        made.places.push_back(static_cast<std::size_t>(is_turned ? c * side + r : r * side + c));
    return made;
  };

  for (int step = 0; step < 200; ++step) {
    const int rows = below(side + 1);
    const int columns = below(side + 1);
    const Part from = part(rows, columns);
    const Part to = part(rows, columns);
    std::vector<int> values = counting(rows * columns, 1000 * step);
    if (step % 4 == 0) {
      to.view.upload(values);
    } else if (step % 8 == 1) {
      std::ranges::fill(values, -step);
      to.view.fill(-step);
    } else {
      std::ranges::transform(from.places, values.begin(), [&](std::size_t place) { return model[place]; });
      copy(from.view, to.view);
    }
    for (std::size_t i = 0; i < values.size(); ++i) model[to.places[i]] = values[i];
    CAPTURE(step);
    REQUIRE(grid.to_vector() == model);
  }
}

TEST_CASE("the overlap test agrees with a count of bytes", "[sanitize]") {
  std::mt19937 random(11);
  const auto below = [&](unsigned limit) { return static_cast<std::int64_t>(random() % limit); };
  const auto any_layout = [&] {
    core::Layout layout{{static_cast<std::size_t>(1 + below(4))}, below(60)};
    for (std::size_t d = 0; d < layout.extents.rank; ++d) {
      layout.extents.of[d] = 1 + below(3);
      layout.strides[d] = below(12) * (1 + below(8));
    }
    return layout;
  };
  int disjoint = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const core::Layout a = any_layout();
    const core::Layout b = any_layout();
    const std::int64_t a_size = 1 + below(4);
    const std::int64_t b_size = 1 + below(4);
    const std::set<std::int64_t> taken = bytes_of(a, a_size);
    const bool expected =
        std::ranges::any_of(bytes_of(b, b_size), [&](std::int64_t byte) { return taken.contains(byte); });
    disjoint += expected ? 0 : 1;
    if (launch::overlap(a, a_size, b, b_size) != expected) FAIL("trial " << trial);
  }
  CHECK(disjoint > 500);
  // Every fourth word against every sixth, one word on: too many to search, but no sum is odd.
  const std::int64_t many = std::int64_t{1} << 40;
  CHECK_FALSE(launch::overlap({{1, {many}}, 0, {16}}, 4, {{1, {many}}, 4, {24}}, 4));
}

TEST_CASE("what does not fit is refused with its shapes, and changes nothing", "[sanitize]") {
  Buffer a(Shape{3, 4}, counting(12));
  std::vector<int> five(5);
  const std::int64_t huge = std::int64_t{1} << 31;
  CHECK_ERROR(ShapeError, (Buffer<int, 2>(Shape{2, -1})), ContainsSubstring("{2, -1} has a negative extent"));
  CHECK_ERROR(ShapeError, (Buffer<int, 3>(Shape{huge, huge, huge})), ContainsSubstring("overflows"));
  CHECK_ERROR(ShapeError, (Buffer<int, 2>(Shape{huge, huge})), ContainsSubstring("2^63 bytes"));
  CHECK_ERROR(DeviceError, Buffer<int>(huge << 20), ContainsSubstring("its largest buffer has"));
  CHECK_ERROR(ShapeError, Buffer(Shape{huge, 2}, five), ContainsSubstring("has 5 elements"));
  CHECK_ERROR(ShapeError, a.upload(five), ContainsSubstring("5 elements, but the shape {3, 4} has 12"));
  CHECK_ERROR(ShapeError, a.download(five), ContainsSubstring("5 elements, but the shape {3, 4} has 12"));
  CHECK_ERROR(ShapeError, a.at(1, 4),
              ContainsSubstring("position {1, 4} is out of range for the shape {3, 4}"));
  CHECK_ERROR(ShapeError, a.view({0, 3}, {2, 5}),
              ContainsSubstring("{2, 5} of a view does not fit dimension 1"));
  CHECK_ERROR(ShapeError, a.view({2, 1}, {0, 4}), ContainsSubstring("{2, 1} of a view"));
  CHECK_ERROR(ShapeError, a.slice(2, 0), ContainsSubstring("has no dimension 2"));
  CHECK_ERROR(ShapeError, a.slice(0, -1), ContainsSubstring("index -1 of a slice"));
  CHECK_ERROR(ShapeError, a.reshaped(Shape{5, 2}), ContainsSubstring("cannot reshape {3, 4} to {5, 2}"));
  CHECK_ERROR(ShapeError, a.transposed().reshaped(Shape{12}), ContainsSubstring("clone() it first"));
  CHECK_ERROR(ShapeError, copy(a.transposed(), a),
              ContainsSubstring("from the shape {4, 3} to the shape {3, 4}"));
  CHECK(a.to_vector() == counting(12));
}

TEST_CASE("a snapshot keeps its contents, and copies only when it must", "[sanitize][oclgrind]") {
  Buffer a(counting(8));
  const View<const int> front = a.view({0, 4}).snapshot();
  CHECK(growth(&Stats::copies, [&] { a.view({4, 8}).fill(1); }) == 0);
  CHECK(growth(&Stats::copies, [&] { a.view({3, 5}).fill(2); }) == 1);
  const View<const int> all = a.snapshot();
  CHECK(growth(&Stats::copies, [&] { add_one(all, a); }) == 0);
  const View<const int> later = a.snapshot();
  CHECK(growth(&Stats::copies, [&] { a.upload(counting(8, 20)); }) == 0);
  CHECK(front.to_vector() == counting(4));
  CHECK(all.to_vector() == std::vector{0, 1, 2, 2, 2, 1, 1, 1});
  CHECK(later.to_vector() == std::vector{1, 2, 3, 3, 3, 2, 2, 2});
  CHECK(a.to_vector() == counting(8, 20));
}

TEST_CASE("an upload has taken its data when it returns", "[sanitize]") {
  // Enough small ones to go round the outbox several times, and one of each larger kind.
  for (const auto& [rows, columns] : {std::pair{300, 5001}, std::pair{3, 20'001}, std::pair{2, 4'200'001}}) {
    Buffer<int, 2> table(Shape{rows, columns});
    std::vector<int> row;
    for (int r = 0; r < rows; ++r) table.slice(0, r).upload(row = counting(columns, r * columns));
    CHECK((table.to_vector() == counting(rows * columns)));
  }
}

TEST_CASE("pinned staging moves every byte, at any offset and length", "[sanitize]") {
  using Direction = runtime::Transfer::Direction;
  const std::shared_ptr<runtime::Queue> queue = default_device().queue();
  // More pieces than blocks, and fewer.
  const std::size_t count = GENERATE(as<std::size_t>(), 9'000'001, 1'100'003);
  const std::shared_ptr<runtime::Block> block =
      queue->allocate(queue->lock(), static_cast<std::int64_t>(4 * count + 12));
  std::vector<int> sent = counting(static_cast<int>(count));
  std::vector<int> received(count);
  runtime::Staging staging;
  const auto move = [&](Direction direction, std::span<int> host) {
    return staging.transfer(
        queue->context_handle(), queue->handle(),
        {direction, block->memory(), 12, host.size_bytes(), std::as_writable_bytes(host).data()});
  };
  CHECK(move(Direction::Upload, sent));
  CHECK(move(Direction::Download, received));
  CHECK((received == sent));
  std::array<int, 3> few{-1, -1, -1};
  CHECK(move(Direction::Download, few));
  CHECK(few == std::array{0, 1, 2});
  staging.release(queue->handle());
}

TEST_CASE("a buffer may have more than 2^32 bytes", "[.slow]") {
  const std::int64_t count = (std::int64_t{1} << 30) + 1001;
  Buffer<int> big(count);
  big.view({count - 3, count}).upload({1, 2, 3});
  add_one(big, big);
  CHECK(big.view({count - 4, count}).to_vector() == std::vector{1, 2, 3, 4});
  CHECK(big.at(998) == 1);
  big.view({5, count - 1}).fill(7);
  CHECK(big.view({4, 6}).to_vector() == std::vector{1, 7});
  CHECK(big.view({count - 2, count}).to_vector() == std::vector{7, 4});
  CHECK(big.clone().view({(1 << 29) - 1, (1 << 29) + 1}).to_vector() == std::vector{7, 7});
  CHECK(big.to_vector().back() == 4);
}
