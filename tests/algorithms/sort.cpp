#include "ordering.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

using namespace rill;
using namespace ordering_tests;

namespace {

struct alignas(8) Padded {
  int number;
};
RILL_STRUCT(Padded, number);

struct Entry {
  int rank;
  float weight;
  int serial;
};
RILL_STRUCT(Entry, rank, weight, serial);

template <class T>
T any_bits(int i) {
  const std::uint64_t bits = noise(i);
  T value{};
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

/// Random bits with many repeats, the extremes and, for floats, NaNs of both signs and both zeros.
template <class T>
std::vector<T> hard_keys(int length) {
  using Limits = std::numeric_limits<std::conditional_t<std::is_same_v<T, half>, float, T>>;
  const std::vector<T> special{T(Limits::lowest()),     T(Limits::max()),       T(Limits::infinity()),
                               T(-Limits::infinity()),  T(Limits::quiet_NaN()), T(-Limits::quiet_NaN()),
                               T(Limits::denorm_min()), static_cast<T>(-0.0F),  static_cast<T>(0.0F)};
  return table(length, [&](int i) {
    return noise(i) % 4 == 0 ? special[noise(-i) % special.size()] : any_bits<T>(i % 2 == 0 ? i : i % 50);
  });
}

/// The positions of the keys in stable order, NaN last.
template <class T, class Less = std::less<>>
std::vector<int> stable_order(const std::vector<T>& keys, Less less = {}) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.data(), order.data() + order.size(), [&, key = keys.data()](int a, int b) {
    if constexpr (!std::is_integral_v<T>)
      if (key[a] != key[a] || key[b] != key[b]) return key[a] == key[a];
    return less(key[a], key[b]);
  });
  return order;
}

template <class T>
std::vector<T> arranged(const std::vector<T>& items, const std::vector<int>& order) {
  return table(static_cast<int>(order.size()), [&](int i) { return items.data()[order.data()[i]]; });
}

template <class T>
void check_sort(const std::vector<T>& host) {
  CAPTURE(host.size(), sizeof(T));
  Buffer<T> keys(host);
  sort(keys);
  CHECK(difference(keys, arranged(host, stable_order(host))) == nowhere);
  keys.upload(host);
  sort(keys, [](auto a, auto b) { return a > b; });
  CHECK(difference(keys, arranged(host, stable_order(host, std::greater<>()))) == nowhere);
}

template <class T>
void check_sort_by_key(const std::vector<T>& host) {
  CAPTURE(host.size());
  Buffer<T> keys(host);
  Buffer<int> values = iota(static_cast<int>(host.size()));
  sort_by_key(keys, values);
  const std::vector<int> order = stable_order(host);
  CHECK(difference(values, order) == nowhere);
  CHECK(difference(keys, arranged(host, order)) == nowhere);
}

std::vector<Entry> entries(int length) {
  return table(length, [](int i) {
    return Entry{static_cast<int>(noise(i) % 300) - 150, 0.5F * static_cast<float>(i), i};
  });
}

} // namespace

TEST_CASE("sorts and searches as the manual shows them", "[oclgrind][sanitize]") {
  Buffer<int> ages{41, 7, 41, 19};
  Buffer<int> order = iota(4);
  sort_by_key(ages, order);
  const Buffer<std::int64_t> younger = lower_bound(ages, Buffer<int>{19, 100});
  CHECK(order.to_vector() == std::vector{1, 3, 0, 2});
  CHECK(younger.to_vector() == std::vector<std::int64_t>{1, 4});
  sort(ages, [](auto a, auto b) { return a % 10 < b % 10; });
  CHECK(ages.to_vector() == std::vector{41, 41, 7, 19});
}

TEST_CASE("every length is sorted stably by the same programs") {
  const PlanScope plan(GENERATE(both_plans()));
  check_sort_by_key(hard_keys<int>(20000));
  check_sort_by_key(hard_keys<int>(70001));
  const std::int64_t compiles = stats().compiles;
  for (const int length : lengths) check_sort_by_key(hard_keys<int>(length));
  constexpr int length = 1 << 16;
  check_sort_by_key(table(length, [](int i) { return i; }));
  check_sort_by_key(table(length, [](int i) { return -i; }));
  check_sort_by_key(std::vector<int>(length, -1));
  CHECK(stats().compiles == compiles);
}

TEST_CASE("numbers of every width sort in both directions and keep their bits") {
  const Plan plan = GENERATE(both_plans());
  const PlanScope scope(plan);
  for (const int length : {257, 70001}) {
    check_sort(hard_keys<std::int8_t>(length));
    check_sort(hard_keys<double>(length));
    // A CPU is slow to build the programs of a GPU.
    if (plan != Plan::Cpu && default_device().is_cpu()) continue;
    check_sort(hard_keys<std::uint8_t>(length));
    check_sort(hard_keys<half>(length));
    check_sort(hard_keys<float>(length));
    check_sort(hard_keys<std::int64_t>(length));
    check_sort(hard_keys<std::uint64_t>(length));

    const std::vector<double> wide = hard_keys<double>(length);
    Buffer<double> twins(wide);
    sort_by_key(twins.clone(), twins);
    CHECK(difference(twins, arranged(wide, stable_order(wide))) == nowhere);
  }
}

TEST_CASE("keys of any distribution are sorted stably") {
  constexpr int length = 150001;
  const auto bell = [](int i) { return static_cast<int>(noise(i) % 5000 + noise(-i) % 5000) - 5000; };
  check_sort_by_key(table(length, bell));
  // A few lie far out, or the highest bits of a bucket tell little.
  check_sort_by_key(table(length, [&](int i) { return i % 9973 == 0 ? any_bits<int>(i) : bell(i); }));
  check_sort_by_key(table(length, [](int i) { return any_bits<int>(i % 300) ^ (i % 7); }));
  check_sort_by_key(table(3000, [](int i) { return i == 0 ? -1 << 30 : any_bits<std::uint8_t>(i); }));

  const std::vector<double> odd = hard_keys<double>(length);
  check_sort(table(length, [&](int i) {
    return i % 997 == 0 ? odd[static_cast<std::size_t>(i)] : bell(i) * (i % 2 == 0 ? 0.1 : -0.3);
  }));
}

TEST_CASE("the plain plan sorts too") {
  const PlanScope plan(Plan::Plain);
  check_sort(hard_keys<std::int16_t>(70001));
}

TEST_CASE("a long sort keeps its keys and allocates nothing the second time") {
  constexpr int length = (1 << 24) + 1;
  // Multiplying by a number with no factor in common permutes the remainders.
  const auto shuffled = [] {
    return map([](auto i) { return cast<int>(i * 1000003 % length); }, iota(std::int64_t{length}));
  };
  Buffer<int> keys = shuffled();
  Buffer<int> values = iota(length);
  sort_by_key(keys, values);
  copy(shuffled(), keys);
  const std::int64_t allocations = stats().allocations;
  sort_by_key(keys, values);
  CHECK(stats().allocations == allocations);
  CHECK(difference(keys, table(length, [](int i) { return i; })) == nowhere);
}

TEST_CASE("a sort changes only its view, and moves values of any size") {
  const std::vector<Entry> host = entries(5000);
  const std::vector<int> ranks = table(5000, [&](int i) { return host.data()[i].rank; });
  const std::vector<int> order = stable_order(ranks);
  Buffer<Entry> items(host);
  sort_by_key(Buffer(ranks), items);
  CHECK(difference(items, arranged(host, order)) == nowhere);

  items.upload(host);
  const Lazy<Entry> before = items;
  sort_by_key(items.field(&Entry::rank), items.field(&Entry::serial));
  CHECK(difference(items, table(5000, [&](int i) {
                     return Entry{ranks.data()[order.data()[i]], host.data()[i].weight, order.data()[i]};
                   })) == nowhere);
  CHECK(difference(before.evaluate(), host) == nowhere);

  std::vector<int> partly = ranks;
  Buffer<int> part(partly);
  sort(part.view({3, 4000}));
  std::sort(partly.begin() + 3, partly.begin() + 4000);
  CHECK(difference(part, partly) == nowhere);

  CHECK_THROWS_WITH(sort_by_key(part, items.view({0, 9})), ContainsSubstring("one value for each key"));
  CHECK_THROWS_WITH(sort_by_key(items.field(&Entry::rank), items),
                    ContainsSubstring("overlap; clone() the keys"));
}

TEST_CASE("a sort moves the padding of a struct with one member") {
  const std::vector<Padded> host = table(300, [](int i) { return Padded{i}; });
  Buffer<Padded> values(host);
  sort_by_key(Buffer(table(300, [](int i) { return static_cast<uchar>(i < 100 ? 1 : 0); })), values);
  CHECK(difference(values.field(&Padded::number).clone(),
                   table(300, [](int i) { return (i + 100) % 300; })) == nowhere);
}

TEST_CASE("a comparator sorts structs stably and sees only their values") {
  const PlanScope plan(GENERATE(both_plans()));
  for (const int length : lengths) {
    CAPTURE(length);
    std::vector<Entry> host = entries(length);
    Buffer<Entry> items(host);
    sort(items, [](auto a, auto b) {
      check(a.weight() * 2 == a.serial() && b.weight() * 2 == b.serial() && a.serial() != b.serial(), "real");
      return a.rank() > b.rank();
    });
    std::ranges::stable_sort(host, std::greater<>(), &Entry::rank);
    CHECK(difference(items, host) == nowhere);
  }
}

TEST_CASE("a comparator that is no order leaves a permutation") {
  const PlanScope plan(GENERATE(both_plans()));
  for (const int length : few_lengths) {
    for (const std::uint32_t limit : {0U, 1U << 28U, 1U << 31U, ~0U}) {
      CAPTURE(length, limit);
      Buffer<int> keys = iota(length);
      Buffer<int> values = iota(length);
      sort_by_key(keys, values,
                  [&](auto a, auto b) { return cast<std::uint32_t>(a * 40503 ^ b) * 2654435761U <= limit; });
      std::vector<int> host = keys.to_vector();
      CHECK(difference(values, host) == nowhere);
      std::sort(host.data(), host.data() + length);
      CHECK(host == table(length, [](int i) { return i; }));
    }
  }
}

TEST_CASE("lower_bound follows the order of sort") {
  const std::vector<float> wanted = hard_keys<float>(600);
  for (const int length : {0, 1, 2, 3, 1000}) {
    CAPTURE(length);
    const std::vector<float> host = hard_keys<float>(length);
    const std::vector<float> sorted = arranged(host, stable_order(host));
    const Buffer<std::int64_t, 2> found = lower_bound(Buffer(sorted), Buffer(Shape{20, 30}, wanted));
    CHECK(difference(found, table(600, [&](int i) -> std::int64_t {
                       const float x = wanted.data()[i];
                       return std::ranges::count_if(
                           host, [&](float y) { return y < x || (std::isnan(x) && !std::isnan(y)); });
                     })) == nowhere);
  }
  CHECK(lower_bound(9 - iota(10), iota(3), std::greater<>()).to_vector() ==
        std::vector<std::int64_t>{9, 8, 7});
}

TEST_CASE("a sort goes past 2^31 elements", "[.slow]") {
  constexpr std::int64_t each = (1 << 23) + 3;
  Buffer<std::uint8_t> keys = map([](auto i) { return cast<std::uint8_t>(i * 77); }, iota(each * 256));
  sort(keys);
  CHECK(unique(keys).to_vector() == table(256, [](int i) { return static_cast<std::uint8_t>(i); }));
  CHECK(lower_bound(keys, unique(keys)).to_vector() == table(256, [](int i) { return i * each; }));
}
