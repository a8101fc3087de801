// Just enough of PTX's syntax to analyse and edit what GCC emits. Every view
// points into the text that was parsed, so a view also says where to edit.

#ifndef RUNTIME_PTX_SYNTAX_H_
#define RUNTIME_PTX_SYNTAX_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"

namespace libacc::ptx {

// A definition or declaration of a .entry or a .func.
struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::string_view parameters;           // Between the parentheses.
  std::optional<std::string_view> body;  // Between the braces.
};

struct Object {
  std::string_view version;  // "6.0"
  std::string_view target;   // "sm_30"
  std::vector<Function> functions;
};

// A label, an instruction or a directive. Scopes are not kept.
struct Statement {
  // Whether the opcode is `prefix`, or `prefix` and further dotted parts.
  bool Is(std::string_view prefix) const;
  // Whether `part` is one of the opcode's parts after the first.
  bool Has(std::string_view part) const;
  // The opcode's last part, such as "u32".
  std::string_view type() const;
  // Empty if there is no such operand.
  std::string_view operand(size_t index) const {
    return index < operands.size() ? operands[index] : std::string_view();
  }

  std::string_view text;   // All of it.
  std::string_view label;  // If set, nothing below is.
  std::string_view guard;  // The register in "@%p" or "@!%p".
  bool guard_negated = false;
  std::string_view opcode;  // "ld.shared.u32", or a directive: ".local".
  absl::InlinedVector<std::string_view, 4> operands;
};

// "[%r1+8]"
struct MemoryOperand {
  std::string_view base;
  int64_t offset = 0;
};

// These return nothing for text that they don't understand.
std::optional<Object> ParseObject(std::string_view text);
// Drops .reg, .loc and .pragma.
std::optional<std::vector<Statement>> ParseBody(std::string_view body);
std::optional<MemoryOperand> ParseMemoryOperand(std::string_view operand);
std::optional<int64_t> ParseInteger(std::string_view operand);

// The number in "sm_30". Nothing if the object is older than PTX 6.0, which
// brought the warp instructions that libacc's own code uses.
std::optional<int> TargetOf(const Object& object);

// The registers and symbols in an operand, without components such as ".x".
absl::InlinedVector<std::string_view, 2> NamesIn(std::string_view operand);

// The width of a type such as "s32"; 0 if it has none.
int BitsOf(std::string_view type);
bool IsInteger(std::string_view type);

struct Edit {
  std::string_view old_text;  // Empty to insert at its position.
  std::string new_text;
};

// The edits lie inside `text` and don't overlap.
std::string ApplyEdits(std::string_view text, std::vector<Edit> edits);

}  // namespace libacc::ptx

#endif  // RUNTIME_PTX_SYNTAX_H_
