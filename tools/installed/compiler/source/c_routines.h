// The `routine` directive (2.15.1) in C and C++.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_C_ROUTINES_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_C_ROUTINES_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/c_tokens.h"
#include "tools/installed/compiler/source/directive.h"

namespace libacc::source {

// A source, and the changes to make in it. Both maps are keyed by token.
struct CSource {
  // The declaration that holds the token, if any.
  const CDeclaration* DeclarationAt(size_t token) const;

  Language language;
  CTokens tokens;
  std::vector<CDeclaration> declarations;
  std::map<size_t, Directive> directives;
  std::map<size_t, std::string> replacements;
};

// The functions that GCC will take for routines. Syntax can't tell overloads
// apart, so there are two answers.
struct CRoutines {
  std::set<const CDeclaration*> certain;
  std::set<std::string_view> possible;
};

// Puts each `routine` directive where GCC takes it, and has device code call
// what `bind` names.
absl::StatusOr<CRoutines> RewriteRoutines(CSource& source);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_C_ROUTINES_H_
