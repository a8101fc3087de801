// Rewrites GCC's OpenACC kernels so that they launch and reduce faster.
// docs/launch.md says what changes and why.

#ifndef RUNTIME_PTX_REWRITE_H_
#define RUNTIME_PTX_REWRITE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "runtime/ptx/formula.h"
#include "runtime/ptx/packet.h"
#include "runtime/ptx/places.h"

namespace libacc::ptx {

// How the gangs update an address that they all share, as in a reduction.
enum class Contention { kNone, kAtomic, kTakingTurns };

// When the epilogue can tell the host that the kernel is over.
enum class Ending {
  kReported,       // Its word is enough.
  kNeedsDriver,    // It delivers results, but output needs a synchronization.
  kMayGoUnnoticed  // A thread may exit without reaching it.
};

// What a launch needs to know about a rewritten kernel.
struct KernelFacts {
  static constexpr int kMostGangs = 1 << 17;

  PacketLayout packet;
  Places written;
  Ending ending = Ending::kMayGoUnnoticed;
  // Whether a block may hold several gangs, along z.
  bool packable = false;
  // Whether it needs the prologue's copy of its arguments.
  bool needs_block = true;
  bool may_store_address = true;

  // False if all gangs may be doing the same thing, for all that is known.
  bool has_gang_loop = false;
  // The most gangs that could have work. An estimate.
  std::optional<Formula> useful_gangs;
  // A bound on what the gang loops round their lengths up to, with kMostGangs.
  // Exact, provided that the kernel writes none of the arguments that it loads.
  std::optional<Formula> reach;
  // Whether libacc's plugin wrote all its gang loops. Those count in 64 bits,
  // and take several short iterations at a time.
  bool has_tuned_loops = false;
  // Whether an iteration of the gang loop seems to loop or call in its turn.
  bool long_iterations = false;
  Contention contention = Contention::kNone;
};

struct RewrittenImage {
  std::vector<std::string> objects;
  // By name. A kernel that is missing here is as it was.
  absl::flat_hash_map<std::string, KernelFacts> kernels;
};

// Rewrites those of `kernel_names` that it understands. The result needs
// compute capability 6.0, and is the same whenever the input is.
RewrittenImage Rewrite(absl::Span<const std::string> objects,
                       absl::Span<const std::string> kernel_names);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_REWRITE_H_
