// The syntax of OpenACC's `update` directive. Expressions are not parsed, only
// delimited: they go back to the compiler as they came.

#ifndef TOOLS_WRAPPERS_UPDATE_DIRECTIVE_H_
#define TOOLS_WRAPPERS_UPDATE_DIRECTIVE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/wrappers/outline.h"

namespace libacc {

// What stands between the colons: `i` has one field, `1:n` two, `::2` three.
struct Subscript {
  std::vector<std::string> fields;

  bool is_range() const { return fields.size() > 1; }
  bool has_step() const { return fields.size() > 2; }
};

// A name with its subscripts. `a.b[i][0:n].c` has the parts `a.b[i][0:n]` and
// `.c`; Fortran's `g(:)%x` has `g(:)` and `%x`. A substring's range is a part
// with no name.
struct Part {
  std::string name;
  std::vector<Subscript> subscripts;
};

// One entry of a clause's list.
struct Item {
  enum class Direction { kSelf, kDevice };

  bool HasRange() const;

  Direction direction = Direction::kSelf;
  std::string text;
  std::vector<Part> parts;
  // It is the whole of a variable that a `declare` directive names. GCC drops
  // the update of such a global.
  bool is_declared = false;
};

struct UpdateDirective {
  std::vector<Item> items;
  std::optional<std::string> condition;
  bool if_present = false;
  // For both, an empty string is the clause without an argument.
  std::optional<std::string> async;
  std::vector<std::string> waits;
  // Why the directive can't be lowered, if it can't. That is no error yet: it
  // may have no need to be.
  absl::Status obstacle;
};

// `clauses` is what follows the word `update`, on one line, without comments.
// Fails only on brackets or quotes that don't match.
absl::StatusOr<UpdateDirective> ParseUpdate(std::string_view clauses,
                                            Language language);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_UPDATE_DIRECTIVE_H_
