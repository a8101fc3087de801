// Translates one C or C++ `update` directive into a call of accx_update.

#ifndef TOOLS_WRAPPERS_C_UPDATE_H_
#define TOOLS_WRAPPERS_C_UPDATE_H_

#include <string>

#include "absl/status/statusor.h"
#include "tools/wrappers/source_line.h"
#include "tools/wrappers/update_directive.h"

namespace libacc {

// Whether GCC would reject the directive or move other bytes than it names.
bool NeedsLoweringInC(const UpdateDirective& directive);

// The declarations that the translations use, for the top of the file. They
// repeat accx.h under reserved names, since preprocessing is over and the
// program may or may not have included it.
std::string CPrelude(Language language);

// Returns one compound statement, each line of it marked with `position`.
absl::StatusOr<std::string> LowerCUpdate(const UpdateDirective& directive,
                                         Position position, Language language);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_C_UPDATE_H_
