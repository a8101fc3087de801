#ifndef RUNTIME_TRACE_JSON_H_
#define RUNTIME_TRACE_JSON_H_

#include <string>
#include <string_view>

namespace libacc {

// `text` as a JSON string, with its quotes. File names need not be UTF-8, but
// JSON must be: each stray byte becomes U+FFFD.
std::string JsonString(std::string_view text);

}  // namespace libacc

#endif  // RUNTIME_TRACE_JSON_H_
