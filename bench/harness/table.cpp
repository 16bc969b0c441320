#include "harness/table.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <ostream>
#include <sstream>

namespace bench {
namespace {

using Row = std::vector<std::string>;

bool ran(const Contender& contender) { return !contender.samples.empty() || !contender.failure.empty(); }

const Contender* find(const Work& work, const std::string& name) {
  const auto found = std::ranges::find(work.contenders, name, &Contender::name);
  return found != work.contenders.end() && ran(*found) ? &*found : nullptr;
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

std::string fixed(double value, int decimals) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(decimals) << value;
  return out.str();
}

std::string three_digits(double value) { return fixed(value, value < 10 ? 2 : value < 100 ? 1 : 0); }

std::string time_text(const Contender& contender) {
  if (!contender.failure.empty()) return "FAILED";
  const double seconds = median(contender.samples);
  if (seconds >= 1) return three_digits(seconds) + " s";
  return seconds >= 1e-3 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds * 1e6) + " us";
}

std::string ratio_text(double ratio, Goal goal, bool is_cpu) {
  const double least = is_cpu ? goal.cpu : goal.gpu;
  const std::string text = three_digits(ratio) + "x";
  return least == 0 ? text : text + (ratio >= least ? " (meets " : " (MISSES ") + fixed(least, 2) + ")";
}

/// "rill", then each peer that ran, in order of first appearance.
Row columns_of(const Suite& suite) {
  Row columns{"rill"};
  for (const Work& work : suite.works)
    for (const Contender& contender : work.contenders)
      if (ran(contender) && std::ranges::count(columns, contender.name) == 0)
        columns.push_back(contender.name);
  return columns;
}

void print_aligned(std::ostream& out, std::vector<Row> rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows)
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  Row rule;
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  rows.insert(rows.begin() + 1, rule);

  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      out << "| " << row[i] << std::string(widths[i] - row[i].size() + 1, ' ');
    out << "|\n";
  }
}

} // namespace

void print_table(std::ostream& out, const Suite& suite, bool is_cpu) {
  const Row columns = columns_of(suite);
  std::vector<Row> rows{columns};
  rows.front().insert(rows.front().begin(), "work");
  std::map<std::string, std::vector<double>> ratios;
  std::string failures;

  for (const Work& work : suite.works) {
    if (std::ranges::none_of(work.contenders, ran)) continue;
    const Contender* rill = find(work, "rill");
    Row& row = rows.emplace_back(Row{work.name});
    for (const std::string& column : columns) {
      const Contender* contender = find(work, column);
      std::string& cell = row.emplace_back(contender != nullptr ? time_text(*contender) : "");
      if (contender == nullptr) continue;
      if (!contender->failure.empty()) {
        failures += "FAILED " + work.name + "/" + column + ": " + contender->failure + "\n";
      } else if (rill != nullptr && rill != contender && rill->failure.empty()) {
        const double ratio = median(contender->samples) / median(rill->samples);
        ratios[column].push_back(ratio);
        cell += ", " + ratio_text(ratio, contender->goal, is_cpu);
      }
    }
  }

  if (rows.size() > 2 && !ratios.empty()) {
    // A target for the mean is a target for the whole suite.
    const bool is_whole = rows.size() == suite.works.size() + 1 && failures.empty();
    Row& row = rows.emplace_back(Row{"geometric mean"});
    for (const std::string& column : columns) {
      double logs = 0;
      for (const double ratio : ratios[column]) logs += std::log(ratio);
      const double count = static_cast<double>(ratios[column].size());
      const Goal goal = is_whole && suite.mean_goals.contains(column) ? suite.mean_goals.at(column) : Goal{};
      row.push_back(count == 0 ? "" : ratio_text(std::exp(logs / count), goal, is_cpu));
    }
  }

  print_aligned(out, rows);
  out << "\nTimes are medians. A ratio is the peer's time over Rill's, so above 1 Rill is faster.\n"
      << failures;
}

} // namespace bench
