// What a kernel, with all that it calls, does besides computing.

#ifndef RUNTIME_PTX_EFFECTS_H_
#define RUNTIME_PTX_EFFECTS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

// Each is false only if it surely doesn't happen.
struct Effects {
  // Depends on a gang's being a block: shared memory, barriers, and so on.
  bool uses_block = false;
  // Asks for its gang's number or the count of gangs in a called function.
  bool callee_reads_gang = false;
  // Prints or allocates, which the driver completes only when it synchronizes.
  bool calls_driver = false;
  // A thread may end elsewhere than at the kernel's `ret`, with no fault.
  bool exits = false;
  bool calls = false;
  // Puts an address in memory, as address_stores.h has it.
  bool stores_address = false;
};

// The functions of an image. Each is read when a kernel first reaches it.
class CallGraph {
 public:
  void Add(const Object& object);

  Effects EffectsOf(absl::Span<const Statement> kernel);

 private:
  struct Summary {
    void Read(absl::Span<const Statement> body);
    void NoteStores(absl::Span<const Statement> body);  // After Read.

    Effects effects;
    bool reads_gang = false;
    std::vector<std::string_view> callees;
  };
  struct Node {
    // Several objects may each have a local function of the same name.
    std::vector<std::string_view> bodies;
    bool is_of_program = false;  // Rather than of a library.
    std::optional<Summary> summary;
  };

  const Summary& SummaryOf(std::string_view name);

  absl::flat_hash_map<std::string_view, Node> nodes_;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_EFFECTS_H_
