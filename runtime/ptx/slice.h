// Traces a kernel's values back to constants and to its arguments.

#ifndef RUNTIME_PTX_SLICE_H_
#define RUNTIME_PTX_SLICE_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "runtime/ptx/formula.h"
#include "runtime/ptx/pointers.h"
#include "runtime/ptx/syntax.h"

namespace libacc::ptx {

class Slicer {
 public:
  // The statements that set each register, and each cell of the frame.
  using Definitions =
      absl::flat_hash_map<std::string_view, std::vector<const Statement*>>;

  Slicer(absl::Span<const Statement> kernel, const PointerAnalysis& pointers);

  // GCC shares out a gang loop by dividing its length by a multiple of the
  // number of gangs. With one gang the quotient is the number of shares, which
  // is the most gangs that could have work.
  // The divisions that give each gang its share of a loop.
  absl::Span<const Statement* const> divisions() const { return divisions_; }
  bool has_gang_loop() const { return !divisions_.empty(); }
  // The largest such quotient. It may be wrong: the frame's cells are taken to
  // change only by name.
  std::optional<Formula> UsefulGangs() const;
  // The largest length plus a share for each of `gangs`. Makes no such guess.
  std::optional<Formula> Reach(int gangs) const;

  // Whether a memory operand is the same for all threads.
  bool IsUniform(std::string_view address) const;

 private:
  bool IsMultipleOfGangs(std::string_view operand) const;

  Definitions definitions_;
  std::vector<const Statement*> divisions_;
};

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_SLICE_H_
