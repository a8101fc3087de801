#ifndef TOOLS_WRAPPERS_C_SOURCE_H_
#define TOOLS_WRAPPERS_C_SOURCE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tools/wrappers/outline.h"

namespace libacc {

// Lowers the directives in the output of GCC's preprocessor, which has put each
// on one line, expanded its macros and dropped all comments. Returns nothing if
// none needs lowering.
absl::StatusOr<std::optional<std::string>> LowerCSource(std::string_view text,
                                                        Language language);

}  // namespace libacc

#endif  // TOOLS_WRAPPERS_C_SOURCE_H_
