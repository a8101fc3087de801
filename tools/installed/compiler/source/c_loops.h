// The forms of C and C++ loops that OpenACC allows (2.9) and GCC refuses.
// `loop` is the token that a loop starts with.

#ifndef TOOLS_INSTALLED_COMPILER_SOURCE_C_LOOPS_H_
#define TOOLS_INSTALLED_COMPILER_SOURCE_C_LOOPS_H_

#include <cstddef>
#include <map>
#include <string>

#include "tools/installed/compiler/source/c_tokens.h"

namespace libacc::source {

// Whether it is a `for` that steps its index towards a limit, with nothing in
// it that may leave it.
bool IsCounted(const CTokens& tokens, size_t loop);

// Turns `i != n` into `i < n` or `i > n`, and a loop over a range into one with
// an index, by replacing tokens. Returns whether the result needs
// kRangeHelpers.
bool MakeCounted(const CTokens& tokens, size_t loop,
                 std::map<size_t, std::string>& replacements);

inline constexpr char kOnce[] =
    "for (int __accx_once = 0; __accx_once < 1; ++__accx_once) ";

inline constexpr char kRangeHelpers[] =
    "extern \"C++\" {"
    "template <class R> auto __accx_begin(R& r) -> decltype(r.begin()) { "
    "return r.begin(); }"
    "template <class R> long __accx_size(R& r) { return r.end() - r.begin(); }"
    "template <class T, unsigned long N> T* __accx_begin(T (&r)[N]) { return "
    "r; }"
    "template <class T, unsigned long N> long __accx_size(T (&)[N]) { return "
    "N; }"
    "}\n";

}  // namespace libacc::source

#endif  // TOOLS_INSTALLED_COMPILER_SOURCE_C_LOOPS_H_
