#pragma once

#include <rill/core/config.hpp>
#include <rill/core/recycled.hpp>
#include <rill/core/target.hpp>
#include <rill/ir/builtin.hpp>
#include <rill/ir/kernel.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace rill::ir {

inline constexpr std::size_t max_nodes = 4'000'000;
inline constexpr std::size_t max_block_depth = 1000;
inline constexpr std::size_t max_loop_depth = 40;

/// A node together with the trace that made it, so that a value that escapes its kernel is noticed.
struct Ref {
  Id id = none;
  std::uint32_t trace = 0;
};

/// The one door from the typed DSL into the IR. It records what it is told and simplifies nothing, so the
/// structure of a trace does not depend on its literals. A user's mistake throws TraceError.
class Builder {
public:
  /// Becomes this thread's current builder until it is destroyed.
  RILL_DECL explicit Builder(const core::Target& target, bool fast_math = false);
  RILL_DECL ~Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  Builder(Builder&&) = delete;
  Builder& operator=(Builder&&) = delete;

  /// Throws TraceError outside a kernel.
  static Builder& current() {
    if (innermost == nullptr) refuse_without_kernel();
    return *innermost;
  }
  static Builder* current_or_null() noexcept { return innermost; }

  [[nodiscard]] const core::Target& target() const { return target_; }
  [[nodiscard]] bool fast_math() const { return kernel_.fast_math; }
  /// From here on, asking for a dimension that the domain lacks throws TraceError.
  void set_domain_rank(std::size_t rank) { domain_rank_ = rank; }
  /// The finished trace. Throws what `defer_error` noted.
  RILL_DECL const Kernel& finish();
  /// The trace as it stands, until the next call.
  RILL_DECL const Kernel& so_far();
  /// How far a trace has come, at a point where no block is open.
  struct Progress {
    Id nodes;
    std::size_t memories;
    std::size_t texts;
    std::size_t formats;
  };
  [[nodiscard]] Progress progress() const {
    return {size_, kernel_.memories.size(), kernel_.texts.size(), kernel_.printing.formats.size()};
  }
  /// Forgets all that was traced after that point.
  RILL_DECL void rewind(const Progress& point);
  /// For destructors, which must not throw.
  RILL_DECL void defer_error(const char* message) noexcept;

  RILL_DECL Ref constant(Type type, std::int64_t bits);
  RILL_DECL Ref literal(Type type, std::int64_t bits);
  /// The next of the launch's host scalars.
  RILL_DECL Ref argument(Type type);
  /// These three give I32 or I64. A launch is refused if an I32 that the kernel uses would overflow.
  RILL_DECL Ref position(std::size_t dimension, Type type);
  RILL_DECL Ref domain_extent(std::size_t dimension, Type type);
  RILL_DECL Ref extent(std::uint32_t memory, std::size_t dimension, Type type);
  /// The instance's row-major number in the domain, as an I64. A constant where there is no domain.
  RILL_DECL Ref instance_number();

  /// An operation from Add to Select. Its type follows from its operands.
  RILL_DECL Ref apply(Op op, Ref a, Ref b = {}, Ref c = {}, std::uint8_t flags = 0);
  RILL_DECL Ref convert(Type type, Ref a);
  RILL_DECL Ref bitcast(Type type, Ref a);
  RILL_DECL Ref call(Builtin builtin, Ref a, Ref b = {}, Ref c = {});
  Type type_of(Ref a) { return nodes_[use(a)].type; }
  /// Adds flags to a node, and gives it back.
  RILL_DECL Ref mark(Ref a, std::uint8_t flags);

  RILL_DECL Ref variable(Ref initial);
  /// A Variable with flag::carried and `flags`. It must stand outside every block that an instance may leave.
  RILL_DECL Ref carried_variable(Type type, std::int64_t bits, std::uint32_t memory, std::int64_t offset,
                                 std::uint8_t flags);
  RILL_DECL Ref get(Ref variable);
  RILL_DECL void set(Ref variable, Ref value);

  RILL_DECL Ref begin_if(Ref condition);
  /// Opens the else side of `branch`, which must be the last thing that ended, together with the else sides
  /// that ended with it. Gives the number of blocks now open again; call `end` once for each.
  RILL_DECL std::size_t reopen_else(Ref branch);
  RILL_DECL void end();
  /// Gives the counter. The bounds share an integer type; a step has the signed type of that width.
  RILL_DECL Ref begin_range(Ref first, Ref limit, Ref step = {});
  RILL_DECL void begin_loop();
  RILL_DECL void end_loop();
  [[nodiscard]] bool is_in_loop() const { return loop_depth_ != 0; }
  RILL_DECL void break_loop();
  RILL_DECL void continue_loop();
  RILL_DECL void end_instance_early();
  /// Opens a block, closed by `end`, that `return_` leaves in place of the whole instance.
  RILL_DECL void begin_call();

  /// Repeats a finished trace that has no buffers or positions and never ends early, with `arguments` in
  /// place of its own. Gives what its nodes `results` became.
  RILL_DECL void splice(const Kernel& code, std::span<const Ref> arguments, std::span<const Id> results,
                        Ref* spliced);

  /// Buffers are bound in the order in which they are added. An Array or Shared starts at this point.
  RILL_DECL std::uint32_t add_memory(const Memory& memory, std::uint8_t flags = 0);
  RILL_DECL Ref whole(std::uint32_t memory);
  RILL_DECL Ref own(std::uint32_t memory);
  /// Applies the next dimension's subscript, of any integer type.
  RILL_DECL Ref subscript(Ref reference, Ref index, std::uint8_t flags = 0);
  /// Selects in an array of the element. The offset of the array's first item goes to `load` or `store`.
  RILL_DECL Ref member(Ref element, Ref index, std::uint32_t count, std::int64_t stride);
  RILL_DECL Ref load(Ref element, Type type, std::int64_t offset);
  RILL_DECL void store(Ref element, std::int64_t offset, Ref value);
  /// On a buffer or a Shared. Floats compare by their bits. Min and Max follow Op::Min and Op::Max.
  RILL_DECL Ref update(AtomicOp op, Ref element, Type type, std::int64_t offset, Ref value = {},
                       Ref expected = {});
  /// For the library to add hints.
  std::span<Memory> memories() { return kernel_.memories; }
  RILL_DECL void check(Ref condition, std::string_view text);
  /// Adds the buffer for records if there are no formats yet, so the caller must add one.
  RILL_DECL Printing& printing();

  RILL_DECL void set_group(const core::Extents& extents);
  RILL_DECL Ref group_position(std::size_t dimension, Type type);
  RILL_DECL Ref local_position(std::size_t dimension);
  /// Holds in one work-item of each group, however many instances that runs. So what it guards happens once,
  /// and must not depend on the instance.
  RILL_DECL Ref is_leader();
  /// Barrier or WarpSync.
  RILL_DECL void synchronise(Op op);
  /// WarpShuffle or WarpBallot. The whole sub-group must take part.
  RILL_DECL Ref warp(Op op, Ref a, Ref lane = {});

private:
  enum class Role : std::uint8_t { Branch, Loop, Pass, Instance };
  struct Block {
    Id node;
    /// The If, Else or other node at which the present side began.
    Id side;
    Role role;
  };

  /// What grows during a trace.
  struct Workspace {
    /// It gets its nodes when it is finished.
    Kernel kernel;
    std::vector<Node> nodes;
    /// For each node, the side of a block in which it stands. That of the node which begins a side is the
    /// node itself, until the side ends and it becomes `none`.
    std::vector<Id> sides;
    std::vector<Block> blocks;
    /// The blocks of the latest run of End nodes, innermost first.
    std::vector<Block> just_ended;
    /// What each node of the code in `splice` became.
    std::vector<Id> spliced;

    RILL_DECL bool clear();
  };

  [[nodiscard]] Id use(Ref ref) const {
    if (ref.trace == trace_ && sides_[sides_[ref.id]] != none) return ref.id;
    if (ref.trace != 0) refuse_use(ref);
    return none;
  }
  [[noreturn]] RILL_DECL static void refuse_without_kernel();
  [[noreturn]] RILL_DECL void refuse_use(Ref ref) const;
  RILL_DECL void grow();
  inline Ref add(const Node& node);
  RILL_DECL void begin_side(Id first);
  inline Ref open(const Node& node, Role role);
  [[noreturn]] RILL_DECL static void refuse_depth();
  [[nodiscard]] RILL_DECL std::uint32_t domain_dimension(std::size_t dimension) const;
  RILL_DECL void leave(Role role, const char* name);

  core::Target target_;
  core::Recycled<Workspace> workspace_;
  Kernel& kernel_ = workspace_->kernel;
  std::vector<Block>& blocks_ = workspace_->blocks;
  // Each node reads these, so they are not behind further pointers.
  Node* nodes_ = workspace_->nodes.data();
  Id* sides_ = workspace_->sides.data();
  Id size_ = 1;
  Id room_ = static_cast<Id>(workspace_->sides.size());
  Id side_ = none;
  std::size_t loop_depth_ = 0;
  std::optional<std::size_t> domain_rank_;
  std::uint32_t arguments_ = 0;
  std::uint32_t trace_;
  const char* deferred_ = nullptr;
  Builder* outer_;
  static inline thread_local Builder* innermost = nullptr;
};

} // namespace rill::ir

#ifndef RILL_SEPARATE_COMPILATION
#include <rill/ir/builder.ipp>
#endif
