// Expands calls in place, since the driver's compiler inlines nothing in an
// object that is yet to be linked.
//
//   .param .f64 %value_in;                 .reg .f64 %value_in;
//   .param .f64 %out_arg1;                 .reg .f64 %out_arg1;
//   st.param.f64 [%out_arg1],%r1;     =>   mov.f64 %out_arg1,%r1;
//   call (%value_in),exp,(%out_arg1);      { the function's block }
//   ld.param.f64 %r2,[%value_in];          mov.f64 %r2,%value_in;

#ifndef RUNTIME_MATH_EXPAND_H_
#define RUNTIME_MATH_EXPAND_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "runtime/math/writer.h"

namespace libacc::math {

using FunctionsByName = absl::flat_hash_map<std::string_view, FunctionText>;

// Once a caller has grown by this much text, its further calls stay calls. That
// bounds the time to compile it.
inline constexpr size_t kMostGrowth = 256 << 10;

// A call of another form than GCC's stays.
std::string ExpandCalls(std::string_view object,
                        const FunctionsByName& functions);

bool EqualButForSpaces(std::string_view a, std::string_view b);

}  // namespace libacc::math

#endif  // RUNTIME_MATH_EXPAND_H_
