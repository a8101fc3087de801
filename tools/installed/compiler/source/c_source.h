// The source pass for C and C++.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_C_SOURCE_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_C_SOURCE_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "tools/installed/compiler/source/rewritten.h"
#include "tools/installed/compiler/source/text.h"

namespace libacc::source {

// `text` is the preprocessor's output, and starts with a line marker.
absl::StatusOr<Rewritten> RewriteC(std::string_view text, Language language);

// Spells the markers in rewritten text so that no -fexec-charset changes them.
std::string EscapeMarkers(std::string_view text);

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_C_SOURCE_H_
