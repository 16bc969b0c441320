#include "sweep/inputs.hpp"

namespace sweep {
namespace {

constexpr auto is_less = [](const auto& a, const auto& b) { return key_of(a) < key_of(b); };
/// Associative for every element type, and not known to commute.
constexpr auto greater = [](const auto& a, const auto& b) { return select(is_less(a, b), b, a); };

template <class S>
void add_reductions(Cases& cases, const Input<S>& input) {
  add(cases, "reduce", input, 1, [](const auto& s) { return reduce(s, greater); });
  if constexpr (std::is_arithmetic_v<ElementOf<S>>) {
    add(cases, "sum", input, 1, [](const auto& s) { return sum(s); });
    add(cases, "argmin", input, 1, [](const auto& s) { return argmin(s); });
  }
  if constexpr (S::rank > 1) {
    add(cases, "reduce_first_axis", input, 1, [](const auto& s) { return reduce_axis<0>(s, Sum{}); });
    add(cases, "reduce_last_axis", input, 1,
        [](const auto& s) { return reduce_axis<S::rank - 1>(s, Sum{}); });
  }
  add(cases, "reduce_to", input, 1, [](const auto& s) {
    // The smallest blocks that fit.
    core::Extents blocks = s.shape().extents();
    for (std::size_t d = 0; d < S::rank; ++d) {
      std::int64_t block = 2;
      while (blocks.of[d] % block != 0) block = block < 100 ? block + 1 : blocks.of[d];
      blocks.of[d] /= block;
    }
    return reduce_to(s, Shape<S::rank>(blocks), greater);
  });
}

template <class S>
void add_orderings(Cases& cases, const Input<S>& input) {
  using T = ElementOf<S>;
  add(cases, "filter", input, 1.5,
      [](const auto& s) { return filter(s, [](auto x) { return key_of(x) < 128; }); });
  if constexpr (std::is_arithmetic_v<T>) {
    add(cases, "inclusive_scan", input, 2, [](const auto& s) { return inclusive_scan(s); });
    add(cases, "histogram", input, 1, [](const auto& s) { return histogram(s, 256, 0, 256); });
  }
  if constexpr (S::rank == 1) {
    add(cases, "exclusive_scan", input, 2, [](const auto& s) { return exclusive_scan(s, T{}, greater); });
    add(cases, "unique", input, 2, [](const auto& s) { return unique(s); });
    add(cases, "reduce_by_key", input, 3, [](const auto& s) { return reduce_by_key(s, s, greater).second; });
  }
  if constexpr (S::rank == 1 && Input<S>::is_writable) {
    // A sort would meet its own result in the next run, so each run sorts a new clone.
    add(cases, "clone_and_sort_less", input, 4, [](const S& s) {
      Buffer<T> keys = s.clone();
      sort(keys, is_less);
      return keys;
    });
    if constexpr (std::is_arithmetic_v<T>) {
      add(cases, "clone_and_sort", input, 4, [](const S& s) {
        Buffer<T> keys = s.clone();
        sort(keys);
        return keys;
      });
      add(cases, "clone_and_sort_by_key", input, 8, [](const S& s) {
        Buffer<T> values = s.clone();
        sort_by_key(s.clone(), values);
        return values;
      });
      add(cases, "lower_bound", input, 1 + 8.0 / sizeof(T), [](const S& s) {
        return lower_bound(map([](auto i) { return cast<T>(i); }, iota(256)).evaluate(), s);
      });
    }
  }
}

template <class S>
void add_transforms(Cases& cases, const Input<S>& input) {
  // Scaled so that the check's tolerance suits sums over the whole stream.
  const auto scaled = [](const auto& s) { return s * 1e-4f; };
  add(cases, "fft", input, 3, [=](const auto& s) { return fft(scaled(s)); });
  add(cases, "rfft", input, 2, [=](const auto& s) { return rfft(scaled(s)); });
  if constexpr (S::rank == 2) add(cases, "fft2", input, 3, [=](const auto& s) { return fft2(scaled(s)); });
  add(cases, "convolve", input, 2, [](const auto& s) {
    return convolve(s, Buffer<ElementOf<S>>{0.25f, 0.5f, 0.25f});
  });
}

} // namespace

void add_algorithms(Cases& cases) {
  for_each_input([&]<class S>(const Input<S>& input) {
    add_reductions(cases, input);
    add_orderings(cases, input);
    if constexpr (std::is_floating_point_v<ElementOf<S>>) add_transforms(cases, input);
  });
}

} // namespace sweep
