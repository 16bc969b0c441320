#include "support.hpp"

#include <algorithm>
#include <array>
#include <cstring>

using namespace rill;
using namespace language;

namespace shapes {

enum class Code : char { A = 'a', B };

struct Tag {
  Code code;
  double weight;
  bool is_set;
  friend bool operator==(const Tag&, const Tag&) = default;
};
RILL_STRUCT(Tag, code, weight, is_set);

struct Cell {
  uchar kind;
  float3 extent;
  std::array<short, 5> f;
  std::array<Tag, 2> tags;
  friend bool operator==(const Cell&, const Cell&) = default;
};
RILL_STRUCT(Cell, kind, extent, f, tags);

Cell numbered(int i) {
  const short s = static_cast<short>(i);
  return {static_cast<uchar>(i),
          {1.0F * s, 2, 3},
          {s, 1, 2, 3, 4},
          {Tag{Code::A, 0.5 * i, i % 2 == 0}, Tag{Code::B, 1, false}}};
}

Value<Tag> operator+(const Value<Tag>& a, const Value<Tag>& b) {
  return make<Tag>(max(a.code(), b.code()), a.weight() + b.weight(), a.is_set() || b.is_set());
}

} // namespace shapes

using shapes::Cell;
using shapes::Tag;

TEST_CASE("padded and nested structs are elements, uniforms and variables", "[oclgrind][sanitize]") {
  constexpr int count = 23;
  const std::vector<Cell> cells = tabulate<Cell>(count, shapes::numbered);
  const Cell bias = shapes::numbered(100);
  const auto change = kernel([](Uniform<Cell> u, Stream<Cell, 1> in, Out<Cell, 1> out, InOut<Cell, 1> both) {
    const auto i = indexof(in);
    Var cell = in;
    for (auto k : range(5)) cell.f()[k] += in.f()[4 - k];
    cell.f()[0] += u.f()[i % 5];
    cell.tags()[i % 2] += u.tags()[0];
    cell.extent().zy() = in.extent().xx() + in.extent(0);
    out = select(i == 3, u, cell);

    const auto kept = both.f();
    both.f()[i % 5] = -1;
    both.kind() = cast<uchar>(kept[i % 5]);
    const auto [code, weight, is_set] = both.tags()[0];
    both.tags()[1] = make<Tag>(code, weight * 2, !is_set);
  });

  std::vector<Cell> wanted_out = cells;
  std::vector<Cell> wanted_both = cells;
  for (std::size_t i = 0; i < count; ++i) {
    Cell& cell = wanted_out[i];
    for (std::size_t k = 0; k < 5; ++k)
      cell.f[k] = static_cast<short>(cell.f[k] + cells[i].f[4 - k] + (k == 0 ? bias.f[i % 5] : 0));
    cell.tags[i % 2].weight += 50;
    cell.tags[i % 2].is_set = true;
    cell.extent.y = cell.extent.z = cell.extent.x + count;
    Cell& both = wanted_both[i];
    both.kind = static_cast<uchar>(std::exchange(both.f[i % 5], -1));
    both.tags[1] = {shapes::Code::A, both.tags[0].weight * 2, !both.tags[0].is_set};
  }
  wanted_out[3] = bias;
  on_all_plans([&] {
    Buffer<Cell, 1> out(count);
    Buffer<Cell, 1> both(cells);
    change(bias, Buffer<Cell, 1>(cells), out, both);
    CHECK(out.to_vector() == wanted_out);
    CHECK(both.to_vector() == wanted_both);
  });
}

TEST_CASE("a struct's array is read as it was before an in-place launch") {
  on_both_plans([] {
    Buffer<Cell, 1> cells(tabulate<Cell>(19, shapes::numbered));
    kernel([](Stream<Cell, 1> in, Out<Cell, 1> out) {
      for (auto k : range(5)) out.f()[k] = in.f()[4 - k];
    })(cells, cells);
    CHECK(cells.to_vector() == tabulate<Cell>(19, [](int i) {
            Cell cell = shapes::numbered(i);
            std::ranges::reverse(cell.f);
            return cell;
          }));
  });
}

TEST_CASE("edge policies hold far outside, at any extent", "[oclgrind]") {
  const auto sample =
      kernel([](Gather<int, 1, Clamp> clamped, Gather<int, 1, Wrap> wrapped, Gather<int, 1, Mirror> mirrored,
                Gather<int, 1, Zero> zeroed, Instance<1> i, Out<int4, 1> out) {
        out = make<int4>(clamped[i - 20], wrapped[i - 20], mirrored[i - 20], zeroed[i - 20]);
      });
  on_both_plans([&] {
    for (const int n : {1, 7}) {
      const Buffer<int, 1> g(tabulate<int>(n, [](int i) { return i + 1; }));
      Buffer<int4, 1> out(47);
      sample(g, g, g, g, out);
      CHECK(out.to_vector() == tabulate<int4>(47, [&](int instance) {
              const int i = instance - 20;
              const int phase = (i + 40 * n) % (2 * n);
              return int4{std::clamp(i, 0, n - 1), phase % n, phase < n ? phase : 2 * n - 1 - phase,
                          i >= 0 && i < n ? i : -1} +
                     1;
            }));
    }
  });
}

TEST_CASE("a stencil in place reads the state before the launch") {
  constexpr int rows = 13;
  constexpr int cols = 37;
  const auto blur = kernel([](Gather<int, 2, Clamp> g, Out<int, 2> out) {
    const Array<int, 3> weights{std::array{1, 10, 100}};
    const auto [row, col] = indexof(out);
    Var sum = g[indexof(out) + int2{1, 0}];
    for (auto k : range(3)) sum += weights[k] * g[row][col + k - 1];
    out = sum;
  });
  const auto at = [](int row, int col) {
    return std::clamp(row, 0, rows - 1) * cols + std::clamp(col, 0, cols - 1);
  };
  on_all_plans([&] {
    Buffer<int, 2> image(Shape{rows, cols}, counting<int>(rows * cols));
    blur(image, image);
    CHECK(image.to_vector() == tabulate<int>(rows * cols, [&](int i) {
            const int row = i / cols;
            const int col = i % cols;
            return at(row + 1, col) + at(row, col - 1) + 10 * i + 100 * at(row, col + 1);
          }));
  });
}

TEST_CASE("an Array takes run-time subscripts, and its copies are new arrays") {
  check_values([](const auto& expect, const Value<int>& zero) {
    Array<int, 4> a{1, zero + 2, 3};
    const auto t = a[zero];
    a[zero] = a[zero + 2];
    a[zero + 2] = t;
    Array b = a;
    swap(b[0], b[zero + 3]);
    Var i = zero;
    Var j = 1;
    b[i++] = b[j++];
    expect(a, std::array{3, 2, 1, 0});
    expect(b, std::array{2, 2, 1, 3});

    Array<float2, 2, 3> grid;
    grid[make<int2>(zero + 1, 2)].y() = 5;
    expect(grid[1][2] + grid[0][zero], float2{0, 5});

    const auto replace = [&](const Value<float>& y) {
      auto old = grid[1][2];
      grid[1][2] = {0, y};
      return old;
    };
    expect(replace(6).y(), 5.0F);
    expect(replace(7).yx()[zero], 6.0F);
  });
}

TEST_CASE("a large Array works or is refused, and never overflows a stack") {
  const auto fill = []<std::size_t Length>(std::integral_constant<std::size_t, Length>) {
    Buffer<int, 1> out(300);
    kernel([](Out<int, 1> result) {
      Array<int, Length> large;
      for (auto k : range(0, large.size(), 1024)) large[k + indexof(result)] = 1;
      result = large[indexof(result) + 2048] + large[Length - 1];
    })(out);
    CHECK(out.to_vector() == std::vector<int>(300, 1));
  };
  on_both_plans([&] {
    fill(std::integral_constant<std::size_t, 4096>{});
    CHECK_THAT(
        message_of<DeviceError>([&] { fill(std::integral_constant<std::size_t, std::size_t{1} << 28U>{}); }),
        ContainsSubstring("Array"));
  });
}

TEMPLATE_TEST_CASE("atomic updates from many instances all count", "", int, std::uint64_t, float, double) {
  using T = TestType;
  constexpr int count = 1000;
  const auto update = kernel([](Instance<1> i, Atomic<T, 1> a, Out<T, 1> ticket, Atomic<T, 2> swapped) {
    ticket = a[0].fetch_add(1);
    a[1] += i;
    a[2] -= 2;
    ++a[3];
    a[4]--;
    a[5].min(i + 3);
    a[6].max(i);
    Var seen = a[7].load();
    while_([] { return true; },
           [&] {
             const auto old = a[7].compare_exchange(seen, seen + 3);
             if_(old == seen, [] { break_(); });
             seen = old;
           });
    a[8] += swapped[0][0].exchange(1);
    swapped[0][1].store(9);
    if constexpr (std::is_integral_v<T>) {
      swapped[1][0] |= 1 << (i % 8);
      swapped[1][0] &= 0x7fff;
      swapped[1][1] ^= i + 1;
    }
  });
  on_both_plans([&] {
    Buffer<T, 1> a(std::vector<T>{0, 0, 5000, 0, 1000, 50, 50, 0, 0});
    Buffer<T, 1> tickets(count);
    Buffer<T, 2> swapped(Shape{2, 2});
    update(a, tickets, swapped);
    CHECK(a.to_vector() == std::vector<T>{1000, 499500, 3000, 1000, 0, 3, 999, 3000, 999});
    CHECK(swapped.to_vector() ==
          (std::is_integral_v<T> ? std::vector<T>{1, 9, 255, 1000} : std::vector<T>{1, 9, 0, 0}));
    std::vector<T> drawn = tickets.to_vector();
    std::ranges::sort(drawn);
    CHECK(drawn == counting<T>(count));
  });
}

TEST_CASE("a Row is scratch space of run-time length that persists", "[oclgrind]") {
  const auto accumulate = kernel([](Row<int, 3> row, Out<int, 2> total) {
    for (auto j : range(1, row.size())) row[j] += row[j - 1];
    total = row[row.extent(2) - 1] + indexof(row)[0];
  });
  on_both_plans([&] {
    Buffer<int, 3> rows(Shape{2, 17, 3}, std::vector<int>(102, 1));
    Buffer<int, 2> totals(Shape{2, 17});
    accumulate(rows, totals);
    accumulate(rows, totals);
    CHECK(rows.to_vector() == tabulate<int>(102, [](int i) { return std::array{1, 3, 6}.at(i % 3); }));
    CHECK(totals.to_vector() == tabulate<int>(34, [](int i) { return 6 + i / 17; }));
  });

  Buffer<int, 1> single(counting<int>(4));
  kernel([](Row<int, 1> row) { swap(row[0], row[row.size() - 1]); })(single);
  CHECK(single.to_vector() == std::vector<int>{3, 1, 2, 0});
}
