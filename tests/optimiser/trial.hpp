#pragma once

// Runs a subject's launches on the default device, and compares what they leave with the host's result.

#include "inputs.hpp"

#include <rill/core/error.hpp>
#include <rill/launch/elements.hpp>
#include <rill/launch/execute.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace fuzz {

/// The first byte at which a storage is wrong, in words, or nothing.
inline std::string difference(const Subject& subject, const Input& input, std::size_t storage,
                              const Bytes& expected, Bytes actual) {
  if (actual == expected) return {};
  std::string found;
  for (std::size_t slot = 0; slot < subject.buffers.size(); ++slot) {
    const Operand& buffer = subject.buffers[slot];
    if (input.storage_of[slot] != storage || buffer.memory.is_read_only()) continue;
    std::int64_t number = 0;
    for_each_element(input.layouts[slot], [&](std::int64_t offset) {
      for (const Leaf& leaf : buffer.element.leaves) {
        const std::int64_t wanted = read_bits(leaf.type, expected.data() + offset + leaf.offset);
        const std::int64_t got = read_bits(leaf.type, actual.data() + offset + leaf.offset);
        const auto is_nan = [&](std::int64_t bits) {
          return core::is_float(leaf.type) && std::isnan(number_of_bits(leaf.type, bits));
        };
        if (got == wanted || (is_nan(got) && is_nan(wanted)) || !found.empty()) continue;
        found = "buffer " + std::to_string(slot) + " has the " + std::string(core::name_of(leaf.type)) +
                " bits " + std::to_string(got) + ", not " + std::to_string(wanted) + ", " +
                std::to_string(leaf.offset) + " bytes into element " +
                core::to_string(position_of(number, input.layouts[slot].extents));
      }
      ++number;
      // The padding of a written element may hold anything.
      std::copy_n(expected.begin() + offset, buffer.memory.size, actual.begin() + offset);
    });
  }
  if (!found.empty() || actual == expected) return found;
  return "byte " + std::to_string(std::ranges::mismatch(actual, expected).in1 - actual.begin()) +
         " of storage " + std::to_string(storage) + " changed, which is in no written view";
}

/// The row-major number of the instance that a fault's message names.
inline std::size_t instance_in(const std::string& message, const core::Extents& domain) {
  std::size_t at = message.find("in instance ");
  std::int64_t number = 0;
  for (std::size_t d = 0; d < domain.rank; ++d) {
    at = message.find_first_of("0123456789", message.find_first_not_of("0123456789", at));
    number = number * domain.of[d] + std::stoll(message.substr(at));
  }
  return static_cast<std::size_t>(number);
}

/// The launches of one subject for one target. Building takes far longer than running, so launches that would
/// need more than `programs` programs are passed over.
class Trial {
public:
  Trial(const Subject& subject, const core::Target& target, std::size_t programs)
      : subject_(subject), target_(target), programs_(programs) {}

  /// What was wrong, or nothing.
  std::string run(const Input& input, const Expected& expected) {
    const rill::Device device = rill::default_device();
    std::vector<rill::launch::Elements> storages;
    for (const Bytes& bytes : input.storages) {
      storages.emplace_back(device, core::Extents{1, {static_cast<std::int64_t>(bytes.size())}},
                            rill::launch::ElementType{});
      storages.back().upload(bytes.data(), bytes.size());
    }
    std::vector<rill::launch::Region> regions;
    for (std::size_t slot = 0; slot < input.layouts.size(); ++slot)
      regions.push_back({storages[input.storage_of[slot]].storage().get(), input.layouts[slot]});
    std::string fault;
    faulted.reset();
    try {
      const rill::launch::Launch launch{
          {device.queue().get(), &target_}, &input.trace, regions, input.arguments, input.domain};
      const std::string wanted = state_.source(launch);
      if (sources_.size() == programs_ && !sources_.contains(wanted)) return {};
      sources_.insert(wanted);
      state_.execute(launch);
      device.finish();
    } catch (const rill::KernelFault& error) {
      fault = error.what();
    } catch (const rill::Error& error) {
      return error.what();
    }
    faulted = !fault.empty();
    if (!*faulted && expected.must_fault) return "a fault went unreported";
    if (*faulted && !expected.may_fault.at(instance_in(fault, input.domain)))
      return "a false fault: " + fault;
    for (std::size_t storage = 0; storage < storages.size(); ++storage) {
      Bytes actual(input.storages[storage].size());
      storages[storage].download(actual.data(), actual.size());
      if (std::string found = difference(subject_, input, storage, expected.storages[storage], actual);
          !found.empty())
        return found;
    }
    return {};
  }

  std::string source() { return state_.last_source(); }

  /// Empty if the last launch was passed over.
  std::optional<bool> faulted;

private:
  const Subject& subject_;
  core::Target target_;
  std::size_t programs_;
  std::set<std::string> sources_;
  rill::launch::KernelState state_{nullptr, 0};
};

/// The default device under a plan. Some seeds pretend that it has other vectors, caches or cores.
inline core::Target target_for(rill::Plan plan, std::uint64_t seed) {
  core::Target target = rill::default_device().target();
  Random random(seed + (1ULL << 32U));
  target.plan = plan;
  if (random.percent(25)) target.lanes = target.lanes == 8 ? 16 : 8;
  if (random.percent(30)) target.cache_bytes = 0;
  if (random.percent(50)) target.compute_units = random.pick({1, 1, 7});
  return target;
}

} // namespace fuzz
