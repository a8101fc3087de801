// libacc's mathematical functions for the GPU, by their names in C.

#ifndef RUNTIME_MATH_FUNCTIONS_H_
#define RUNTIME_MATH_FUNCTIONS_H_

#include <optional>
#include <string_view>

#include "runtime/math/writer.h"

namespace libacc::math {

// Nothing if libacc has no such function. The definition is local to its
// object, needs no other, and suits every target and version of PTX that GCC
// writes.
std::optional<FunctionText> WriteFunction(std::string_view name);

}  // namespace libacc::math

#endif  // RUNTIME_MATH_FUNCTIONS_H_
