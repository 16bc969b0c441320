#include "sweep/inputs.hpp"

#include <span>

namespace sweep {
namespace {

/// Host memory that is used again, so that its page faults are not timed.
template <class T>
std::span<T> host_memory(std::int64_t count) {
  static std::vector<T> memory;
  memory.resize(std::max(memory.size(), static_cast<std::size_t>(count)));
  return std::span(memory).first(static_cast<std::size_t>(count));
}

} // namespace

void add_memory(Cases& cases) {
  for_each_input([&]<class S>(const Input<S>& input) {
    using T = ElementOf<S>;
    using Result = Buffer<T, S::rank>;
    add(cases, "copy", input, 2, [](const auto& s) {
      Result result(s.shape());
      copy(s, result);
      return result;
    });
    add(cases, "resized", input, 2, [](const auto& s) {
      // From half the last extent back to the whole.
      core::Extents half = s.shape().extents();
      half.of[S::rank - 1] = (half.of[S::rank - 1] + 1) / 2;
      return Result(resized(resized(s, Shape<S::rank>(half)), s.shape()));
    });
    if constexpr (Input<S>::is_writable) {
      add(cases, "fill", input, 1, [](const S& s) {
        s.fill(host_memory<T>(1)[0]);
        return s;
      });
      add(cases, "download", input, 2, [](const S& s) {
        s.download(host_memory<T>(s.size()));
        return host_memory<T>(s.size()).back();
      });
      add(cases, "upload", input, 2, [](const S& s) {
        s.upload(host_memory<T>(s.size()));
        return s;
      });
    }
  });

  const Input<Lazy<int>> counting{"rank1",
                                  [](std::int64_t bytes) { return iota(static_cast<int>(bytes / 4)); }};
  add(cases, "iota", counting, 1, [](const auto& s) { return iota(static_cast<int>(s.size())).evaluate(); });
  add(cases, "linspace", counting, 1,
      [](const auto& s) { return linspace(0.0f, 1.0f, s.size()).evaluate(); });
  add(cases, "random_uniform", counting, 1,
      [](const auto& s) { return random_uniform<float>(s.shape(), 1).evaluate(); });
  add(cases, "random_normal", counting, 1,
      [](const auto& s) { return random_normal<float>(s.shape(), 1).evaluate(); });
}

} // namespace sweep
