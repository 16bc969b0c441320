#pragma once

#include <rill/core/error.hpp>
#include <rill/distributed/cluster.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>
#include <utility>

namespace rill {

namespace distributed::detail {

enum class Failure : std::uint8_t { None, Shape, Trace, Fault, Device, Other };

struct Report {
  Failure failure = Failure::None;
  std::array<char, 2047> text{};
};

inline Report report_of(const std::exception_ptr& error) {
  Report report{Failure::Other};
  std::string_view text = "an exception that is not a std::exception";
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& caught) {
    report.failure = dynamic_cast<const ShapeError*>(&caught) != nullptr    ? Failure::Shape
                     : dynamic_cast<const TraceError*>(&caught) != nullptr  ? Failure::Trace
                     : dynamic_cast<const KernelFault*>(&caught) != nullptr ? Failure::Fault
                     : dynamic_cast<const DeviceError*>(&caught) != nullptr ? Failure::Device
                                                                            : Failure::Other;
    text = caught.what();
    if (constexpr std::string_view prefix = "rill: "; text.starts_with(prefix))
      text.remove_prefix(prefix.size());
    text.copy(report.text.data(), report.text.size() - 1);
  } catch (...) {
    text.copy(report.text.data(), text.size());
  }
  return report;
}

[[noreturn]] inline void raise(const Report& report, std::size_t rank) {
  const std::string text = "on rank " + std::to_string(rank) + ", " + report.text.data();
  switch (report.failure) {
  case Failure::Shape: throw ShapeError(text);
  case Failure::Trace: throw TraceError(text);
  case Failure::Fault: throw KernelFault(text);
  case Failure::Device: throw DeviceError(text);
  default: throw Error(text);
  }
}

} // namespace distributed::detail

RILL_DECL Cluster::Cluster(std::vector<Device> devices, std::vector<double> weights) {
  if (devices.empty())
    throw DeviceError("a Cluster needs at least one device; pass devices(), or some of them");
  if (weights.empty()) weights.assign(devices.size(), 1);
  if (weights.size() != devices.size())
    throw ShapeError("a Cluster was given " + std::to_string(weights.size()) + " weights for " +
                     std::to_string(devices.size()) + " devices; give one for each, or none");
  state_->devices = std::move(devices);
  share_by(weights);
}

RILL_DECL Cluster::Cluster(std::shared_ptr<distributed::Link> link, const std::function<Device()>& choose,
                           double weight) {
  state_->link = std::move(link);
  together([&] { state_->devices.push_back(choose()); });
  share_by(gather(std::vector{weight}));
}

RILL_DECL void Cluster::share_by(const std::vector<double>& weights) {
  std::vector<long double>& shares = state_->shares;
  shares.assign(1, 0);
  for (const double weight : weights) shares.push_back(shares.back() + weight);
  if (!std::ranges::is_sorted(shares) || !std::isfinite(shares.back()) || shares.back() == 0)
    throw ShapeError("a Cluster's weights must be finite and not negative, and one must be above zero");
}

RILL_DECL Interval Cluster::rows_of(std::size_t part, std::int64_t rows) const {
  const std::vector<long double>& shares = state_->shares;
  const auto start = [&](std::size_t index) {
    const long double row = static_cast<long double>(rows) * shares.at(index) / shares.back();
    return shares[index] == shares.back() ? rows : std::min(static_cast<std::int64_t>(row), rows);
  };
  return {start(part), start(part + 1)};
}

RILL_DECL void Cluster::finish() const {
  together([&] {
    for (const Device& device : devices()) device.finish();
  });
}

RILL_DECL void Cluster::agree(const distributed::Attempt& attempt) const {
  using distributed::detail::Failure;
  using distributed::detail::Report;
  const std::vector<std::uint8_t> failed = gather(std::vector<std::uint8_t>{attempt.error() != nullptr});
  const std::size_t first = static_cast<std::size_t>(std::ranges::find(failed, 1) - failed.begin());
  if (first == failed.size()) return;
  const Report report = gather(
      std::vector{attempt.error() ? distributed::detail::report_of(attempt.error()) : Report{}})[first];
  // One launch may fault in many parts. It is thrown once, as on one device.
  if (report.failure == Failure::Fault)
    for (const Device& device : devices()) distributed::Attempt()([&] { device.finish(); });
  if (first == first_part()) std::rethrow_exception(attempt.error());
  distributed::detail::raise(report, first);
}

} // namespace rill
