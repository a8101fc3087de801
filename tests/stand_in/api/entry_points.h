#ifndef TESTS_STAND_IN_API_ENTRY_POINTS_H_
#define TESTS_STAND_IN_API_ENTRY_POINTS_H_

#include <string_view>

namespace libacc::stand_in {

// Aborts unless the stand-in has this function: a misspelt name would give a
// count that is always zero, or a fault that never happens.
void RequireEntryPoint(std::string_view name);

}  // namespace libacc::stand_in

#endif  // TESTS_STAND_IN_API_ENTRY_POINTS_H_
