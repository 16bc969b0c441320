#pragma once

#include <rill/core/config.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/kernel.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace rill::launch {

/// The latest traces of one of the library's kernels, each under the short trace that determines it. Any
/// number of threads may use it at once.
class Memo {
public:
  /// Null if it is not known.
  RILL_DECL std::shared_ptr<const ir::Kernel> find(const core::Target& target, const ir::Kernel& key);
  RILL_DECL void keep(const core::Target& target, ir::Kernel key, const ir::Kernel& trace);

  /// Whether two traces would run alike. Those that print never do, since their formats are not compared.
  RILL_DECL static bool are_same(const ir::Kernel& a, const ir::Kernel& b);

private:
  struct Entry {
    core::Target target;
    ir::Kernel key;
    ir::Kernel trace;
  };

  std::mutex mutex_;
  /// The most recently used comes first.
  std::vector<std::shared_ptr<const Entry>> entries_;
};

} // namespace rill::launch

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/launch/memo.ipp>
#endif
