#ifndef TESTS_STAND_IN_PTX_SYSTEM_CALLS_H_
#define TESTS_STAND_IN_PTX_SYSTEM_CALLS_H_

#include <string_view>

#include "tests/stand_in/ptx/code.h"

namespace libacc::stand_in::ptx {

// Runs vprintf, malloc, free or __assertfail, which the driver gives to PTX.
void RunSystemCall(std::string_view name, const CallSite& site, Thread& thread);

}  // namespace libacc::stand_in::ptx

#endif  // TESTS_STAND_IN_PTX_SYSTEM_CALLS_H_
