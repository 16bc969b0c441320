#pragma once

#include <rill/rill.hpp>

#include <array>
#include <numeric>
#include <vector>

namespace tables {

inline std::vector<int> counting(int count) {
  std::vector<int> values(static_cast<std::size_t>(count));
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <class Rule>
std::vector<int> tabulate(int count, Rule rule) {
  std::vector<int> values = counting(count);
  for (int& value : values) value = rule(value);
  return values;
}

struct Record {
  std::array<int, 8> words;
};
RILL_STRUCT(Record, words);

} // namespace tables
