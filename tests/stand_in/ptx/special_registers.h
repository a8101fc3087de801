#ifndef TESTS_STAND_IN_PTX_SPECIAL_REGISTERS_H_
#define TESTS_STAND_IN_PTX_SPECIAL_REGISTERS_H_

#include <string_view>

#include "tests/stand_in/ptx/code.h"

namespace libacc::stand_in::ptx {

// The handler that reads a register such as "%tid.x" into an ordinary one, or
// null if there is no such register.
Handler SpecialRegisterReader(std::string_view name);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_SPECIAL_REGISTERS_H_
