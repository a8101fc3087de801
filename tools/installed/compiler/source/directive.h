// The grammar of OpenACC 3.3's directives, for C, C++ and Fortran. It knows
// which clauses a directive takes, and leaves their arguments as text.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_DIRECTIVE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_DIRECTIVE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::source {

struct Clause {
  bool operator==(const Clause&) const = default;

  // In lower case, and never an alias: `pcopy` is `copy`, and `host` is `self`.
  std::string name;
  std::string argument;  // Empty if there is none.
};

struct Directive {
  enum class Kind {
    kParallel,
    kKernels,
    kSerial,
    kLoop,
    kData,
    kHostData,
    kEnterData,
    kExitData,
    kUpdate,
    kWait,
    kInit,
    kShutdown,
    kSet,
    kDeclare,
    kRoutine,
    kAtomic,
    kCache,
    kUnknown,  // Left for GCC to ignore or report.
  };

  bool is_compute() const { return kind <= Kind::kSerial; }
  bool has_loop() const { return is_combined || kind == Kind::kLoop; }
  // As in `parallel loop`, without any `end`.
  std::string_view name() const;

  // `names` are separated by blanks.
  const Clause* Find(std::string_view names) const;
  void Remove(std::string_view names);

  Kind kind = Kind::kUnknown;
  bool is_combined = false;
  bool is_end = false;
  std::string routine_name;
  // Those that hold for an NVIDIA GPU (2.4), in their order. The argument of a
  // `wait` directive is a `wait` clause.
  std::vector<Clause> clauses;
};

// `text` is what follows `#pragma acc` or `!$acc`.
absl::StatusOr<Directive> ParseDirective(std::string_view text,
                                         Language language);

// The directive with those of its clauses that `names` lists.
std::string Spell(const Directive& directive, std::string_view names);

// If `argument` starts with `modifier:`, removes that.
bool TakeModifier(std::string_view& argument, std::string_view modifier);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_DIRECTIVE_H_
